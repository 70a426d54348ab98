"""The kernels of learning a labeller and of applying it."""

from dataclasses import replace

import numpy as np

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.spans import Spans
from kugiri.labels import Labels
from kugiri.marks.labeller import Marked, apply_labeller, learn_labeller
from kugiri.marks.self_training import self_train  # noqa: F401  A job may need it.
from kugiri.marks.settings import MarkSettings
from kugiri.monitor import Monitor
from kugiri.structures.sparse import read_only


def run() -> None:
    corpus = Corpus.from_texts(["abcdefghijklmnopqrstuvwxyz"] * 2)
    starts = np.flatnonzero(corpus.symbols).astype(np.int32)
    words, spans = Layer.by_line(corpus, starts, starts + 1), Spans.of(starts[:1], starts[2:3], Labels.of(["name"]))
    for settings in MarkSettings(), MarkSettings(l1=0.1), MarkSettings(learner="perceptron"):
        model = learn_labeller(Marked(corpus, words, spans), settings, Monitor())
    for symbols in corpus.symbols, read_only(corpus.symbols, np.uint16):  # A project's text is mapped from a file.
        apply_labeller(model, replace(corpus, symbols=symbols), words, Monitor())
