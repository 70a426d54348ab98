"""Turns a metadata column into a variable: spellings are unified, then values binned, nested, merged and ordered."""

import functools
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.corpus.bins import PERIODS, numbers_of, periods_of, ranges_of
from kugiri.corpus.ordering import NO_VALUE, value_ranks
from kugiri.corpus.variables import MISSING, Variable
from kugiri.labels import Labels

SORTS = ("value", "appearance", "size")
HEADING = re.compile(r"heading([1-9])")
"""The columns that the headings of running text become."""

_USUAL_WIDTHS = {
    code: int(parts[1], 16)
    for code in [0x3000, *range(0xFF00, 0xFFF0)]
    if len(parts := unicodedata.decomposition(chr(code)).split()) == 2
}
_TWO_LETTERS = re.compile("[a-z]{2}")
_WHOLE_WITH_ZEROS = re.compile(r"(-?[0-9]+)\.00?")
"""Three zeros may be thousands."""
_YEAR_FIRST = re.compile(r"([0-9]{4})[-/.年]([0-9]{1,2})[-/.月]([0-9]{1,2})日?(?:[ t]00?:00(?::00)?)?")


@dataclass(frozen=True, kw_only=True)
class Recoding:
    """What the user has said about a variable. It names values, so it holds when documents are added."""

    column: str
    exact: bool = False
    """Whether values that differ only in case, width, surrounding space or a number's or date's form stay apart."""
    missing: Mapping[str, bool] = field(default_factory=dict)
    """What has been said of some values or bins, against the default."""
    bins: str = ""
    """One of `PERIODS`, "numbers" or "whole numbers"."""
    edges: Sequence[float] = ()
    date_order: str = ""
    within: str = ""
    """A variable whose value is put before this one's, as a part's is before a chapter's."""
    merged: Mapping[str, str] = field(default_factory=dict)
    """The group of each value that has been merged or renamed."""
    sort: str = "value"
    order: Sequence[str] = ()
    """Groups that come first, ahead of those that `sort` places."""

    def key(self, value: str) -> str:
        """Return what the values that count as one have in common."""
        if self.exact:
            return value if value.strip() else ""
        usual = value if value.isascii() else unicodedata.normalize("NFC", value.translate(_USUAL_WIDTHS))
        key = usual.strip().casefold()
        if whole := _WHOLE_WITH_ZEROS.fullmatch(key):
            return whole[1]
        if date := _YEAR_FIRST.fullmatch(key):
            return "{}-{:0>2}-{:0>2}".format(*date.groups())
        return key


@dataclass(frozen=True, eq=False)
class Values:
    """A column at some step of its recoding."""

    labels: Labels
    missing: Mask
    ranks: Callable[[], Array]
    """Sorts the values. Only those who need the order pay for it."""

    @functools.cached_property
    def sizes(self) -> Array:
        return np.bincount(self.labels.codes, minlength=len(self.missing))

    def renamed(self, names: Sequence[str]) -> Self:
        """Return the values under new names. Those that share one take the first place, and are missing if all are."""
        groups = Labels.of(names)

        def ranks() -> Array:
            least = np.full(len(groups.values), np.iinfo(np.int64).max)
            np.minimum.at(least, groups.codes, self.ranks())
            return least

        missing = np.bincount(groups.codes, ~self.missing, len(groups.values)) == 0
        return type(self)(groups.take(self.labels.codes), missing, ranks)

    def marked(self, recoding: Recoding) -> Self:
        said = {recoding.key(value): missing for value, missing in recoding.missing.items() if value}
        if not said:
            return self
        marks = map(said.get, map(recoding.key, self.labels.values), self.missing.tolist())
        return replace(self, missing=np.fromiter(marks, bool, len(self.missing)))


@dataclass(frozen=True, eq=False)
class Recoded:
    name: str
    recoding: Recoding
    spelt: Values
    """The column, with each value in its commonest spelling."""
    unmerged: Values
    """After binning and nesting."""
    groups: Values
    members: Mapping[str, Sequence[str]]
    """The values in each group that was made by merging or renaming."""
    unbinned: Sequence[str]
    """The values that are no number or date, and stay as they are."""

    @classmethod
    def of(cls, name: str, column: Labels, recoding: Recoding, outer: "Recoded | None" = None) -> Self:
        if outer:  # What was said of the values holds within each of the outer groups.
            inner = cls.of(name, column, recoding)
            values, spelt, unbinned = _nested(inner, outer), inner.spelt, inner.unbinned
        else:
            spelt = _unified(column, recoding).marked(recoding)
            values, unbinned = _binned(spelt, recoding) if recoding.bins else (spelt, [])
        unmerged = groups = values if values is spelt else values.marked(recoding)
        if members := _members(unmerged.labels.values, recoding):
            group_of = {value: group for group, merged in members.items() for value in merged}
            groups = unmerged.renamed([group_of.get(value, value) for value in unmerged.labels.values])
        return cls(name, recoding, spelt, unmerged, groups, members, unbinned)

    @functools.cached_property
    def order(self) -> Ints:
        """The groups' numbers in the order shown, with the missing ones last."""
        groups, recoding = self.groups, self.recoding
        keys = [groups.ranks() if recoding.sort != "appearance" else np.arange(len(groups.missing))]
        if recoding.sort == "size":
            keys.append(-groups.sizes)
        if given := {recoding.key(value): place for place, value in enumerate(recoding.order)}:
            keys.append(
                np.array([given.get(recoding.key(value), len(recoding.order)) for value in groups.labels.values])
            )
        return np.lexsort([*keys, groups.missing]).astype(np.int32)

    @functools.cached_property
    def variable(self) -> Variable:
        labels, present = self.groups.labels, self.order[: np.count_nonzero(~self.groups.missing)]
        places = np.full(len(labels.values), MISSING, np.int32)
        places[present] = np.arange(len(present))
        return Variable(self.name, [labels.values[group] for group in present.tolist()], places[labels.codes])


