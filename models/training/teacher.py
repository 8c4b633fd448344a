"""A phone recognizer twelve times as large, made from the encoder of Whisper small, for the network to learn from."""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from curves import read_at
from network import FIRST_FRAME_SAMPLE, FRAME_SAMPLES, Head, Scores, frame_count_of, levelled

WIDTH, HEADS, LAYERS, TAPPED_LAYER = 768, 12, 12, 8
# Whisper's own at 16 kHz, halved. The bands above 4 kHz stay empty.
WINDOW_SAMPLES, HOP_SAMPLES, BAND_COUNT = 200, 80, 80
RANGE_BELS = 8
LAYER_NAMES = {
    "self_attn.out_proj": "self_attn.out_proj",
    "norm1": "self_attn_layer_norm",
    "norm2": "final_layer_norm",
    "linear1": "fc1",
    "linear2": "fc2",
}


def mel_filters() -> Tensor:
    """Slaney's scale: linear up to 1 kHz, which is 15 mels, and then 27 mels for a factor of 6.4."""
    mels = np.linspace(0, 15 + 27 * np.log(8) / np.log(6.4), BAND_COUNT + 2)
    edges_hz = np.where(mels < 15, mels * 1000 / 15, 1000 * 6.4 ** ((mels - 15) / 27))
    bins_hz = np.linspace(0, 4000, WINDOW_SAMPLES // 2 + 1)
    corners = np.lib.stride_tricks.sliding_window_view(edges_hz, 3)
    return torch.tensor(np.array([np.interp(bins_hz, hz, (0, 2 / (hz[2] - hz[0]), 0)) for hz in corners])).float()


class Teacher(nn.Module):
    def __init__(self, whisper_path: Path) -> None:
        super().__init__()
        stored = {name.removeprefix("model.encoder."): value for name, value in load_file(whisper_path).items()}
        self.filters, self.positions = nn.Buffer(mel_filters()), nn.Buffer(stored["embed_positions.weight"].float())
        self.conv1, self.conv2 = nn.Conv1d(BAND_COUNT, WIDTH, 3, padding=1), nn.Conv1d(WIDTH, WIDTH, 3, 2, padding=1)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(WIDTH, HEADS, 4 * WIDTH, 0, "gelu", batch_first=True, norm_first=True)
            for _ in range(LAYERS)
        )
        self.layer_norm = nn.LayerNorm(WIDTH)
        for n in range(LAYERS):
            for kind in ("weight", "bias"):
                # Whisper's keys have no bias.
                parts = [stored.get(f"layers.{n}.self_attn.{part}_proj.{kind}", torch.zeros(WIDTH)) for part in "qkv"]
                stored[f"layers.{n}.self_attn.in_proj_{kind}"] = torch.cat(parts)
                stored |= {f"layers.{n}.{a}.{kind}": stored[f"layers.{n}.{b}.{kind}"] for a, b in LAYER_NAMES.items()}
        for name, parameter in self.named_parameters():
            parameter.data.copy_(stored[name])
        self.head = Head(WIDTH)

    def forward(self, samples: Tensor) -> Scores:
        """Gives the same frames as the network."""
        with torch.autocast(samples.device.type, enabled=False):
            window = torch.hann_window(WINDOW_SAMPLES, device=samples.device)
            spectra = torch.stft(2 * levelled(samples), WINDOW_SAMPLES, HOP_SAMPLES, window=window, return_complex=True)
            bels = (self.filters @ spectra.abs().square()).clamp(min=1e-10).log10()
            bands = bels.maximum(bels.amax((1, 2), keepdim=True) - RANGE_BELS) / 4 + 1
        frames = functional.gelu(self.conv2(functional.gelu(self.conv1(bands)))).mT.contiguous()
        frames = frames + self.positions[: frames.shape[1]]
        outputs = [frames := layer(frames) for layer in self.layers]
        middles = FIRST_FRAME_SAMPLE + FRAME_SAMPLES * torch.arange(frame_count_of(samples), device=samples.device)
        taps = (self.layer_norm(frames), outputs[TAPPED_LAYER])
        scores: Scores = self.head(*(read_at(tap.mT.float(), middles / (2 * HOP_SAMPLES)).mT for tap in taps))
        return scores
