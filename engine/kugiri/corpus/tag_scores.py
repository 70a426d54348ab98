"""Scores of one layer's word classes against another's tags."""

from dataclasses import dataclass

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.corpus.layer import Layer
from kugiri.corpus.scores import measure_table
from kugiri.errors import InputError
from kugiri.labels import Labels
from kugiri.table import Table
from kugiri.threads import blocks

CLASS = "class"
TAG_COLUMNS = (CLASS, "xpos", "upos")
"""Where a layer's tags are looked for, in this order."""


@dataclass(frozen=True)
class TagScores:
    """Scores over the tagged words that both layers cut alike. With no such word, each is NaN."""

    many_to_one: float
    """The accuracy once each class stands for the tag that it most often has."""
    homogeneity: float
    completeness: float
    accuracy: float
    """NaN unless the layers share a label."""
    words: int

    @property
    def v_measure(self) -> float:
        """The harmonic mean of homogeneity and completeness (Rosenberg and Hirschberg 2007)."""
        total = self.homogeneity + self.completeness
        return 2 * self.homogeneity * self.completeness / total if total else 0.0

    def table(self) -> Table:
        names = ["many_to_one", "v_measure", "homogeneity", "completeness", "accuracy", "words"]
        return measure_table({name: getattr(self, name) for name in names})


def tag_column(layer: Layer) -> str | None:
    """Return the name of the column that holds a layer's tags, if it has any."""
    return next((name for name in TAG_COLUMNS if name in layer.columns and has_tags(layer.columns[name])), None)


def tags_of(layer: Layer, column: str = "") -> Labels:
    """Return the named column, in any letter case, or else the layer's tags."""
    name = (column if column in layer.columns else column.lower()) or tag_column(layer)
    if name is None:
        raise InputError("These words have no tags. Learn word classes, or choose CoNLL-U with XPOS or UPOS.")
    if name not in layer.columns or not has_tags(layer.columns[name]):
        raise InputError("These words have no tags in the column {name}. Choose another column.", name=column)
    return layer.columns[name]


def tagged(tags: Labels) -> Array:
    """Return which rows have a tag."""
    return np.array([bool(value) for value in tags.values], bool)[tags.codes]


def has_tags(tags: Labels) -> bool:
    """Return whether any row has a tag. The first usually does, and the others are then not read."""
    if "" not in tags.values:
        return len(tags) > 0
    blank = tags.values.index("")
    return any((tags.codes[start:stop] != blank).any() for start, stop in blocks(len(tags)))


def frequencies(codes: Ints, count: int) -> Array:
    """Do as `np.bincount` does, without its 64-bit copy of all the codes."""
    parts = (np.bincount(codes[start:stop], minlength=count) for start, stop in blocks(len(codes), 1 << 22))
    return sum(parts, np.zeros(count, np.int64))


def top_level_tags(tags: Labels) -> Labels:
    """Cut each tag at its first hyphen. One that begins with a hyphen, such as -LRB-, stays whole."""
    return Labels.of(value.partition("-")[0] or value for value in tags.values).take(tags.codes)


def same_words(one: Layer, other: Layer) -> tuple[Array, Array]:
    """Return the numbers, in each layer, of the words that both have. Words that share a span pair off in order."""
    keys, other_keys = (layer.starts.astype(np.int64) << 32 | layer.ends for layer in (one, other))
    partners = np.searchsorted(other_keys, keys) + np.arange(len(keys)) - np.searchsorted(keys, keys)
    found = np.flatnonzero(partners < np.searchsorted(other_keys, keys, "right"))
    return found, partners[found]


def score_tags(reference: Layer, predicted: Layer, *, column: str = "", top_level: bool = False) -> TagScores:
    """Score the predicted layer's tags against a column of the reference's. Both layers are over one corpus.

    The predicted tags are its classes if it has some, and else the same column as the reference's.
    """
    gold = tags_of(reference, column)
    shared = (column or tag_column(reference) or "").lower()
    comparable = CLASS not in predicted.columns and shared in predicted.columns
    classes = tags_of(predicted, shared if comparable and has_tags(predicted.columns[shared]) else "")
    if top_level:
        gold, classes = top_level_tags(gold), top_level_tags(classes)
    in_reference, in_predicted = same_words(reference, predicted)
    return compare_tags(gold.take(in_reference), classes.take(in_predicted))


def compare_tags(gold: Labels, classes: Labels) -> TagScores:
    """Score two columns of equal length, leaving out the rows with no gold tag."""
    keep = tagged(gold)
    words = int(keep.sum())
    if not words:
        return TagScores(np.nan, np.nan, np.nan, np.nan, 0)
    pairs, counts = np.unique(gold.codes[keep].astype(np.int64) << 32 | classes.codes[keep], return_counts=True)
    tag_of, class_of = pairs >> 32, pairs & 0xFFFFFFFF
    commonest = np.zeros(len(classes.values), np.int64)
    np.maximum.at(commonest, class_of, counts)
    of_tags, of_classes = _entropy(np.bincount(tag_of, counts)), _entropy(np.bincount(class_of, counts))
    information = max(of_tags + of_classes - _entropy(counts), 0.0)
    equal = [gold.values[tag] == classes.values[label] for tag, label in zip(tag_of, class_of, strict=True)]
    shares_labels = not set(filter(None, gold.values)).isdisjoint(classes.values)
    return TagScores(
        many_to_one=float(commonest.sum() / words),
        homogeneity=information / of_tags if of_tags else 1.0,
        completeness=information / of_classes if of_classes else 1.0,
        accuracy=float(counts[equal].sum() / words) if shares_labels else np.nan,
        words=words,
    )


def _entropy(counts: Array) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())
