"""Standard Japanese cut by SudachiPy's dictionary, with lemmas: a layer to use, or to compare learned words with."""

import importlib.metadata
from array import array
from typing import Any

import numpy as np
import regex

from kugiri.capacity import require_memory
from kugiri.corpus.inputs import Inputs
from kugiri.corpus.layer import Layer
from kugiri.corpus.sampling import text_bytes
from kugiri.errors import InputError
from kugiri.labels import Labels
from kugiri.messages import _
from kugiri.model import Model
from kugiri.monitor import Monitor

KIND = "sudachi"

# Sudachi refuses long input, and one character may grow to 33 bytes as it normalises.
_PIECE = regex.compile(r"[^\s\x1c-\x1f]{1,1400}(?:(?![^\s\x1c-\x1f])|(?<=\p{P}))|[^\s\x1c-\x1f]{1,1400}")
_BYTES = 8
"""For each byte of text."""


def model() -> Model:
    """Return the record of which dictionary is used. Nothing is learned."""
    _tokenizer()
    return Model(KIND, {"dictionary": f"sudachidict-core {importlib.metadata.version('sudachidict-core')}"}, {})


def apply(inputs: Inputs, monitor: Monitor) -> Layer:
    corpus, tokenizer, monitor = inputs.corpus, _tokenizer(), monitor.part(0, 1, _("Cutting the text"))
    require_memory(_BYTES * text_bytes(corpus), _("Cutting the text"))
    starts, ends, lemmas, tags = array("i"), array("i"), array("i"), array("i")
    lemma_codes: dict[str, int] = {}
    tag_codes: dict[tuple[str, ...], int] = {}
    for origin, text in zip(corpus.starts.tolist(), corpus.texts(), strict=False):
        for piece in _PIECE.finditer(text):
            start = origin + piece.start()
            monitor.progress(start / len(corpus.symbols))
            for word in tokenizer.tokenize(piece[0]):
                if word.end() > word.begin():  # What one character normalises to may be several words.
                    starts.append(start + word.begin())
                    ends.append(start + word.end())
                    lemmas.append(lemma_codes.setdefault(word.dictionary_form(), len(lemma_codes)))
                    tags.append(tag_codes.setdefault(word.part_of_speech()[:4], len(tag_codes)))
    words = Layer.by_line(corpus, np.array(starts), np.array(ends))
    names = ["-".join(level for level in tag if level != "*") for tag in tag_codes]
    columns = {"lemma": Labels(list(lemma_codes), np.array(lemmas)), "xpos": Labels(names, np.array(tags))}
    return Layer(words.starts, words.ends, words.sentences, columns)


def _tokenizer() -> Any:
    try:
        import sudachipy

        return sudachipy.Dictionary(dict="core").tokenizer()
    except ImportError:
        raise InputError("Sudachi is not installed. Install Kugiri with its extra: pip install '.[sudachi]'.") from None
