"""What the workspace hands to an analysis."""

from collections.abc import Sequence
from dataclasses import dataclass

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.model import Model


@dataclass(frozen=True, eq=False)
class Inputs:
    corpus: Corpus
    reference: Layer | None = None
    """Right answers over some of the corpus. They are scored against for a curve, and never learned from."""
    gold: Layer | None = None
    """Right answers over some of the corpus that are learned from, and come back as given."""
    words: Layer | None = None
    """For an analysis that starts from words."""
    background: int = 0
    """How many of the last documents are there only to learn from."""
    start: Model | None = None
    """An earlier model to go on from."""
    word_list: Sequence[str] = ()
    """Words to keep whole."""
