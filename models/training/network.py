"""The phone recognizer: 8 kHz samples in, CTC log-probabilities out, one frame every 24 ms."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

SAMPLE_RATE_HZ = 8000
UNITS = (
    "<blank> AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W Y Z ZH"
).split()
BLANK, PHONE_COUNT = 0, len(UNITS) - 1

INPUT_RMS = 0.05
FILTER_TAPS, FILTER_STRIDE = 272, 96
FRAME_SAMPLES = 2 * FILTER_STRIDE
# The middle of the samples that the first frame sees.
FIRST_FRAME_SAMPLE = FILTER_TAPS // 2 + FILTER_STRIDE
WIDTH, HEADS, ROTARY_DIMS, LAYERS = 288, 8, 32, 6
# The last layer has learned to predict word pieces, so the head also reads one that is closer to the sound.
TAPPED_LAYER = 3
HEAD_WIDTH, HEAD_DILATIONS = 256, (1, 1, 2)
ROTARY_SPEEDS = 10000 ** (-torch.arange(0, ROTARY_DIMS, 2) / ROTARY_DIMS)


class Scores(NamedTuple):
    log_probs: Tensor
    """[clips, frames, units]"""
    word_start: Tensor
    """[clips, frames, 1]: the log-odds that a phone at this frame is the first of a word."""
    features: Tensor
    """What the head was given."""


def levelled(samples: Tensor, rms: float = INPUT_RMS) -> Tensor:
    return samples * (rms / (samples.square().mean(-1, keepdim=True).sqrt() + 1e-6))


def frame_count_of(samples: Tensor) -> int:
    return (samples.shape[-1] - FILTER_TAPS) // FRAME_SAMPLES


class Layer(nn.Module):
    """A transformer layer with rotary positions, as in Moonshine's encoder."""

    def __init__(self) -> None:
        super().__init__()
        self.attention_norm, self.mlp_norm = (nn.LayerNorm(WIDTH, bias=False) for _ in range(2))
        self.qkv, self.merge = (nn.Linear(WIDTH, count * WIDTH, bias=False) for count in (3, 1))
        self.expand, self.shrink = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, frames: Tensor, turns: Tensor) -> Tensor:
        """`turns` are unit complex numbers, one for each frame and each pair of a head's dimensions."""
        asking, values = self.qkv(self.attention_norm(frames)).unflatten(-1, (3, HEADS, -1)).split([2, 1], dim=2)
        turned = torch.view_as_complex(asking.float().unflatten(-1, (-1, 2))) * turns[:, None, None]
        queries, keys = torch.view_as_real(turned).flatten(-2).transpose(1, 3).unbind(2)
        attended = functional.scaled_dot_product_attention(queries, keys, values.squeeze(2).transpose(1, 2))
        frames = frames + self.merge(attended.transpose(1, 2).flatten(2))
        return torch.add(frames, self.shrink(functional.gelu(self.expand(self.mlp_norm(frames)))))


class Head(nn.Module):
    def __init__(self, tap_width: int) -> None:
        super().__init__()
        self.project = nn.Linear(2 * tap_width, HEAD_WIDTH)
        self.convs = nn.ModuleList(nn.Conv1d(HEAD_WIDTH, HEAD_WIDTH, 3, padding=d, dilation=d) for d in HEAD_DILATIONS)
        self.norms = nn.ModuleList(nn.LayerNorm(HEAD_WIDTH) for _ in range(len(HEAD_DILATIONS) + 1))
        self.output, self.word_start = nn.Linear(HEAD_WIDTH, len(UNITS)), nn.Linear(HEAD_WIDTH, 1)

    def forward(self, *taps: Tensor) -> Scores:
        features = torch.cat([functional.layer_norm(tap, tap.shape[-1:]) for tap in taps], dim=-1)
        frames = self.project(features).float()
        for conv, norm in zip(self.convs, self.norms[:-1], strict=True):
            frames = frames + functional.gelu(conv(norm(frames).mT)).mT
        frames = self.norms[-1](frames)
        log_probs = functional.log_softmax(self.output(frames).float(), dim=-1)
        return Scores(log_probs, self.word_start(frames).float(), features)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.filters = nn.Conv1d(1, 2 * WIDTH, FILTER_TAPS, FILTER_STRIDE)
        self.conv3 = nn.Conv1d(2 * WIDTH, WIDTH, 3, 2)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.final_norm = nn.LayerNorm(WIDTH, bias=False)
        self.head = Head(WIDTH)

    def forward(self, samples: Tensor) -> Scores:
        """`samples` are [clips, samples], at any level."""
        with torch.autocast(samples.device.type, enabled=False):
            # The same as calling the convolution, which is slow with one input channel.
            windows = levelled(samples).unfold(-1, FILTER_TAPS, FILTER_STRIDE)
            filtered = functional.linear(windows, self.filters.weight.squeeze(1), self.filters.bias)
        frames = functional.gelu(self.conv3(functional.gelu(filtered).mT)).mT.float().contiguous()

        speeds = functional.pad(ROTARY_SPEEDS, (0, (WIDTH // HEADS - ROTARY_DIMS) // 2))
        turns = torch.exp(1j * torch.outer(torch.arange(frames.shape[1]), speeds)).to(frames.device)
        outputs = [frames := layer(frames, turns) for layer in self.layers]
        scores: Scores = self.head(self.final_norm(frames), outputs[TAPPED_LAYER])
        return scores


def save_checkpoint(network: Network, path: Path) -> None:
    weights = {name: value.half().cpu().numpy() for name, value in network.state_dict().items()}
    np.savez(path, allow_pickle=False, **weights)


def load_checkpoint(path: Path) -> Network:
    network = Network()
    network.load_state_dict({name: torch.from_numpy(value).float() for name, value in np.load(path).items()})
    return network