def _unified(column: Labels, recoding: Recoding) -> Values:
    sizes = np.bincount(column.codes, minlength=len(column.values))
    used = np.flatnonzero(sizes)
    spellings = [column.values[code] for code in used.tolist()]
    keys = Labels.of(map(recoding.key, spellings))
    commonest = np.empty(len(keys.values), np.int64)
    rarest_first = np.argsort(-sizes[used], kind="stable")[::-1]
    commonest[keys.codes[rarest_first]] = rarest_first
    names = [spellings[each] if recoding.exact else spellings[each].strip() for each in commonest.tolist()]
    names = [name if key else "" for name, key in zip(names, keys.values, strict=True)]
    codes = np.zeros(len(sizes), np.int32)
    codes[used] = keys.codes
    missing = _missing_by_default(names, [key.strip().casefold() for key in keys.values])
    return Values(Labels(names, codes[column.codes]), missing, functools.cache(lambda: value_ranks(names)))


def _missing_by_default(names: Sequence[str], keys: Sequence[str]) -> Mask:
    """NA is a real value among other two-letter codes, and so are Na and Nan, which no program writes."""
    missing = np.fromiter(map(NO_VALUE.__contains__, keys), bool, len(keys))
    for value in np.flatnonzero(missing).tolist():
        among_codes = keys[value] == "na" and _are_codes([key for key in keys if key not in NO_VALUE])
        missing[value] = not (among_codes or names[value] in ("Na", "Nan"))
    return missing


def _are_codes(keys: Sequence[str]) -> bool:
    return 2 * sum(bool(_TWO_LETTERS.fullmatch(key)) for key in keys) > max(len(keys), 2)


def _binned(values: Values, recoding: Recoding) -> tuple[Values, list[str]]:
    names, present = list(values.labels.values), np.flatnonzero(~values.missing).tolist()
    texts = [names[value] for value in present]
    if recoding.bins in PERIODS:
        bins = periods_of(texts, recoding.bins, recoding.date_order, recoding.column)
    else:
        bins = ranges_of(numbers_of(texts), recoding.edges, whole=recoding.bins == "whole numbers")
    ranks = np.arange(len(names)) + 2**31  # what is in no bin comes after the bins
    for value, found in zip(present, bins, strict=True):
        if found:
            ranks[value], names[value] = found
    unbinned = [text for text, found in zip(texts, bins, strict=True) if not found]
    return replace(values, ranks=lambda: ranks).renamed(names), unbinned


def _nested(nested: Recoded, outer: Recoded) -> Values:
    """A document that lacks either value is missing, but a heading needs no other above it."""
    inner, around, headings = nested.groups, outer.groups, bool(HEADING.fullmatch(nested.recoding.column))
    pairs, firsts, codes = np.unique(
        around.labels.codes.astype(np.int64) << 32 | inner.labels.codes, return_index=True, return_inverse=True
    )
    as_met = np.argsort(firsts)
    outers, inners = pairs[as_met] >> 32, pairs[as_met] & 0xFFFFFFFF
    paths = zip(
        Labels(around.labels.values, outers).strings(), Labels(inner.labels.values, inners).strings(), strict=True
    )
    names = [f"{first} / {last}" if first and last else last * (headings or bool(first)) for first, last in paths]
    missing = inner.missing[inners] | (around.missing[outers] & (not headings))

    def ranks() -> Array:
        return np.argsort(np.lexsort([np.argsort(nested.order)[inners], np.argsort(outer.order)[outers]]))

    return Values(Labels(names, np.argsort(as_met).astype(np.int32)[codes]), missing, ranks).renamed(names)


def _members(values: Sequence[str], recoding: Recoding) -> dict[str, list[str]]:
    """A value that is spelt like a group joins it."""
    names = {recoding.key(group): group for group in recoding.merged.values()}
    groups = names | {recoding.key(value): names[recoding.key(group)] for value, group in recoding.merged.items()}
    members: dict[str, list[str]] = {}
    for value in filter(None, values) if groups else ():
        if group := groups.get(recoding.key(value)):
            members.setdefault(group, []).append(value)
    return members
