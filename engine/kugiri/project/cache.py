"""The coded corpus and its layers as mapped files. One that is missing, damaged or stale is as good as none."""

import unicodedata
from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

import regex

from kugiri.arrays import Array, Ints
from kugiri.corpus.corpus import DOCUMENT_END, Corpus, symbol_type
from kugiri.corpus.layer import Layer
from kugiri.corpus.layout import Layout
from kugiri.corpus.paging import release
from kugiri.monitor import Monitor
from kugiri.project import seals
from kugiri.project.bundle import DAMAGE, Bundle, pieces, read_bundle, require
from kugiri.project.folder import own, write_expendable
from kugiri.project.labels import all_below, columns_of, ints, with_columns
from kugiri.project.layers import placed_layer, stored_layer

_Value = TypeVar("_Value")

_RECIPE = 2
"""Raise it whenever the same documents would give another corpus, search copy or index."""
_KEY = [_RECIPE, unicodedata.unidata_version, regex.__version__]  # which decide what is folded


class Coded(NamedTuple):
    corpus: Corpus
    words: Layer | None
    """Those that the source files marked."""


@dataclass(frozen=True)
class Cache:
    """An id stands for one text for ever, so a file from any earlier revision is right about the documents it has."""

    project: Path
    revision: str
    removal: str
    """With the revision, it names the state of the documents."""
    lineage: Set[str]
    """This revision and all before it."""

    def corpus(self) -> tuple[Corpus | None, Coded | None]:
        """Return the corpus as it was last cached; and again with its imported words, if that is how it is now."""
        if not (found := self.read("corpus", _corpus_of)):
            return None, None
        corpus, bundle = found
        if not self._is_current(bundle):
            return corpus, None
        if not bundle.details.get("words"):
            return corpus, Coded(corpus, None)

        def place(stored: Bundle, _sealed: bool) -> Layer:
            require(self._is_current(stored))
            return placed_layer(stored, Layout(corpus.ids, corpus.starts))

        words = self.read("words", place, "layer")
        return corpus, None if words is None else Coded(corpus, words)

    def keep_corpus(self, corpus: Corpus, words: Layer | None) -> None:
        if words is not None:
            self.write("words", stored_layer(words, Layout(corpus.ids, corpus.starts)))
        arrays = {"alphabet": corpus.alphabet, "symbols": corpus.symbols, "starts": corpus.starts, "ids": corpus.ids}
        bundle = Bundle("corpus", {"words": words is not None}, arrays)
        self.write("corpus", with_columns(bundle, "metadata", corpus.metadata))

    def placed(self, file: Path, place: Callable[[], Layer]) -> Layer:
        """Return a run's layer at its positions in this corpus. A large one is kept so, as placing it takes seconds."""
        if not (source := seals.stamp(file)):
            return place()

        def take(bundle: Bundle, sealed: bool) -> Layer:
            require(sealed and self._is_current(bundle) and bundle.details["source"] == source)
            starts, ends, sentences = (bundle.arrays[name] for name in ("starts", "ends", "sentences"))
            columns = [columns_of(bundle, group, None) for group in ("columns", "sentence_columns")]
            return Layer(starts, ends, sentences, *columns)

        if (layer := self.read(file.name, take, "placed")) is None:
            layer = place()
            arrays = {"starts": layer.starts, "ends": layer.ends, "sentences": layer.sentences}
            bundle = with_columns(Bundle("placed", {"source": source}, arrays), "columns", layer.columns)
            self.write(file.name, with_columns(bundle, "sentence_columns", layer.sentence_columns), flush=True)
        return layer

    def read(self, name: str, take: Callable[[Bundle, bool], _Value], kind: str = "corpus") -> _Value | None:
        """`take` is told whether the file is sealed. If not, it must check all that kernels rely on."""
        with suppress(OSError, *DAMAGE):
            file = own(self.project, "cache", name)
            stamp, sealed = seals.stamp(file), seals.is_sealed(file)
            bundle = read_bundle(file, kind, mapped=True, trusted=sealed)
            require(bundle.details["key"] == _KEY and bundle.details["revision"] in self.lineage)
            value = take(bundle, sealed)
            if not sealed:
                seals.seal(file, stamp, flush=True)
                release(next(iter(bundle.arrays.values())))
            return value
        return None

    def write(self, name: str, bundle: Bundle, monitor: Monitor | None = None, *, flush: bool = False) -> None:
        state = {"key": _KEY, "revision": self.revision, "removal": self.removal}

        def watched() -> Iterator[bytes | memoryview]:
            for piece in pieces(bundle._replace(details={**bundle.details, **state})):
                (monitor or Monitor()).check()
                yield piece

        if file := write_expendable(self.project, ["cache", name], watched()):
            with suppress(OSError):
                seals.seal(file, seals.stamp(file), flush=flush)

    def _is_current(self, bundle: Bundle) -> bool:
        return (bundle.details["revision"], bundle.details.get("removal")) == (self.revision, self.removal)


def discard(project: Path, name: str) -> bool:
    """Delete a cache file with its seal, and return whether that was done."""
    with suppress(OSError):
        (own(project, "cache") / f"{name}.seal").unlink(missing_ok=True)
        (own(project, "cache") / name).unlink()
        return True
    return False


def documents_of(bundle: Bundle) -> tuple[Ints, Ints, Ints]:
    """Return the ids, alphabet and starts of a corpus or a segment."""
    ids, alphabet, starts = (ints(bundle.arrays[name]) for name in ("ids", "alphabet", "starts"))
    require(len(starts) == len(ids) + 1 and starts[0] == 0 and (starts[:-1] < starts[1:]).all())
    require(len(alphabet) and all_below(alphabet, 0x110000))
    return ids, alphabet, starts


def symbols_in(bundle: Bundle, alphabet: Ints, starts: Ints, sealed: bool) -> Array:
    symbols = bundle.arrays["symbols"]
    require(symbols.dtype == symbol_type(alphabet) and symbols.shape == (starts[-1],))
    require(sealed or (all_below(symbols, len(alphabet)) and (symbols[starts[1:] - 1] == DOCUMENT_END).all()))
    return symbols


def _corpus_of(bundle: Bundle, sealed: bool) -> tuple[Corpus, Bundle]:
    ids, alphabet, starts = documents_of(bundle)
    symbols = symbols_in(bundle, alphabet, starts, sealed)
    return Corpus(alphabet, symbols, starts, ids, columns_of(bundle, "metadata", len(ids))), bundle
