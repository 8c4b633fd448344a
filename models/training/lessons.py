"""Ways to learn: from transcripts, and from another model."""

import torch
from torch import Tensor, nn

import teacher
from batches import Batch
from losses import feature_loss, imitation_loss, transcript_loss
from network import WIDTH, Network

GUIDED_SHARE, GUIDE_WEIGHT = 0.3, 0.5
TRANSCRIPT_WEIGHT, IMITATION_WEIGHT, FEATURE_WEIGHT = 0.4, 0.4, 2.0


class Lesson(nn.Module):
    """Gives the loss of a batch, given the share of training that is done. This one has only the transcripts."""

    def __init__(self, learner: nn.Module, new_parts: list[nn.Module]) -> None:
        """`new_parts` start from nothing, and so learn faster."""
        super().__init__()
        self.learner, self.new_parts = learner, nn.ModuleList(new_parts)

    def forward(self, batch: Batch, _done: float) -> Tensor:
        return transcript_loss(self.learner(batch.samples), batch)


class TeacherLesson(Lesson):
    """At first a network guides the teacher, so that the two put a phone in the same frame."""

    def __init__(self, learner: teacher.Teacher, guide: Network) -> None:
        super().__init__(learner, [learner.head])
        self.ask_guide = torch.no_grad()(guide.forward)

    def forward(self, batch: Batch, done: float) -> Tensor:
        scores, weight = self.learner(batch.samples), GUIDE_WEIGHT * max(0, 1 - done / GUIDED_SHARE)
        return transcript_loss(scores, batch) + weight * imitation_loss(scores, self.ask_guide(batch.samples), batch)


class PupilLesson(Lesson):
    """The network learns the teacher's scores, and guesses its inner features, which hold far more."""

    def __init__(self, learner: Network, new_parts: list[nn.Module], master: teacher.Teacher) -> None:
        super().__init__(learner, [nn.Linear(2 * WIDTH, teacher.WIDTH), *new_parts])
        self.ask_teacher = torch.no_grad()(master.eval().forward)

    def forward(self, batch: Batch, _done: float) -> Tensor:
        scores, wanted = self.learner(batch.samples), self.ask_teacher(batch.samples)
        guessed = self.new_parts[0](scores.features).float()
        return (
            TRANSCRIPT_WEIGHT * transcript_loss(scores, batch)
            + IMITATION_WEIGHT * imitation_loss(scores, wanted, batch)
            + FEATURE_WEIGHT * feature_loss(guessed, wanted.features[..., teacher.WIDTH :])
        )
