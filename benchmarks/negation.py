"""Negation cues and scopes, by both learners, on *SEM's test stories and over ten folds of BioScope's abstracts."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure, print_figures
from kugiri.arrays import Mask
from kugiri.corpus.scores import Agreement
from kugiri.monitor import Monitor
from kugiri.negation.analysis import learn
from kugiri.negation.annotations import Annotated
from kugiri.negation.settings import LEARNERS, NegationSettings
from kugiri.workspace.negation import scores_on
from kugiri.workspace.negation_examples import read_examples

_FOLDS = 10


def run(data: Path) -> None:
    print_figures(
        figure for corpus in (_starsem, _bioscope) for learner in LEARNERS for figure in corpus(data, learner)
    )


def _starsem(data: Path, learner: str) -> Iterator[Figure]:
    folder = data / "starsem2012-negation"
    model = learn(_read(folder / "train.txt.gz"), learner, Monitor())
    test = _read(folder / "test-cardboard.txt.gz", folder / "test-circle.txt.gz")
    assert test.words
    tags = replace(test.words, columns={name: test.words.columns[name] for name in ("lemma", "xpos")})
    for given, layers in ("tags and parse", [test.words]), ("tags", [tags]), ("text alone", []):
        scores = scores_on(model, test, layers, Monitor())
        targets = (0.90, 0.82) if "parse" in given else (None, None)
        yield from _figures(f"*SEM, {given}", learner, scores.cues, scores.scope_tokens, targets)


def _bioscope(data: Path, learner: str) -> Iterator[Figure]:
    """Abstract n is in fold n modulo 10. The counts of all the folds are added up."""
    abstracts, counts = _read(data / "bioscope" / "abstracts.xml.gz"), np.zeros((2, 3), int)
    for fold in range(_FOLDS):
        held_out = np.arange(len(abstracts.corpus)) % _FOLDS == fold
        model = learn(_within(abstracts, ~held_out), learner, Monitor())
        scores = scores_on(model, _within(abstracts, held_out), [], Monitor())
        counts += [scores.cues, scores.scope_tokens]
    yield from _figures("BioScope abstracts", learner, Agreement(*counts[0]), Agreement(*counts[1]), (0.95, 0.87))


def _figures(
    corpus: str, learner: str, cues: Agreement, scopes: Agreement, targets: tuple[float | None, float | None]
) -> Iterator[Figure]:
    """The targets are for the default learner."""
    for what, agreement, target in zip(("cues", "scope tokens"), (cues, scopes), targets, strict=True):
        yield Figure(
            f"{corpus}, {learner}: F1 of {what}", agreement.f1, target if learner == NegationSettings.learner else None
        )


def _read(*paths: Path) -> Annotated:
    return read_examples(paths, "", NegationSettings(), Monitor())


def _within(examples: Annotated, documents: Mask) -> Annotated:
    corpus, (starts, ends), spans = examples.corpus, examples.sentences, examples.spans
    chosen = documents[corpus.documents_at(starts)]
    return examples._replace(
        sentences=(starts[chosen], ends[chosen]), spans=spans.take(documents[corpus.documents_at(spans.starts)])
    )
