"""The codecs of mobile phones and softphones. AMR needs the library libopencore-amrnb."""

import io
from ctypes import CDLL, c_void_p, create_string_buffer
from functools import cache

import numpy as np
import soundfile
from numpy.random import Generator

from align import Samples
from network import SAMPLE_RATE_HZ

CODEC_SHARES = {"none": 0.87, "gsm": 0.06, "amr": 0.05, "opus": 0.02}
AMR_FRAME_SAMPLES, AMR_DELAY_SAMPLES, AMR_MODES = 160, 40, 8


def through_any_codec(samples: Samples, random: Generator) -> Samples:
    codec = random.choice(list(CODEC_SHARES), p=list(CODEC_SHARES.values()))
    loud: Samples = samples * (0.5 / (np.abs(samples).max() + 1e-9))
    if codec == "none":
        return loud
    if codec == "amr":
        return through_amr(loud, int(random.integers(AMR_MODES)))
    container, subtype = {"gsm": ("WAV", "GSM610"), "opus": ("OGG", "OPUS")}[codec]
    # Opus's levels span 256 to 6 kbit/s, and calls use the lowest.
    level = random.uniform(0.95, 1) if codec == "opus" else None
    file = io.BytesIO()
    soundfile.write(file, loud, SAMPLE_RATE_HZ, subtype, format=container, compression_level=level)
    file.seek(0)
    return np.asarray(soundfile.read(file, len(samples), dtype="float32")[0])


@cache
def amr_library() -> CDLL:
    library = CDLL("libopencore-amrnb.so.0")
    library.Encoder_Interface_init.restype = library.Decoder_Interface_init.restype = c_void_p
    return library


def through_amr(samples: Samples, mode: int) -> Samples:
    amr, packet = amr_library(), create_string_buffer(64)
    encoder, decoder = c_void_p(amr.Encoder_Interface_init(0)), c_void_p(amr.Decoder_Interface_init())
    padding = AMR_FRAME_SAMPLES + -len(samples) % AMR_FRAME_SAMPLES
    pcm = (np.pad(samples, (0, padding)) * 2**15).astype(np.int16)
    for frame in pcm.reshape(-1, AMR_FRAME_SAMPLES):
        amr.Encoder_Interface_Encode(encoder, mode, frame.ctypes, packet, 0)
        amr.Decoder_Interface_Decode(decoder, packet, frame.ctypes, 0)
    amr.Encoder_Interface_exit(encoder)
    amr.Decoder_Interface_exit(decoder)
    return (pcm[AMR_DELAY_SAMPLES:][: len(samples)] / 2**15).astype(np.float32)
