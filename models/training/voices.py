"""Makes new speakers of the few that there are: another tune and pace, and other formants."""

import torch
from torch import Tensor, fft

from curves import chance, read_at, uniform, wander

TUNE_SHARE, TUNE_DEVIATION, SAMPLES_A_TUNE_KNOT = 0.6, 0.05, 2000
OVERSAMPLING = 4
THROAT_SHARE, FORMANT_DEVIATION, FORMANT_KNOTS = 0.7, 0.06, 7
WINDOW_SAMPLES, HOP_SAMPLES = 256, 64
# Shorter than the period of a high voice, so that the envelope holds no pitch.
ENVELOPE_QUEFRENCIES = 22
MAX_LOG_GAIN = 2.0


def with_other_tune(speech: Tensor) -> Tensor:
    """Plays each clip at a speed that drifts."""
    count = speech.shape[1]
    drift = wander(speech, count, 2 + count // SAMPLES_A_TUNE_KNOT) * TUNE_DEVIATION * chance(speech, TUNE_SHARE)
    lead = (drift - drift.mean(1, keepdim=True)).cumsum(1)
    fine = fft.irfft(fft.rfft(speech), OVERSAMPLING * count) * OVERSAMPLING
    return read_at(fine, OVERSAMPLING * (torch.arange(count, device=speech.device) + lead))


def with_other_throat(speech: Tensor, speeds: Tensor) -> Tensor:
    """Moves each formant its own way, and takes back part of what a change of speed did to them all."""
    window = torch.hann_window(WINDOW_SAMPLES, device=speech.device)
    spectra = torch.stft(speech, WINDOW_SAMPLES, HOP_SAMPLES, window=window, return_complex=True).mT
    magnitudes = spectra.abs()
    cepstra = fft.irfft((magnitudes + 0.003 * magnitudes.amax(-1, keepdim=True) + 1e-9).log())
    cepstra[..., ENVELOPE_QUEFRENCIES : 1 - ENVELOPE_QUEFRENCIES] = 0
    envelopes = fft.rfft(cepstra).real

    bins = torch.arange(spectra.shape[-1], device=speech.device)
    stretch = FORMANT_DEVIATION * wander(speech, len(bins), FORMANT_KNOTS) + speeds.log() * uniform(speech, 0, 1)
    moved = read_at(envelopes, (bins * (stretch * chance(speech, THROAT_SHARE)).exp())[:, None])
    gains = (moved - envelopes).clamp(-MAX_LOG_GAIN, MAX_LOG_GAIN).exp()
    return torch.istft((spectra * gains).mT, WINDOW_SAMPLES, HOP_SAMPLES, window=window, length=speech.shape[1])
