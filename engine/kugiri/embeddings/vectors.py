"""Points for words, documents or the items of a hierarchy, and how near they are to one another."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.corpus.sample_settings import SAMPLED, Share
from kugiri.corpus.search_copy import folded
from kugiri.embeddings.settings import GEOMETRIES, METHODS, MODEL_NAMES
from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.model import Model
from kugiri.table import Column, Table, number_column, text_column

KIND = "vectors"

_OPTIONAL = {"magnitudes": np.float32, "ids": np.int32, "edges": np.int32}


@dataclass(frozen=True, eq=False)
class Vectors:
    """Similarity is the cosine in Euclidean space. In the Poincaré ball it is 1 / cosh of the distance."""

    words: Sequence[str]
    """Commonest first. Documents stay in their order, and are named by their ids."""
    points: Floats
    """A float32 row for each word."""
    geometry: str
    counts: Array
    """A word's occurrences, a document's words, or the items at and below an item. Zeros where they are unknown."""
    kind: str = "words"
    magnitudes: Floats | None = None
    """From Poincaré CBOW."""
    ids: Ints | None = None
    """The permanent ids of documents."""
    edges: Ints | None = None
    """The rows of a child and its parent, for each pair that was given."""
    method: str = ""
    """Empty for vectors from a word2vec file."""
    share: Share | None = None
    """If they were learned from a sample."""

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"Vectors({len(self)} {self.kind}, {self.dimensions} dimensions, {self.geometry})"

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    def __getitem__(self, word: str) -> Floats:
        return self.points[self.row(word)]

    @property
    def dimensions(self) -> int:
        return self.points.shape[1]

    def with_method(self, title: str) -> str:
        """Return a title with the method after it, where there was a choice of methods."""
        named = self.kind == "words" and self.method and self.method in METHODS
        return f"{title} ({_(METHODS[self.method])})" if named else title

    def find(self, word: str) -> int | None:
        """Return a word's row. Failing the exact spelling, width, case and `_` for a space make no difference."""
        row = self._exact_rows.get(word)
        return self._folded_rows.get(word_key(word)) if row is None else row

    def row(self, word: str) -> int:
        """Return a word's row, or raise an error that offers near spellings."""
        if (row := self.find(word)) is not None:
            return row
        if near := self.near_spellings(word):
            raise InputError("{word} has no vector. Near spellings are {near}.", word=word, near=_(", ").join(near))
        raise InputError("{word} has no vector, and no word that has one is spelt like it.", word=word)

    def near_spellings(self, word: str, count: int = 5) -> list[str]:
        """Return the words that are spelt most like this one. Of two that are as like it, the commoner is first."""
        wanted = word_key(word)
        letters, matcher, likeness = set(wanted), difflib.SequenceMatcher(b=wanted), {}
        for key, row in self._folded_rows.items():
            if 2 * len(letters.intersection(key)) >= len(letters):
                matcher.set_seq1(key)
                if matcher.quick_ratio() >= 0.5 and (ratio := matcher.ratio()) >= 0.5:
                    likeness[row] = ratio
        return [self.words[row] for row in sorted(likeness, key=lambda row: (-likeness[row], row))[:count]]

    def similarities(self, row: int) -> Floats:
        """Return the similarity of every row to this one."""
        return self.between(np.array([row]))[0]

    def between(self, rows: Array, others: Array | slice = slice(None)) -> Floats:
        """Return the similarity of each of the rows to each of the others."""
        products = self._compared[rows] @ self._compared[others].T
        return self._similarity(products, self._squares[rows, None], self._squares[others])

    def paired(self, rows: Array, others: Array) -> Floats:
        """Return the similarity of each row to the one in the same place among the others."""
        products = np.einsum("ij,ij->i", self._compared[rows], self._compared[others])
        return self._similarity(products, self._squares[rows], self._squares[others])

    def nearest(self, row: int, count: int = 20) -> tuple[Ints, Floats]:
        """Return the other rows that are most similar to this one, nearest first, and their similarities."""
        similarities = self.similarities(row)
        similarities[row] = -np.inf
        count = min(count, len(self) - 1)
        rows = np.sort(np.argpartition(-similarities, count)[:count])
        rows = rows[np.argsort(-similarities[rows], kind="stable")]
        return rows.astype(np.int32), similarities[rows]

    def neighbours(self, word: str, count: int = 20) -> Table:
        """Return `word similarity`, the `distance` in the ball, and any `count`, nearest first. 0 lists all."""
        rows, similarities = self.nearest(self.row(word), count or len(self))
        columns = [
            self._word_column([self.words[row] for row in rows.tolist()]),
            number_column("similarity", _("Similarity"), similarities),
        ]
        if self.geometry == "poincare":
            columns.append(number_column("distance", _("Distance"), np.arccosh(1 / similarities)))
        if self.counts.any():
            columns.append(number_column("count", _("Count"), self.counts[rows]))
        return Table.of(columns, len(rows))

    def table(self) -> Table:
        """Return `word count`, any `magnitude`, and the coordinates `x1 x2 ...`."""
        columns = [self._word_column(self.words), number_column("count", _("Count"), self.counts)]
        if self.magnitudes is not None:
            columns.append(number_column("magnitude", _("Magnitude"), self.magnitudes))
        columns += [number_column(f"x{axis}", f"x{axis}", each, digits=8) for axis, each in enumerate(self.points.T, 1)]
        return Table.of(columns, len(self))

    def to_model(self) -> Model:
        details: dict[str, object] = {
            "words": list(self.words),
            "geometry": self.geometry,
            "of": self.kind,
            "method": self.method,
        }
        details |= {SAMPLED: list(self.share)} if self.share else {}
        optional = {name: array for name in _OPTIONAL if (array := getattr(self, name)) is not None}
        return Model(KIND, details, {"points": self.points, "counts": self.counts, **optional})

    @classmethod
    def from_model(cls, model: Model) -> Self:
        if model.kind != KIND:
            raise InputError("This is a model of {kind}, not of vectors. Choose one saved by embed.", kind=model.kind)

        def array(name: str, dtype: type) -> Array:
            return model.arrays[name].astype(dtype, "C", "safe")

        try:
            words, geometry, kind, method = (model.details[name] for name in ("words", "geometry", "of", "method"))
            optional = {name: array(name, dtype) for name, dtype in _OPTIONAL.items() if name in model.arrays}
            points, counts = array("points", np.float32), array("counts", np.int64)
            vectors = cls(
                words,
                points,
                geometry,
                counts,
                kind,
                method=str(method),
                share=Share.recorded(model.details),
                **optional,
            )
            if vectors._is_whole():
                return vectors
        except (KeyError, IndexError, TypeError, ValueError):
            pass
        raise InputError("The model of vectors is damaged. Learn and save it again.")

    def _word_column(self, words: Sequence[str]) -> Column:
        name, title = ("document", _("Document")) if self.kind == "documents" else ("word", _("Word"))
        return text_column(name, title, words)

    def _is_whole(self) -> bool:
        rows, edges = (self.counts, self.magnitudes, self.ids), self.edges
        return bool(
            isinstance(self.words, list)
            and set(map(type, self.words)) == {str}
            and self.geometry in GEOMETRIES
            and self.kind in MODEL_NAMES
            and self.points.shape == (len(self), max(self.dimensions, 1))
            and np.isfinite(self.points).all()
            and (self.geometry != "poincare" or self._squares.max() < 1)
            and all(each is None or (each.shape == (len(self),) and np.isfinite(each).all()) for each in rows)
            and (self.ids is not None) == (self.kind == "documents")
            and (edges is not None) == (self.kind == "pairs")
            and (edges is None or (edges.shape[1:] == (2,) and edges.min() >= 0 and edges.max() < len(self)))
        )

    def _similarity(self, products: Floats, squares: Floats, other_squares: Floats) -> Floats:
        if self.geometry != "poincare":
            return products
        gaps = np.maximum(squares + other_squares - 2 * products, 0)
        return 1 / (1 + 2 * gaps / ((1 - squares) * (1 - other_squares)))

    @cached_property
    def _squares(self) -> Floats:
        return np.einsum("ij,ij->i", self.points, self.points, dtype=np.float64)

    @cached_property
    def _compared(self) -> Floats:
        """Unit vectors, or else the points in double precision, which distances near the rim need."""
        if self.geometry == "poincare":
            return self.points.astype(np.float64)
        return self.points / np.sqrt(np.where(self._squares > 0, self._squares, 1)).astype(np.float32)[:, None]

    @cached_property
    def _exact_rows(self) -> dict[str, int]:
        return _first_rows(self.words)

    @cached_property
    def _folded_rows(self) -> dict[str, int]:
        return _first_rows([word_key(word) for word in self.words])


def _first_rows(words: Sequence[str]) -> dict[str, int]:
    return dict(zip(reversed(words), range(len(words) - 1, -1, -1), strict=True))


def word_key(word: str) -> str:
    """Return a word with its width and case folded, and `_` for white space."""
    return "_".join((word.lower() if word.isascii() else folded(word, fold_case=True)).split())
