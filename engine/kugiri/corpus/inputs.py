"""What the workspace hands to an analysis."""

from dataclasses import dataclass

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer


@dataclass(frozen=True, eq=False)
class Inputs:
    corpus: Corpus
    reference: Layer | None = None
    """Right answers over some of the corpus. They are scored against for a curve, and never learned from."""
    gold: Layer | None = None
    """Right answers over some of the corpus that are learned from, and come back as given."""
    words: Layer | None = None
    """For an analysis that starts from words."""
