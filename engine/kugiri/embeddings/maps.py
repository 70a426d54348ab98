"""Vectors laid out in two dimensions, with a measure of how true the picture is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.embeddings.disk import Places
from kugiri.embeddings.projection_tree import ROOT, family_sizes
from kugiri.embeddings.vectors import Vectors
from kugiri.messages import _, ngettext
from kugiri.model import Model
from kugiri.table import Column, Table, number_column, text_column

KIND = "map"

_JUDGED = 10
_ARRAYS = {"ranks": np.int32, "parents": np.int32, "clusters": np.int32}


@dataclass(frozen=True, eq=False)
class Map:
    """Items are the rows of the vectors."""

    vectors: Vectors
    shape: str
    places: Places
    """Inside the unit circle, on a flat map too."""
    labels: Sequence[str]
    ranks: Ints
    """From 0 for the item that is drawn largest and labelled first."""
    parents: Ints
    """Where each item's thread leads, or `ROOT`: to its parent in a hierarchy, or else to a higher neighbour."""
    clusters: Ints
    """Places among the names, or -1."""
    cluster_names: Sequence[str]
    kept: float
    """The share of an item's nearest neighbours that are its nearest on the map too, on average."""

    def __len__(self) -> int:
        return len(self.places)

    def __repr__(self) -> str:
        return f"Map({len(self)} {self.vectors.kind}, {self.shape}, {self.kept:.0%} of neighbours kept)"

    @property
    def hyperbolic(self) -> bool:
        return self.shape == "disk"

    @property
    def faithfulness(self) -> str:
        """How well the map keeps neighbours, as a sentence."""
        template = ngettext(
            "Of the {count} nearest in {dimensions} dimension, {kept:.0%} stay nearest here; chance is {chance}.",
            "Of the {count} nearest in {dimensions} dimensions, {kept:.0%} stay nearest here; chance is {chance}.",
            self.vectors.dimensions,
        )
        count = judged_count(len(self))
        chance = f"{100 * count / (len(self) - 1):.2g}%"
        measured = template.format(count=count, dimensions=self.vectors.dimensions, kept=self.kept, chance=chance)
        if self.hyperbolic and is_on_disk(self.vectors):
            return _("The vectors are shown as they are, with no projection.")
        as_tree = self.hyperbolic and self.vectors.kind == "pairs"
        return _("The table's own tree is drawn. {measured}").format(measured=measured) if as_tree else measured

    @cached_property
    def prominence(self) -> Floats:
        """From 1 for the first rank, evenly in the rank's logarithm, to 0 for the last."""
        return 1 - np.log1p(self.ranks / 8) / np.log1p(len(self) / 8)

    @cached_property
    def claims(self) -> Floats:
        """How much each item deserves a label: for its rank, and for the crowd whose threads lead to it."""
        return 1 / (self.ranks + 10) + family_sizes(self.parents, self.ranks) / len(self)

    @cached_property
    def extent(self) -> complex:
        """How far the places reach to either side, and up or down."""
        return complex(np.abs(self.places.real).max(), np.abs(self.places.imag).max())

    @cached_property
    def furthest(self) -> float:
        return float(np.abs(self.places).max())

    def table(self) -> Table:
        """Return `word x y cluster count`, or `document` for `word`."""
        names = [*self.cluster_names, ""]
        columns = [
            self._column(self.vectors.words),
            number_column("x", "x", self.places.real, digits=8),
            number_column("y", "y", self.places.imag, digits=8),
            text_column("cluster", _("Cluster"), [names[number] for number in self.clusters.tolist()]),
            number_column("count", _("Count"), self.vectors.counts),
        ]
        return Table.of(columns, len(self))

    def nearest(self, item: int, count: int) -> Table:
        """Return an item's nearest neighbours, with their cosines or their distances in the ball. Rows are items."""
        (items, similarities), values = self.vectors.nearest(item, count), np.zeros(len(self))
        in_ball = self.vectors.geometry == "poincare"
        values[items] = np.arccosh(1 / similarities) if in_ball else similarities
        name, title = ("distance", _("Distance")) if in_ball else ("similarity", _("Similarity"))
        return Table([self._column(self.labels), number_column(name, title, values, digits=2)], items)

    def matches(self, text: str, count: int) -> Table:
        """Return the item of this spelling, then those whose labels hold it, and without the first, near spellings."""
        wanted, vectors = text.casefold(), self.vectors
        holding = [item for item, label in enumerate(self.labels) if wanted in label.casefold()]
        holding.sort(key=lambda item: (not self.labels[item].casefold().startswith(wanted), self.ranks[item]))
        if text in vectors:
            items = [vectors.row(text), *holding]
        else:
            items = [*holding[:count], *map(vectors.row, vectors.near_spellings(text) if len(holding) < count else ())]
        columns = [self._column(self.labels), number_column("count", _("Count"), vectors.counts)]
        return Table(columns[: 1 + bool(vectors.counts.any())], np.array(list(dict.fromkeys(items))[:count], np.int32))

    def _column(self, cells: Sequence[str]) -> Column:
        of_documents = self.vectors.kind == "documents"
        return text_column("document", _("Document"), cells) if of_documents else text_column("word", _("Word"), cells)

    def to_model(self) -> Model:
        """Return all but the vectors."""
        labels = None if self.labels is self.vectors.words else list(self.labels)
        details = {"shape": self.shape, "labels": labels, "clusters": list(self.cluster_names), "kept": self.kept}
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        return Model(KIND, details, arrays | {"places": self.places.view(np.float64)})

    @classmethod
    def from_model(cls, model: Model, vectors: Vectors) -> Self | None:
        """Return None for a model that is damaged, since a map can be laid out again."""
        try:
            arrays = {name: model.arrays[name].astype(dtype, "C", "safe") for name, dtype in _ARRAYS.items()}
            places = model.arrays["places"].astype(np.float64).view(complex)
            labels = [str(label) for label in model.details["labels"] or ()] or vectors.words
            names, kept = [str(name) for name in model.details["clusters"]], float(model.details["kept"])
            limits = {"ranks": (0, len(vectors)), "parents": (ROOT, len(vectors)), "clusters": (-1, len(names))}
            if (
                {each.shape for each in (places, *arrays.values())} == {(len(vectors),)} == {(len(labels),)}
                and np.abs(places).max() < 1
                and all(low <= arrays[name].min() and arrays[name].max() < high for name, (low, high) in limits.items())
            ):
                return cls(vectors, model.details["shape"], places, labels, cluster_names=names, kept=kept, **arrays)
        except (KeyError, TypeError, ValueError):
            pass
        return None


def is_on_disk(vectors: Vectors) -> bool:
    return vectors.geometry == "poincare" and vectors.dimensions == 2


def judged_count(size: int) -> int:
    """Return how many of each item's neighbours a map of this size is judged by."""
    return min(max(size // 5, 1), _JUDGED)
