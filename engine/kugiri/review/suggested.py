"""What the model holds at one time."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.capacity import require_memory
from kugiri.corpus.decisions import UNDECIDED
from kugiri.corpus.excerpt import Excerpt
from kugiri.corpus.layer import Layer
from kugiri.corpus.layer_parts import BYTES_A_TOKEN, spliced
from kugiri.corpus.tag_scores import CLASS
from kugiri.messages import _
from kugiri.review.marks import layer_marks, tokens_over
from kugiri.review.tags import tag_name


class Suggested(NamedTuple):
    layer: Layer
    doubts: Callable[[int, int], tuple[Ints, Floats]] | None = None
    """The positions of a range's gaps, and the chance that each is wrong."""
    taught: Mapping[str, str] = {}
    """The tag that people give to each word."""
    under: Layer | None = None
    """The words of the rest of a large corpus, where `layer` holds only the sample that was cut anew."""

    def at(self, start: int, end: int) -> Layer:
        """Return the layer that has the words of a sentence."""
        tokens = tokens_over(self.layer, start, end)
        return self.under if self.under and tokens.start >= tokens.stop else self.layer

    def marks(self, start: int, end: int) -> Array:
        marks = layer_marks(self.layer, start, end)
        return np.where(marks == UNDECIDED, layer_marks(self.under, start, end), marks) if self.under else marks

    def within(self, part: Excerpt) -> Layer:
        """Return the words of an excerpt, as a layer over it."""
        own = part.inward(self.layer)
        return spliced(_with_classes(part.inward(self.under)), own) if self.under else own

    def whole(self, patch: Layer | None = None) -> Layer:
        """Return the words of all the corpus, with any `patch` over them."""
        if not self.under and not patch:
            return self.layer
        require_memory(BYTES_A_TOKEN * len(self.under or self.layer), _("Renewing the words"))
        top = spliced(_with_classes(self.layer), patch) if patch else self.layer
        return spliced(_with_classes(self.under), top) if self.under else top


def _with_classes(layer: Layer) -> Layer:
    """Return the layer with its tags as classes and no other column, as words that are cut anew have them."""
    tags = layer.columns.get(tag_name(layer))
    return Layer(layer.starts, layer.ends, layer.sentences, {} if tags is None else {CLASS: tags})
