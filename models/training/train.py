"""The training loop. It saves its state every few minutes, and goes on from there when run again."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from batches import Batch
from lessons import Lesson
from losses import transcript_loss

NEW_PART_RATE, WEIGHT_DECAY = 1e-3, 0.01
WARM_UP_SHARE, DECAY_SHARE = 0.05, 0.75
SAVE_EVERY_SECONDS = 240


@dataclass
class Run:
    state_path: Path
    step_count: int
    peak_rate: float
    is_bfloat16: bool


@torch.no_grad()
def mean_loss(model: nn.Module, batches: list[Batch]) -> float:
    return float(np.mean([transcript_loss(model(batch.samples), batch).item() for batch in batches]))


def train(lesson: Lesson, run: Run, batches_of: Callable[[range], Iterator[Batch]], held_out: list[Batch]) -> None:
    """The rate depends on the share of the steps that is done, so a stopped run can be made longer or shorter."""
    new = set(lesson.new_parts.parameters())
    groups = [
        {"params": [parameter for parameter in lesson.parameters() if parameter not in new], "peak": run.peak_rate},
        {"params": lesson.new_parts.parameters(), "peak": NEW_PART_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True)
    first_step = 0
    if run.state_path.exists():
        first_step, weights, moments = torch.load(run.state_path)
        lesson.load_state_dict(weights)
        optimizer.load_state_dict(moments)

    saved_at = time.monotonic()
    for step, batch in enumerate(batches_of(range(first_step, run.step_count)), first_step):
        done = (step + 0.5) / run.step_count
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(done / WARM_UP_SHARE, 1, (1 - done) / DECAY_SHARE)
        with torch.autocast(batch.samples.device.type, torch.bfloat16, enabled=run.is_bfloat16):
            loss = lesson(batch, done)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(lesson.parameters(), 1)
        optimizer.step()

        if time.monotonic() - saved_at > SAVE_EVERY_SECONDS or step + 1 == run.step_count:
            partial = run.state_path.with_suffix(".partial")
            torch.save([step + 1, lesson.state_dict(), optimizer.state_dict()], partial)
            partial.replace(run.state_path)
            progress = f"{run.state_path.stem}, step {step + 1} of {run.step_count}"
            print(f"{progress}: held-out loss {mean_loss(lesson.learner, held_out):.3f}", flush=True)
            saved_at = time.monotonic()
