"""The classifier's accuracy from raw text, and the papers' claims for all substrings and for hashing."""

import re
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.figures import print_table
from benchmarks.labelled_sets import SETS, Split
from kugiri.classification.classifier import learn, prepare
from kugiri.classification.settings import ClassifierSettings
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.monitor import Monitor

_TARGETS = {"20newsgroups": 87.5, "movie reviews": 89.5, "livedoor": 96.0, "multi-domain": 86.5}
_BITS = 26, 20, 18, 16
_CLAIM_DOCUMENTS, _CLAIM_SPLITS = 3000, 4
"""Grafting is slow, so it and its rivals learn from at most so many documents of so many splits."""
_L1 = {"learner": "logistic-l1", "strength": 0.005}
_RIVALS: dict[str, dict[str, Any]] = {
    "All substrings, L1": {"features": "substrings"},
    "Words, L1": {"features": "words", "longest": 1, **_L1},
    "Words and bigrams, L1": {"features": "words", **_L1},
    "Words, AROW": {"features": "words", "longest": 1},
    "The default": {},
}


def run(data: Path) -> None:
    sets = {name: load(data) for name, load in SETS.items()}
    accuracies(sets)
    hashing(sets)
    substrings(sets)


def accuracies(sets: dict[str, list[Split]]) -> None:
    def row(name: str) -> list[str]:
        default, fast = _mean(sets[name]), _mean(sets[name], features="fast")
        verdict = f"{_TARGETS[name]:.1f}" + ("" if default >= _TARGETS[name] else " **missed**")
        return [name, f"{default:.2f}", f"{fast:.2f}", verdict]

    print_table(["Accuracy", "Default", "Fast", "Target"], map(row, sets))


def hashing(sets: dict[str, list[Split]]) -> None:
    """With 26 bits, the most that Kugiri takes, no set fills more than about one bucket in twenty."""
    rows = ([str(bits), *(f"{_mean(own, hash_bits=bits):.1f}" for own in sets.values())] for bits in _BITS)
    print_table(["Hash bits", *sets], rows)


def substrings(sets: dict[str, list[Split]]) -> None:
    def cell(name: str, options: dict[str, Any]) -> str:
        first = slice(_CLAIM_DOCUMENTS)
        splits = [Split(texts[first], labels[first], *test) for texts, labels, *test in sets[name][:_CLAIM_SPLITS]]
        return f"{_mean(splits, japanese=name == 'livedoor', **options):.1f}"

    rows = ([rival, *(cell(name, options) for name in sets)] for rival, options in _RIVALS.items())
    print_table(["Features", *sets], rows)


def _mean(splits: Sequence[Split], *, japanese: bool = False, **options: Any) -> float:
    settings = ClassifierSettings(**options)
    return statistics.fmean(split.accuracy(predictions(split, settings, japanese=japanese)) for split in splits)


def predictions(split: Split, settings: ClassifierSettings, *, japanese: bool = False) -> list[int]:
    """Learn from the training texts, and only then read the test texts."""

    def read(texts: list[str]) -> tuple[Corpus, Layer | None]:
        corpus = Corpus.from_texts(texts)
        return corpus, _words(corpus, texts, japanese=japanese) if settings.needs_words else None

    prepared, names = prepare(*read(split.training), settings, Monitor()), list(map(str, range(split.class_count)))
    classifier = learn(
        prepared, np.arange(len(split.training)), np.array(split.training_labels), names, settings, Monitor()
    )
    return classifier.apply(*read(split.test), Monitor()).argmax(axis=1).tolist()


def _words(corpus: Corpus, texts: list[str], *, japanese: bool) -> Layer:
    """Return SudachiPy's words of Japanese, and runs of letters or single marks of English."""
    joined = "\n".join(texts)
    if japanese:
        import sudachipy  # here, since the speed benchmark counts this module's memory

        tokeniser = sudachipy.Dictionary().create()
        spans = [
            (line.start() + word.begin(), line.start() + word.end())
            for line in re.finditer(r".{1,10000}", joined)
            for word in tokeniser.tokenize(line[0])
            if word.surface().strip()
        ]
    else:
        spans = [word.span() for word in re.finditer(r"[\w']+|\S", joined)]
    return Layer.by_line(corpus, *np.array(spans, np.int32).T.copy())
