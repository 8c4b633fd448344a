"""Makes a batch of clean speech sound like calls: a room, noise, a handset, mu-law and lost packets."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, fft

from align import Samples, Utterance, read_audio
from curves import chance, uniform, wander
from network import SAMPLE_RATE_HZ, levelled

NOISY_SNR_DB, QUIET_SNR_DB = (4.0, 21.0), (24.0, 57.0)
ROOM_SHARE, MAX_ECHO_SAMPLES = 0.3, SAMPLE_RATE_HZ // 2
LOSS_SHARE, PACKET_SAMPLES = 0.12, SAMPLE_RATE_HZ // 50
TALKER_COUNTS, MAX_BABBLE_UTTERANCES = (2, 10), 6000
# Babble, recorded noise and rumble.
NOISE_SHARES = (0.5, 0.3, 0.2)
MU = 255


def gain(decibels: Tensor) -> Tensor:
    return torch.pow(10, decibels / 20)


def speech_level(samples: Tensor) -> Tensor:
    """Each packet counts by its own level, so that pauses do not."""
    powers = samples.unfold(1, PACKET_SAMPLES, PACKET_SAMPLES).square().mean(-1)
    return powers.sum(1, keepdim=True) / (powers.sqrt().sum(1, keepdim=True) + 1e-9) + 1e-9


def read_folders(folders: list[Path]) -> list[Samples]:
    paths = sorted(path for folder in folders for path in folder.rglob("*") if path.suffix in (".wav", ".flac", ".ogg"))
    return [read_audio(path) for path in paths]


def stretches_of(samples: Tensor, clips: Tensor) -> Tensor:
    stretches = samples.unfold(0, clips.shape[1], 1)
    return stretches[torch.randint(len(stretches), [len(clips)], device=clips.device)]


def through_mu_law(samples: Tensor) -> Tensor:
    steps = (torch.log1p(MU * samples.abs().clamp(max=1)) * (127 / np.log1p(MU))).round()
    return samples.sign() * torch.expm1(steps * (np.log1p(MU) / 127)) / MU


def with_lost_packets(samples: Tensor) -> Tensor:
    """A lost packet is silence, or a fading copy of the one before."""
    draws = torch.rand(len(samples), samples.shape[1] // PACKET_SAMPLES + 1, device=samples.device)
    is_lost = draws < uniform(samples, 0.02, 0.1) * chance(samples, LOSS_SHARE)
    stand_in = samples.roll(PACKET_SAMPLES, 1) * 0.7 * chance(samples, 0.5)
    return torch.where(is_lost.repeat_interleave(PACKET_SAMPLES, 1)[:, : samples.shape[1]], stand_in, samples)


class Telephone:
    def __init__(self, talkers: list[Utterance], noises: list[Samples], rooms: list[Samples], device: str) -> None:
        def joined(pieces: list[Samples]) -> Tensor:
            return torch.cat([levelled(torch.from_numpy(piece), 1) for piece in pieces]).to(device)

        some_talkers = talkers[:: 1 + len(talkers) // MAX_BABBLE_UTTERANCES]
        self.talk = joined([talker.samples.astype(np.float32) for talker in some_talkers])
        self.recorded = joined([noise[noise != 0] for noise in noises])
        echoes = [room[np.argmax(np.abs(room) > 0.3 * np.abs(room).max()) :][:MAX_ECHO_SAMPLES] for room in rooms]
        self.rooms = joined([np.pad(echo, (0, MAX_ECHO_SAMPLES - len(echo))) for echo in echoes]).view(len(rooms), -1)
        self.device = device

    def carry(self, speech: Tensor, noisy_share: float) -> Tensor:
        """`speech` is [clips, samples]."""
        speech = speech.to(self.device)
        band = self.band(speech)
        voice, noise = self.heard(speech, band, ROOM_SHARE), self.heard(self.noise(speech), band, 0.5)
        snr_db = uniform(speech, *NOISY_SNR_DB).where(chance(speech, noisy_share), uniform(speech, *QUIET_SNR_DB))
        mixed = voice / speech_level(voice) + levelled(noise, 1) * gain(-snr_db)
        return with_lost_packets(through_mu_law(mixed * gain(uniform(speech, -38, -11))))

    def band(self, clips: Tensor) -> Tensor:
        hertz = torch.linspace(1, SAMPLE_RATE_HZ / 2, clips.shape[1] // 2 + 1, device=self.device)
        low_cut = (uniform(clips, 120, 380) / hertz) ** uniform(clips, 4, 10)
        high_cut = (hertz / uniform(clips, 3100, 3900)) ** uniform(clips, 20, 60)
        return (1 + low_cut + high_cut).rsqrt()

    def heard(self, sound: Tensor, band: Tensor, room_share: float) -> Tensor:
        broad, fine = (wander(sound, band.shape[1], knot_count) for knot_count in (4, 12))
        colour = gain(broad * uniform(sound, 0, 6) + fine * uniform(sound, 0, 4))
        rooms = self.rooms[torch.randint(len(self.rooms), [len(sound)], device=self.device)] / MAX_ECHO_SAMPLES**0.5
        # A phone is held close, so the direct sound is mostly the louder.
        echo = fft.rfft(rooms * gain(uniform(sound, -16, 2)) * chance(sound, room_share), sound.shape[1])
        heard: Tensor = fft.irfft(fft.rfft(sound) * band * colour * (1 + echo), sound.shape[1])
        return heard

    def noise(self, clips: Tensor) -> Tensor:
        sample_count, talker_counts = clips.shape[1], uniform(clips, *TALKER_COUNTS)
        talkers = [stretches_of(self.talk, clips) * (number < talker_counts) for number in range(TALKER_COUNTS[1])]
        slope = torch.arange(1, sample_count // 2 + 2, device=self.device) ** uniform(clips, -1.2, 0)
        hiss = fft.irfft(fft.rfft(torch.randn_like(clips)) * slope, sample_count)
        rumble = hiss * gain(3 * wander(clips, sample_count, 8))
        kinds = levelled(torch.stack([torch.stack(talkers).sum(0), stretches_of(self.recorded, clips), rumble], 1))
        shares = torch.tensor(NOISE_SHARES, device=self.device).expand(len(clips), -1)
        main, other = kinds.take_along_dim(shares.multinomial(2, replacement=True)[..., None], 1).unbind(1)
        return main + other.flip(1) * uniform(clips, 0.02, 0.7)
