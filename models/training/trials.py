"""Cuts trial calls from the speakers that training holds out, for fitting the recognizer's confidence.

Pairs of uncommon words stand in for names. Each is cut alone and inside its sentence, and passed through the telephone.
"""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import torch
from scipy.fft import next_fast_len

from align import Utterance, Word
from network import SAMPLE_RATE_HZ
from speech_codecs import through_any_codec
from telephone import Telephone

COMMON_WORD_COUNT, MIN_LETTERS = 120, 3
MAX_NAMES, MAX_NAMES_A_SPEAKER = 720, 48
MAX_WORDS_AROUND = 6
QUIET_SAMPLES = SAMPLE_RATE_HZ * 3 // 10


def find_names(utterances: list[Utterance], counts: Counter[str]) -> Iterator[tuple[Utterance, int]]:
    """Each name as the place of its first word, the rarest first. No word is used twice."""
    taken = {word for word, _ in counts.most_common(COMMON_WORD_COUNT)}
    places = [(utterance, index) for utterance in utterances for index in range(len(utterance.words) - 1)]
    places.sort(key=lambda place: np.prod([counts[word.text] for word in place[0].words[place[1] : place[1] + 2]]))
    of_speaker: Counter[str] = Counter()
    for utterance, index in places:
        texts = {word.text for word in utterance.words[index : index + 2]}
        is_fit = len(texts) == 2 and all(text.isalpha() and len(text) >= MIN_LETTERS for text in texts)
        if is_fit and not texts & taken and of_speaker[utterance.speaker] < MAX_NAMES_A_SPEAKER:
            taken |= texts
            of_speaker[utterance.speaker] += 1
            yield utterance, index


def write_trials(held_out: list[Utterance], counts: Counter[str], telephone: Telephone, folder: Path) -> None:
    random = np.random.default_rng(0)
    folder.mkdir(exist_ok=True)
    rows = [("path", "set", "condition", "text", "speaker")]

    def add(utterance: Utterance, words: list[Word], kind: str, name: str) -> None:
        speech = utterance.samples[words[0].start_sample : words[-1].end_sample].astype(np.float32)
        length = 2 * next_fast_len(len(speech) // 2 + QUIET_SAMPLES, real=True)
        padded = np.pad(speech, (QUIET_SAMPLES, length - len(speech) - QUIET_SAMPLES))
        for condition, noisy_share in (("clean", 0), ("noisy", 1)):
            call = telephone.carry(torch.from_numpy(through_any_codec(padded, random))[None], noisy_share)
            path = f"{len(rows)}.wav"
            soundfile.write(folder / path, call[0].cpu().numpy(), SAMPLE_RATE_HZ, "ULAW")
            rows.append((path, kind, condition, name, utterance.speaker))

    for utterance, index in list(find_names(held_out, counts))[:MAX_NAMES]:
        words = utterance.words
        name = " ".join(word.text.capitalize() for word in words[index : index + 2])
        before, after = random.integers(MAX_WORDS_AROUND + 1, size=2)
        if random.random() < 0.5:
            add(utterance, words[index : index + 2], "name", name)
        else:
            add(utterance, words[max(0, index - before) : index + 2 + after], "sentence", name)
    with (folder / "manifest.tsv").open("w", newline="") as file:
        csv.writer(file, delimiter="\t").writerows(rows)
