"""What training makes smaller. Each is for one phone of the batch, unless it says otherwise."""

import torch
from torch import Tensor
from torch.nn import functional

from batches import Batch
from network import PHONE_COUNT, Scores

# Softer scores also tell which phones are alike.
TEMPERATURE = 2


def unit_log_probs(scores: Scores) -> Tensor:
    """The blank, the phones inside a word, and the phones that start one."""
    blank, phones = torch.split(scores.log_probs, [1, PHONE_COUNT], dim=-1)
    inner, first = (phones + functional.logsigmoid(sign * scores.word_start) for sign in (-1, 1))
    return torch.cat([blank, inner, first], dim=-1)


def transcript_loss(scores: Scores, batch: Batch) -> Tensor:
    log_probs = unit_log_probs(scores).transpose(0, 1)
    lengths = torch.full_like(batch.unit_counts, len(log_probs)), batch.unit_counts
    return functional.ctc_loss(log_probs, batch.units, *lengths, reduction="sum", zero_infinity=True) / len(batch.units)


def imitation_loss(scores: Scores, wanted: Scores, batch: Batch) -> Tensor:
    soft, soft_wanted = (functional.log_softmax(unit_log_probs(one) / TEMPERATURE, -1) for one in (scores, wanted))
    return functional.kl_div(soft, soft_wanted, reduction="sum", log_target=True) * TEMPERATURE**2 / len(batch.units)


def feature_loss(guessed: Tensor, features: Tensor) -> Tensor:
    """For one value. What tells of the voice, the line or the place in the clip is left out."""
    for dimension in (0, 1):
        features = features - features.mean(dimension, keepdim=True)
    return functional.mse_loss(guessed - guessed.mean(1, keepdim=True), features / features.std((0, 1)))
