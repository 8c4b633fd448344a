"""Random numbers and smooth random curves, one for each clip of a batch."""

import torch
from torch import Tensor
from torch.nn import functional


def uniform(clips: Tensor, low: float, high: float) -> Tensor:
    """[clips, 1]"""
    return torch.empty(len(clips), 1, device=clips.device).uniform_(low, high)


def chance(clips: Tensor, share: float) -> Tensor:
    return uniform(clips, 0, 1) < share


def wander(clips: Tensor, point_count: int, knot_count: int) -> Tensor:
    """[clips, points]: drifts smoothly, with a deviation of about 1."""
    knots = torch.randn(len(clips), 1, knot_count, device=clips.device)
    return functional.interpolate(knots, point_count, mode="linear", align_corners=True).squeeze(1)


def read_at(values: Tensor, positions: Tensor) -> Tensor:
    """Interpolates along the last dimension."""
    positions = positions.clamp(0, values.shape[-1] - 1).expand(*values.shape[:-1], -1)
    below, above = (values.gather(-1, edge.long()) for edge in (positions.floor(), positions.ceil()))
    return torch.lerp(below, above, positions.frac())
