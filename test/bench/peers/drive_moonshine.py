"""Transcribes clips with Moonshine tiny, on one thread: reads one job as JSON, and prints its results as JSON."""

import json
import sys
import time
from functools import partial

import numpy as np
import onnxruntime
from moonshine_onnx import MoonshineOnnxModel, load_tokenizer
from scipy.signal import resample_poly

RATE_HZ = 16_000
# Ends a transcript that has fallen into repeating itself.
MAX_TOKENS_A_SECOND = 8


def main() -> None:
    job = json.load(sys.stdin)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # The package has no setting for threads.
    onnxruntime.InferenceSession = partial(onnxruntime.InferenceSession, sess_options=options)
    model, tokenizer = MoonshineOnnxModel(models_dir=job["model"], model_name="tiny"), load_tokenizer()
    heard, cpu_seconds = [], 0.0
    for path in job["clips"]:
        samples = np.fromfile(path, np.int16) / 32768
        before = time.process_time()
        # Padding a clip with silence, by a quarter or half of a second, made more errors.
        audio = resample_poly(samples, 2, 1).astype(np.float32)
        tokens = model.generate(audio[None], max_len=4 + MAX_TOKENS_A_SECOND * len(audio) // RATE_HZ)
        heard.append(tokenizer.decode(tokens[0]))
        cpu_seconds += time.process_time() - before
    json.dump({"heard": heard, "cpuSeconds": cpu_seconds}, sys.stdout)


main()
