"""A few lines to run an analysis on."""

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.labels import Labels
from kugiri.workspace.workspace import Workspace

_TEXTS = ["海が青い。空も青い。Sea, sea.", "青い海と青い空。"] * 3


def sample() -> tuple[Workspace, Layer]:
    """Return a corpus with the variable `half`, and a layer in which each line is one word."""
    corpus = Corpus.from_texts(_TEXTS, {"half": Labels.of("ab" * 3)})
    return Workspace(corpus), Layer.by_line(corpus, corpus.starts[:-1], corpus.starts[1:] - 1)
