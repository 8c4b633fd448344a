"""Batches for training. Clips are cut in worker processes, and made into calls on the device that trains."""

import os
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from scipy.fft import next_fast_len
from scipy.signal import resample
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from clips import ClipCutter
from network import FRAME_SAMPLES, PHONE_COUNT, SAMPLE_RATE_HZ
from speech_codecs import through_any_codec
from telephone import Telephone
from voices import with_other_throat, with_other_tune

# From 1.2 to 6 s. All clips of a batch are the same length, so nothing is padded.
CLIP_FRAMES = (48, 64, 80, 96, 128, 160, 192, 256)
MIN_SPEED, MAX_SPEED = 0.8, 1.25
NOISY_SHARE = 0.75


class Batch(NamedTuple):
    samples: Tensor
    units: Tensor
    """Of all clips, end to end. The first phone of a word is numbered `PHONE_COUNT` higher."""
    unit_counts: Tensor


class CleanBatches(Dataset[tuple[Batch, Tensor]]):
    """Any seed gives a batch, and the speed at which each of its clips is played."""

    def __init__(self, cutter: ClipCutter, seconds: int) -> None:
        self.cutter, self.seconds = cutter, seconds

    def __getitem__(self, seed: int) -> tuple[Batch, Tensor]:
        random = np.random.default_rng(seed)
        sample_count = int(random.choice(CLIP_FRAMES)) * FRAME_SAMPLES
        speeds = np.exp(
            random.uniform(np.log(MIN_SPEED), np.log(MAX_SPEED), self.seconds * SAMPLE_RATE_HZ // sample_count)
        )
        clips = [self.cutter.cut(next_fast_len(int(sample_count * speed)), random) for speed in speeds]
        samples = np.stack([through_any_codec(resample(speech, sample_count), random) for speech, _ in clips])
        units = [[unit for first, *rest in words for unit in (first + PHONE_COUNT, *rest)] for _, words in clips]
        batch = Batch(torch.from_numpy(samples), torch.tensor(np.concatenate(units)), torch.tensor([*map(len, units)]))
        return batch, torch.from_numpy(speeds).float()[:, None]


def make_batches(clean: CleanBatches, telephone: Telephone, seeds: range) -> Iterator[Batch]:
    worker_count = max(0, len(os.sched_getaffinity(0)) - 2)
    for batch, speeds in DataLoader(clean, None, sampler=seeds, num_workers=worker_count):
        speech = with_other_throat(with_other_tune(batch.samples.to(telephone.device)), speeds.to(telephone.device))
        yield Batch(telephone.carry(speech, NOISY_SHARE), batch.units.to(telephone.device), batch.unit_counts)
