"""Learning and tagging beside python-crfsuite (L-BFGS, 100 iterations, window features), from lists of words.

Both learn from the first half of the training split, and neither sees the test text. Kugiri's times include making the
corpus and learning word classes, and the peer's its features. A setting races only if its F1 is at least the peer's:
the quickest that is, and the default.
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pycrfsuite

from benchmarks.figures import Figure, Race, print_figures, print_races, seconds
from benchmarks.marked_sets import Sentence, columns, f1, marked, text_of, unmarked
from kugiri.corpus.span_tags import spans_of_tags
from kugiri.labels import Labels
from kugiri.marks.labeller import Evidence, apply_labeller, learn_labeller
from kugiri.marks.scores import score_spans
from kugiri.marks.settings import MarkSettings
from kugiri.monitor import Monitor
from kugiri.workspace import warm_up

PEER = "python-crfsuite"
EVIDENCE = Evidence(columns=["class"])
LADDER = {
    "perceptron, no classes": MarkSettings(learner="perceptron", word_classes=False),
    "CRF, no classes": MarkSettings(word_classes=False),
    "default": MarkSettings(),
}
"""The quickest first."""


def peer_features(sentence: Sentence) -> list[list[str]]:
    words = ["", "", *(token[0] for token in sentence), "", ""]
    tags, lower = ["", "", *(token[1] for token in sentence), "", ""], [word.lower() for word in words]
    shapes = [f"{word.istitle():d}{word.isupper():d}{word.isdigit():d}" for word in words]
    return [
        [
            "bias",
            *(f"w{offset}={lower[at + offset]}" for offset in range(-2, 3)),
            *(f"p{offset}={tags[at + offset]}" for offset in range(-2, 3)),
            *(f"s{offset}={shapes[at + offset]}" for offset in range(-1, 2)),
            *(f"ww{offset}={lower[at + offset]}|{lower[at + offset + 1]}" for offset in range(-1, 1)),
            *(f"pp{offset}={tags[at + offset]}|{tags[at + offset + 1]}" for offset in range(-2, 2)),
            f"ppp={tags[at - 1]}|{tags[at]}|{tags[at + 1]}",
            f"e2={lower[at][-2:]}",
            f"e3={lower[at][-3:]}",
            f"b3={lower[at][:3]}",
        ]
        for at in range(2, len(sentence) + 2)
    ]


def peer_tagger(train: list[Sentence], folder: str) -> pycrfsuite.Tagger:
    trainer = pycrfsuite.Trainer("lbfgs", {"c2": 0.25, "max_iterations": 100}, verbose=False)
    for sentence in train:
        trainer.append(peer_features(sentence), [token[2] for token in sentence])
    trainer.train(f"{folder}/model")
    tagger = pycrfsuite.Tagger()
    tagger.open(f"{folder}/model")
    return tagger


def compare(name: str, train: list[Sentence], test: list[Sentence]) -> tuple[list[Race], list[Figure]]:
    gold, races, figures = marked(test), [], []
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        tagger = peer_tagger(train, folder)
        peer_learning = time.perf_counter() - began

        def peer_tags() -> list[str]:
            return [tag for sentence in test for tag in tagger.tag(peer_features(sentence))]

        peer_tagging = seconds(peer_tags)
        peer_f1 = 100 * score_spans(gold.spans, spans_of_tags(gold.words, Labels.of(peer_tags()))).f1
    figures.append(Figure(f"{name}, F1 of {PEER}", peer_f1))
    for title, settings in LADDER.items():
        if races and title != "default":
            continue
        began = time.perf_counter()
        model = learn_labeller(marked(train), settings, Monitor(), EVIDENCE)
        learning, score = time.perf_counter() - began, f1(model, gold)
        figures.append(Figure(f"{name}, F1 ({title})", score, round(peer_f1, 2) if title == "default" else None))
        if score >= peer_f1:
            tagging = seconds(lambda model=model: apply_labeller(model, *unmarked(test), Monitor()))
            races.append(Race(f"{name}, learning ({title})", learning, PEER, peer_learning, 2))
            races.append(Race(f"{name}, tagging {len(gold.words):,} words ({title})", tagging, PEER, peer_tagging, 5))
    return races, [*figures, Figure(f"{name}, retraining on 200 sentences", retraining(train), 1, "s")]


def retraining(sentences: list[Sentence]) -> float:
    """As the window does it: the word classes of the whole text are there from the time before."""
    whole = marked(sentences)
    evidence = replace(EVIDENCE, text=text_of(whole))
    before, now = (replace(whole, words=whole.words.take_sentences(np.arange(n))) for n in (190, 200))
    start = learn_labeller(before, MarkSettings(), Monitor(), evidence)
    return seconds(lambda: learn_labeller(now, MarkSettings(), Monitor(), evidence, start))


def run(data: Path) -> None:
    warm_up.warm_up("marks")
    results = []
    for name in "conll2000", "conll2002-es":
        train = columns(data, name, "train")
        results.append(compare(name, train[: len(train) // 2], columns(data, name, "test")))
    print_races(race for races, _figures in results for race in races)
    print_figures(figure for _races, figures in results for figure in figures)
