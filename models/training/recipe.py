"""From corpora and starting weights to the ONNX file that putthrough runs. Run it again to go on after a stop."""

import argparse
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import torch

from align import Utterance, aligned_corpus
from batches import Batch, CleanBatches, make_batches
from clips import ClipCutter
from export import export
from lessons import Lesson, PupilLesson, TeacherLesson
from moonshine import read_moonshine
from network import load_checkpoint, save_checkpoint
from teacher import Teacher
from telephone import Telephone, read_folders
from train import Run, train
from trials import write_trials

CHECKPOINT = Path(__file__).with_name("checkpoint.npz")
HELD_OUT_BATCHES = 6
HELD_OUT_EVERY = 10
TEACHER_RATE = 1e-4
SEEDS_A_RUN = 10**6


def is_held_out(utterance: Utterance) -> bool:
    return zlib.crc32(utterance.speaker.encode()) % HELD_OUT_EVERY == 0


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", type=Path, nargs="+", help="one for each corpus; see corpora.py")
    parser.add_argument(
        "--start", type=Path, default=CHECKPOINT, help="a checkpoint, or Moonshine's encoder_model.onnx"
    )
    parser.add_argument("--whisper", type=Path, help="model.safetensors of openai/whisper-small, for a teacher")
    parser.add_argument("--noises", type=Path, nargs="+", required=True, help="folders of recorded noise")
    parser.add_argument("--rooms", type=Path, nargs="+", required=True, help="folders of impulse responses")
    parser.add_argument("--out", type=Path, required=True, help="a folder for the run's state and results")
    parser.add_argument("--teacher-hours", type=float, default=170, help="of audio to train the teacher on")
    parser.add_argument("--hours", type=float, default=50, help="of audio to train the network on")
    parser.add_argument("--peak-rate", type=float, default=3e-4, help="of learning")
    parser.add_argument("--seed", type=int, default=1, help="give another when training a checkpoint further")
    parser.add_argument("--batch-seconds", type=int, default=120, help="640 suits a GPU")
    parser.add_argument("--device", default="cpu", help="or cuda")
    parser.add_argument("--bfloat16", action="store_true", help="faster on a GPU, or a CPU with AVX-512 BF16")
    return parser.parse_args()


def main(options: argparse.Namespace) -> None:
    torch.set_flush_denormal(True)
    options.out.mkdir(parents=True, exist_ok=True)
    torch.backends.cuda.matmul.allow_tf32 = True
    # It would plan anew for each length of clip.
    torch.backends.cuda.enable_cudnn_sdp(False)
    device = options.device
    shipped = load_checkpoint(CHECKPOINT)
    utterances = [one for manifest in options.manifests for one in aligned_corpus(manifest, shipped, options.out)]
    training = [utterance for utterance in utterances if not is_held_out(utterance)]
    telephone = Telephone(training, read_folders(options.noises), read_folders(options.rooms), device)
    unheard = list(filter(is_held_out, utterances))
    word_counts = Counter(word.text for utterance in utterances for word in utterance.words)
    torch.manual_seed(options.seed)
    write_trials(unheard, word_counts, telephone, options.out / "trials")
    clean, clean_unheard = (CleanBatches(ClipCutter(some), options.batch_seconds) for some in (training, unheard))
    held_out = list(make_batches(clean_unheard, telephone, range(HELD_OUT_BATCHES)))

    def batches_of(steps: range) -> Iterator[Batch]:
        first_seed = options.seed * SEEDS_A_RUN
        return make_batches(clean, telephone, range(first_seed + steps.start, first_seed + steps.stop))

    def give(lesson: Lesson, name: str, hours: float, peak_rate: float) -> None:
        run = Run(options.out / f"{name}.pt", round(hours * 3600 / options.batch_seconds), peak_rate, options.bfloat16)
        train(lesson.to(device), run, batches_of, held_out)

    is_head_new = options.start.suffix == ".onnx"
    network = (read_moonshine if is_head_new else load_checkpoint)(options.start)
    new_parts: list[torch.nn.Module] = [network.head] if is_head_new else []
    lesson = Lesson(network, new_parts)
    if options.whisper:
        teacher = Teacher(options.whisper)
        give(TeacherLesson(teacher, shipped.to(device)), "teacher", options.teacher_hours, TEACHER_RATE)
        lesson = PupilLesson(network, new_parts, teacher)
    give(lesson, "network", options.hours, options.peak_rate)
    save_checkpoint(network, options.out / "checkpoint.npz")
    export(network.cpu(), options.out / "phones.onnx", held_out[0].samples.cpu())


if __name__ == "__main__":
    main(read_options())
