"""Transcribes clips with Whisper, on one thread: reads one job as JSON, and prints its results as JSON."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from ctranslate2 import StorageView
from ctranslate2.converters import TransformersConverter
from faster_whisper import WhisperModel
from faster_whisper.audio import pad_or_trim
from faster_whisper.tokenizer import Tokenizer
from scipy.signal import resample_poly

RATE_HZ = 16_000
# In frames of 10 ms. Whisper pads every clip to the longest, which cost six times as much and was no more accurate.
MIN_FRAMES, MAX_FRAMES = 500, 3000
# Ends a transcript that has fallen into repeating itself.
MAX_TOKENS_A_SECOND = 8


def load(name: str, folder: Path) -> WhisperModel:
    if not (folder / "model.bin").exists():
        TransformersConverter(name, copy_files=["tokenizer.json"]).convert(folder, quantization="int8", force=True)
    return WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=1)


def main() -> None:
    job = json.load(sys.stdin)
    whisper = load(job["model"], Path(job["folder"]))
    tokenizer = Tokenizer(whisper.hf_tokenizer, multilingual=True, task="transcribe", language="en")
    # Neither sample requests as a prompt nor a beam of five made fewer errors.
    prompt = whisper.get_prompt(tokenizer, [], without_timestamps=True)
    heard, cpu_seconds = [], 0.0
    for path in job["clips"]:
        samples = np.fromfile(path, np.int16) / 32768
        before = time.process_time()
        audio = resample_poly(samples, 2, 1).astype(np.float32)
        features = whisper.feature_extractor(audio)
        frames = min(MAX_FRAMES, max(MIN_FRAMES, features.shape[1]))
        window = np.ascontiguousarray(pad_or_trim(features, frames)[None])
        # CTranslate2 gives the transcript half of this.
        limit = 2 * (len(prompt) + 4 + MAX_TOKENS_A_SECOND * len(audio) // RATE_HZ)
        [result] = whisper.model.generate(StorageView.from_array(window), [prompt], beam_size=1, max_length=limit)
        heard.append(tokenizer.decode(result.sequences_ids[0]))
        cpu_seconds += time.process_time() - before
    json.dump({"heard": heard, "cpuSeconds": cpu_seconds}, sys.stdout)


main()
