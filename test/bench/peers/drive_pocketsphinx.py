"""Drives PocketSphinx 5 for pocketsphinx.js: reads one job as JSON, and prints its results as JSON."""

import json
import sys
import time
from pathlib import Path

from pocketsphinx import Config, Decoder


def main() -> None:
    job = json.load(sys.stdin)
    decoder = Decoder(Config(lm=None, samprate=8000, loglevel="FATAL", **job["options"]))
    decoder.add_jsgf_string("requests", job["grammar"])
    decoder.activate_search("requests")
    heard, cpu_seconds = [], 0.0
    for path in job["clips"]:
        samples = Path(path).read_bytes()
        decoder.reinit_feat()  # Forgets the noise of the clip before.
        before = time.process_time()
        decoder.start_utt()
        decoder.process_raw(samples, full_utt=True)
        decoder.end_utt()
        hypothesis = decoder.hyp()
        cpu_seconds += time.process_time() - before
        heard.append(hypothesis.hypstr if hypothesis else "")
    json.dump({"heard": heard, "cpuSeconds": cpu_seconds}, sys.stdout)


main()
