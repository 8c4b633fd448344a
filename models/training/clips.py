"""Cuts clips from aligned speech: phrases as they were said, and words spliced into sequences as odd as names."""

from collections import Counter, defaultdict

import numpy as np
from numpy.random import Generator

from align import Samples, Utterance
from network import SAMPLE_RATE_HZ

SPLICED_SHARE, ANSWER_SHARE = 0.45, 0.12
# A caller's one word is often cut short, by a phone that mutes while the prompt plays.
CUT_SHORT_SHARE, MAX_CUT_SHORT_PHONES, KEPT_ENERGY = 0.3, 3, (0.15, 0.9)
# Rare words are the most like names, and the least like what the network has learned to expect.
RARITY_POWER = 0.5
MAX_GAP_SAMPLES = SAMPLE_RATE_HZ // 3
FADE = np.linspace(0, 1, SAMPLE_RATE_HZ // 200)

# Samples, and the units of each word in them.
Phrase = tuple[Samples, list[list[int]]]
NO_PHRASE: Phrase = np.zeros(0, np.float32), []


class ClipCutter:
    def __init__(self, utterances: list[Utterance]) -> None:
        counts = Counter(word.text for utterance in utterances for word in utterance.words)
        self.places = [(u, index) for u in utterances for index, word in enumerate(u.words) if word.units]
        self.cumulative_weights = np.cumsum([counts[u.words[index].text] ** -RARITY_POWER for u, index in self.places])
        self.answers = [place for place, (utterance, _) in enumerate(self.places) if len(utterance.words) == 1]
        self.places_of_speaker = defaultdict(list)
        for place, (utterance, _) in enumerate(self.places):
            self.places_of_speaker[utterance.speaker].append(place)

    def cut(self, sample_count: int, random: Generator) -> Phrase:
        """Exactly `sample_count` samples by one speaker."""
        is_answer = self.answers and random.random() < ANSWER_SHARE
        speech, units = (self.answer if is_answer else self.phrases)(sample_count, random)
        if not units:
            return self.cut(sample_count, random)
        before = int(random.integers(sample_count - len(speech) + 1))
        return np.pad(speech, (before, sample_count - len(speech) - before)), units

    def answer(self, sample_count: int, random: Generator) -> Phrase:
        samples, units = self.phrase_around(self.answers[random.integers(len(self.answers))], sample_count, 1, random)
        if units and len(units[0]) <= MAX_CUT_SHORT_PHONES and random.random() < CUT_SHORT_SHARE:
            energy = np.cumsum(np.square(samples))
            samples = samples[: np.searchsorted(energy, energy[-1] * random.uniform(*KEPT_ENERGY))]
        return samples, units

    def phrases(self, sample_count: int, random: Generator) -> Phrase:
        is_spliced = random.random() < SPLICED_SHARE
        room = sample_count - int(random.integers(min(sample_count // 3, 2 * MAX_GAP_SAMPLES)))
        place = int(np.searchsorted(self.cumulative_weights, random.random() * self.cumulative_weights[-1]))
        others = self.places_of_speaker[self.places[place][0].speaker]
        pieces: list[Samples] = []
        units: list[list[int]] = []
        while True:
            samples, words = self.phrase_around(place, room, int(random.integers(1, 3)) if is_spliced else room, random)
            if not words:
                return (np.concatenate(pieces[:-1]), units) if units else NO_PHRASE
            gap = np.zeros(int(random.random() ** 4 * MAX_GAP_SAMPLES), np.float32)
            pieces += [samples, gap]
            units += words
            room -= len(samples) + len(gap)
            place = max((others[n] for n in random.integers(len(others), size=3)), key=self.weight_of)

    def weight_of(self, place: int) -> float:
        return float(self.cumulative_weights[place] - self.cumulative_weights[max(0, place - 1)])

    def phrase_around(self, place: int, room: int, max_words: int, random: Generator) -> Phrase:
        utterance, first = self.places[place]
        words, last = utterance.words, first

        def fits(start: int, end: int) -> bool:
            is_inside = start >= 0 and end < len(words) and end - start < max_words
            return (
                is_inside
                and all(words[n].units for n in (start, end))
                and words[end].end_sample - words[start].start_sample <= room
            )

        if not fits(first, last):
            return NO_PHRASE
        while wider := [span for span in ((first - 1, last), (first, last + 1)) if fits(*span)]:
            first, last = wider[random.integers(len(wider))]
        samples = utterance.samples[words[first].start_sample : words[last].end_sample].astype(np.float32)
        samples[: len(FADE)] *= FADE
        samples[-len(FADE) :] *= FADE[::-1]
        return samples, [word.units or [] for word in words[first : last + 1]]
