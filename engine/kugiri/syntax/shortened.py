"""Sentences with some of their words dropped."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kugiri.arrays import Ints, Mask
from kugiri.corpus.columns import document_column
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.messages import _
from kugiri.table import Column, Table


@dataclass(frozen=True, eq=False)
class Shortened:
    """Iterating gives each shortened sentence."""

    corpus: Corpus
    words: Layer
    kept: Mask
    total: int
    """How many sentences there are, if these are only some."""

    def __len__(self) -> int:
        return self.words.sentence_count

    def __iter__(self) -> Iterator[str]:
        return map(self.text, range(len(self)))

    @property
    def share(self) -> float:
        return float(self.kept.mean()) if len(self.kept) else 1.0

    def pieces(self, sentence: int) -> list[tuple[str, str, bool]]:
        """Return each token, after the white space before it, and whether it is kept.

        A multiword token is kept whole if any of its words is.
        """
        tokens = slice(*self.words.sentences[sentence : sentence + 2])
        origin = end = int(self.words.starts[tokens.start])
        text, pieces = self.corpus.extract(origin, self.words.ends[tokens.stop - 1]), list[tuple[str, str, bool]]()
        for start, stop, kept in zip(
            *(a[tokens].tolist() for a in (self.words.starts, self.words.ends, self.kept)), strict=True
        ):
            if pieces and stop <= end:
                pieces[-1] = *pieces[-1][:2], pieces[-1][2] or kept
            elif stop > start:
                pieces.append((text[end - origin : start - origin], text[start - origin : stop - origin], kept))
                end = stop
        return [(before.replace("\n", " "), word.replace("\n", " "), kept) for before, word, kept in pieces]

    def text(self, sentence: int) -> str:
        """Join the kept words, with spaces where the sentence would have them."""
        parts, dropped_spaces = list[str](), list[str]()
        for before, word, kept in self.pieces(sentence):
            if not kept:
                dropped_spaces.append(before)
                continue
            if not parts or (dropped_spaces and unicodedata.category(parts[-1][-1]) in ("Ps", "Pi")):
                before = ""
            elif dropped_spaces and not before and word[0].isalnum():
                before = dropped_spaces[0]
            parts.append(before + word)
            dropped_spaces.clear()
        return "".join(parts)

    def table(self) -> Table:
        """Return `document text compression`."""
        starts, ends = self.words.sentence_spans

        def texts(rows: Ints) -> list[str]:
            return self.corpus.extract_all(starts[rows], ends[rows])

        columns = [
            document_column(self.corpus, self.corpus.documents_at(starts).take),
            Column("text", _("Text"), texts, [np.asarray]),
            Column("compression", _("Compression"), lambda rows: list(map(self.text, rows.tolist())), [np.asarray]),
        ]
        return Table.of(columns, len(self))
