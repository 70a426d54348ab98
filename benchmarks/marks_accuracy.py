"""Span F1 on the test splits, with the default settings.

A labeller learned beside the test text has word classes from the text of both splits. A saved one never saw that text.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import kugiri
from benchmarks.figures import print_table
from benchmarks.marked_sets import Sentence, columns, f1, marked, text_of, treebank
from kugiri.marks.labeller import Evidence, Marked, learn_labeller
from kugiri.marks.settings import LEARNERS, MarkSettings
from kugiri.monitor import Monitor
from kugiri.workspace.workspace import Workspace

TARGETS = {"conll2000": 94.0, "conll2002-es": 81.0}


def row(title: str, train: Marked, test: Marked, evidence: Evidence, target: float | None = None) -> list[str]:
    scores, model, apart = [], None, replace(evidence, text=None)
    for own, learner in itertools.product([evidence, apart], LEARNERS):
        model = learn_labeller(train, MarkSettings(learner=learner), Monitor(), own, model)
        scores.append(f1(model, test))
    model = learn_labeller(train, MarkSettings(word_classes=False), Monitor(), apart)
    scores.append(f1(model, test))
    verdict = f"{target}{'' if scores[0] >= target else ' **missed**'}" if target else ""
    return [title, model.details["unit"], *(f"{score:.2f}" for score in scores), verdict]


def split(whole: Marked, count: int) -> tuple[Marked, Marked]:
    """Return the first so many documents, and the rest."""
    first, edge = np.arange(len(whole.corpus)) < count, whole.corpus.starts[count]
    train, test = (
        Marked(whole.corpus, whole.words.within(whole.corpus, documents), whole.spans.take(spans))
        for documents, spans in ((first, whole.spans.starts < edge), (~first, whole.spans.starts >= edge))
    )
    return train, test


def japanese(train: Sequence[Sentence], test: Sequence[Sentence]) -> Iterator[list[str]]:
    """Neither has parts of speech. The words are learned from the bare text of both splits."""
    gold = marked([*train, *test], between="")
    learned = replace(gold, words=kugiri.segment(Workspace(gold.corpus), classes=0).layer)
    for title, whole in ("Japanese GSD, gold words", gold), ("Japanese GSD, learned words", learned):
        yield row(title, *split(whole, len(train)), Evidence(text=text_of(whole)))


def rows(data: Path) -> Iterator[list[str]]:
    for name, target in TARGETS.items():
        train, test = (marked(columns(data, name, part)) for part in ("train", "test"))
        yield row(name, train, test, Evidence(columns=["class"], text=text_of(test)), target)
    yield from japanese(*(treebank(data, "ud-japanese-gsd", part) for part in ("train", "test")))


def run(data: Path) -> None:
    ways = "Beside: CRF", "Beside: perceptron", "Saved: CRF", "Saved: perceptron", "No classes: CRF"
    print_table(["Corpus", "Labelled by", *ways, "Target, beside"], rows(data))
