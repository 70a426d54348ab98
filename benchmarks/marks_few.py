"""Span F1 from 200 marked sentences: the mean and standard deviation over five draws of them.

Every row has its one setting chosen alike, on the development sentences and the first two draws.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.figures import print_table
from benchmarks.marked_sets import Sentence, columns, english_names, f1, marked, text_of, treebank
from kugiri.marks.constraints import tag_spans
from kugiri.marks.labeller import Evidence, Marked, learn_labeller, learn_tagger
from kugiri.marks.self_training import self_train
from kugiri.marks.settings import PIPELINES, SELF_TRAINING, MarkSettings
from kugiri.model import Model
from kugiri.monitor import Monitor

SENTENCES, DRAWS, TUNING_DRAWS, UNMARKED = 200, 5, 2, 3000
PENALTIES, CONFIDENCES = (0.1, 1.0), (0.0, 0.5, 0.9)


class Task:
    """Word classes are learned once, from the text of the sentences that may be drawn and of the unmarked ones."""

    def __init__(self, *, drawn: list[Sentence], unmarked: list[Sentence], dev: list[Sentence], test: list[Sentence]):
        self._whole, self._drawn = marked(drawn + unmarked), len(drawn)
        self.unmarked = self._part(np.arange(len(drawn), len(drawn) + UNMARKED))
        self.dev, self.test, self.evidence = marked(dev), marked(test), Evidence(text=text_of(self._whole))
        self.start = learn_labeller(self.draw(0), MarkSettings(), Monitor(), self.evidence)

    def draw(self, seed: int) -> Marked:
        return self._part(np.sort(np.random.default_rng(seed).permutation(self._drawn)[:SENTENCES]))

    def tuned(self, learn: Callable[[int, float], Model], choices: Sequence[float]) -> list[str]:
        """Return the best choice, its F1 on the development sentences, and its F1 on the test sentences."""
        tried = {choice: [learn(seed, choice) for seed in range(TUNING_DRAWS)] for choice in choices}
        best = max(choices, key=lambda choice: np.mean([f1(model, self.dev) for model in tried[choice]]))
        models = [*tried[best], *(learn(seed, best) for seed in range(TUNING_DRAWS, DRAWS))]
        scores = ([f1(model, gold) for model in models] for gold in (self.dev, self.test))
        return [f"{best:g}", *(f"{np.mean(each):.1f} ± {np.std(each, ddof=1):.1f}" for each in scores)]

    def _part(self, sentences: np.ndarray) -> Marked:
        return replace(self._whole, words=self._whole.words.take_sentences(sentences))


def chunks(data: Path) -> Task:
    train, test = (columns(data, "conll2000", split) for split in ("train", "test"))
    return Task(drawn=train[:3000], unmarked=train[3000:-600], dev=train[-600:], test=test)


def names(data: Path) -> Task:
    dev, unmarked = english_names(data, "dev"), treebank(data, "ud-english-ewt", "train")
    unmarked = unmarked[::4] + [sentence for number, sentence in enumerate(unmarked) if number % 4]
    drawn, held = ([each for number, each in enumerate(dev) if number // 100 % 2 == side] for side in range(2))
    return Task(drawn=drawn, unmarked=unmarked, dev=held, test=english_names(data, "test"))


def pipelines(task: Task) -> list[list[str]]:
    """The earlier stage is a tagger of parts of speech, learned from the same sentences."""
    draws = list(map(task.draw, range(DRAWS)))
    taggers = [
        learn_tagger(*text_of(each), "class", MarkSettings(), Monitor(), task.evidence, task.start) for each in draws
    ]

    def learner(pipeline: str) -> Callable[[int, float], Model]:
        def learn(seed: int, l2: float) -> Model:
            evidence = replace(task.evidence, earlier=taggers[seed] if pipeline else None)
            return learn_labeller(
                draws[seed], MarkSettings(l2=l2, pipeline=pipeline or "m1"), Monitor(), evidence, task.start
            )

        return learn

    return [[name.upper() or "None", *task.tuned(learner(name), PENALTIES)] for name in ["", *PIPELINES]]


def self_training(task: Task, constraints: str) -> list[list[str]]:
    """One-sided sees the unmarked text's gold parts of speech. Two-sided learns them from 200 other sentences."""

    def row(mode: str) -> list[str]:
        joined: dict[float, list[int]] = {}

        def learn(seed: int, confidence: float) -> Model:
            other = task.draw(DRAWS + seed)
            trained = self_train(
                task.draw(seed),
                text_of(task.unmarked),
                MarkSettings(self_training=mode, least_confidence=confidence),
                Monitor(),
                task.evidence,
                constraints=constraints,
                given=[tag_spans(task.unmarked.words, "class")] if mode == "one-sided" else [],
                other=replace(other, spans=tag_spans(other.words, "class")) if mode == "two-sided" else None,
                other_evidence=task.evidence,
                start=task.start,
            )
            joined.setdefault(confidence, []).append(sum(each.joined for each in trained.rounds))
            return trained.model

        cells = task.tuned(learn, CONFIDENCES[:1] if mode == "none" else CONFIDENCES)
        return [SELF_TRAINING[mode], *cells, f"{np.mean(joined[float(cells[0])]):.0f}"]

    return list(map(row, SELF_TRAINING))


TASKS = {
    "English names": (names, "every PROPN in PER, LOC, ORG"),
    "conll2000 chunks": (chunks, "every NN*, PRP in NP; every MD, VBD, VBP, VBZ in VP"),
}


def run(data: Path) -> None:
    for title, (load, constraints) in TASKS.items():
        task = load(data)
        print_table([f"{title}: earlier stage", "L2", "Development", "Test"], pipelines(task))
        header = [f"{title}: self-training", "Least confidence", "Development", "Test", "Sentences joined"]
        print_table(header, self_training(task, constraints))
