"""The strings that decide for each class, as an analyst would write them down.

A hashed feature has no string, and a character n-gram is seldom a word. So each strong feature is looked up in the
training documents, grown to whole words and to whatever nearly always stands beside it, and joined with the others
that grow into the same string.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from kugiri.arrays import Array, Floats, Ints, Mask, ranges
from kugiri.classification.families import Text
from kugiri.classification.features import Features, Occurrences
from kugiri.classification.units import SPACED_LETTER
from kugiri.corpus.corpus import decode
from kugiri.corpus.search_copy import SearchCopy
from kugiri.corpus.variables import MISSING
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel

_FEATURES_IN_ALL, _LEAST_FEATURES = 4000, 150
"""How many of the strongest features are read, and at least how many for each class."""
_EXAMPLES, _REACH = 16, 30
_AGREEMENT, _LEAST_EXAMPLES = 0.8, 3
_NEARLY = 0.6

_LETTERS = regex.compile(f"{SPACED_LETTER}*", regex.V1)
_PIECE = regex.compile(rf" ?{SPACED_LETTER}+|[\p{{L}}\p{{M}}\p{{N}}]", regex.V1)
_LEADING_MARKS = regex.compile(r"^\p{M}*")
_BACK_TO_BASE = regex.compile(r"\p{M}*[\p{L}\p{N}]")
_CORE = regex.compile(r"[\p{L}\p{N}].*(?<=[\p{L}\p{M}\p{N}])", regex.V1 | regex.DOTALL)


class Reason(NamedTuple):
    string: str
    """Folded like the search copy."""
    weight: float
    """How far its strongest features move the training documents' scores. It ranks the reasons of one classifier."""


class _Example(NamedTuple):
    before: str
    """Backwards."""
    string: str
    after: str


class _Places(NamedTuple):
    """The first occurrence of a feature in each training document that holds it."""

    starts: Array
    ends: Array
    signs: Array
    documents: Array


def find_reasons(features: Features, weights: Floats, text: Text, labels: Ints, monitor: Monitor) -> list[list[Reason]]:
    """Return each class's reasons, strongest first, in one pass over the text. Only training documents have labels."""
    mean, most = weights.mean(axis=1), max(_FEATURES_IN_ALL // weights.shape[1], _LEAST_FEATURES)
    strongest = [_strongest((own - mean) * features.scales, most) for own in weights.T]
    columns, trained = [column for own in strongest for column in own], labels != MISSING
    found, total = _look_for(features, columns, text, trained, monitor.part(0, 0.7)), np.count_nonzero(trained)
    reasons = []
    for label, own in enumerate(strongest):
        monitor.progress(0.7 + 0.3 * label / len(strongest))
        pulls = []
        for column in filter(found.__contains__, own):
            places = found[column]
            favouring = places.signs * own[column] > 0  # A bucket may hold features of either sign.
            if 2 * np.count_nonzero(favouring) > len(favouring):
                typical = favouring & (labels[places.documents] == label)
                examples = _examples(text.copy, places, np.flatnonzero(typical if typical.any() else favouring))
                pulls.append((examples, abs(own[column]) * (len(favouring) / int(total)) ** 0.5))
        reasons.append(_joined(pulls))
    return reasons


def _strongest(pulls: Floats, most: int) -> dict[int, float]:
    columns = np.argpartition(-abs(pulls), most)[:most] if len(pulls) > most else np.arange(len(pulls))
    columns = columns[pulls[columns] != 0]
    return dict(zip(columns.tolist(), pulls[columns].tolist(), strict=True))


def _look_for(
    features: Features, columns: Sequence[int], text: Text, trained: Mask, monitor: Monitor
) -> dict[int, _Places]:
    if not columns:
        return {}
    finders, wanted = [family.finder(text) for family in features.families], np.zeros(len(features.scales), bool)
    wanted[columns] = True

    def look(block: tuple[int, int]) -> Array:
        found = Occurrences(*map(np.concatenate, zip(*features.occurrences(finders, *block, wanted), strict=True)))
        documents = np.searchsorted(text.copy.starts, found.starts, "right") - 1
        once = np.unique(found.columns.astype(np.int64) << 32 | documents, return_index=True)[1]
        return np.stack([*found, documents], dtype=np.int32)[:, once[trained[documents[once]]]]

    table = np.hstack(in_parallel(look, [block for block in text.blocks() if trained[slice(*block)].any()], monitor))
    table = table[:, np.argsort(table[0], kind="stable")]
    parts = np.split(table, np.flatnonzero(np.diff(table[0])) + 1, axis=1)
    return {int(own[0, 0]): _Places(*own[1:]) for own in parts if own.size}


def _examples(copy: SearchCopy, places: _Places, among: Array) -> list[_Example]:
    """Return a few of some occurrences, evenly spread."""
    few = among[:: (len(among) - 1) // _EXAMPLES + 1]
    starts, ends, documents = places.starts[few], places.ends[few], places.documents[few]
    lefts = np.maximum(starts - _REACH, copy.starts[documents])
    rights = np.minimum(ends + _REACH, copy.starts[documents + 1] - 1)
    joined, shifts = decode(copy.alphabet[copy.symbols[ranges(lefts, rights)]]), np.cumsum(rights - lefts) - rights
    return [
        _Example(joined[left:start][::-1], joined[start:end], joined[end:right])
        for left, start, end, right in (np.stack([lefts, starts, ends, rights]) + shifts).T.tolist()
    ]


def _readable(examples: Sequence[_Example]) -> str:
    """Return the commonest whole words round a feature, with the neighbours that nearly all examples share."""
    examples = list(map(_to_whole_words, examples))
    string = Counter(example.string for example in examples).most_common(1)[0][0]
    if not _CORE.fullmatch(string):
        return string
    alike = [example for example in examples if example.string == string]
    before = _LEADING_MARKS.sub("", _shared([each.before for each in alike])[::-1])
    return before + string + _shared([each.after for each in alike])


def _to_whole_words(example: _Example) -> _Example:
    """Complete the words that a feature cuts, and leave out the spaces and punctuation at its ends."""
    before, string, after = _to_whole_letters(example)
    if not (core := _CORE.search(string)):
        return _Example("", " ".join(string.split()), "")
    before, string, after = string[: core.start()][::-1] + before, core[0], string[core.end() :] + after
    left = len(_letters(before)) if _letters(string[0]) else 0
    right = len(_letters(after)) if _letters(string[-1]) else 0
    return _Example(before[left:], " ".join((before[:left][::-1] + string + after[:right]).split()), after[right:])


def _to_whole_letters(example: _Example) -> _Example:
    """Keep a letter with its marks, such as Thai vowels and tones, which cannot be read alone."""
    before, string, after = example
    base = _BACK_TO_BASE.match(before) if _marks(string) else None
    left, right = base.end() if base else 0, _marks(after)
    return _Example(before[left:], before[:left][::-1] + string + after[:right], after[right:])


def _marks(string: str) -> int:
    return len(string) - len(_LEADING_MARKS.sub("", string))


def _letters(string: str) -> str:
    found = _LETTERS.match(string)
    return found[0] if found else ""


def _shared(contexts: Sequence[str]) -> str:
    """Return the words, or in unspaced scripts the letters, with which nearly all the contexts begin."""
    shared, needed = "", max(_AGREEMENT * len(contexts), _LEAST_EXAMPLES)
    while len(contexts) >= needed:
        pieces = [(found := _PIECE.match(context, len(shared))) and found[0] for context in contexts]
        piece = Counter(pieces).most_common(1)[0][0]
        contexts = [context for context, own in zip(contexts, pieces, strict=True) if own == piece]
        if not piece or len(contexts) < needed or len(shared + piece) >= _REACH:
            break
        shared += piece
    return shared


def _joined(pulls: Sequence[tuple[Sequence[_Example], float]]) -> list[Reason]:
    """Add up the weights of the features that read the same. A string joins a stronger one that is the same reason."""
    sums: dict[str, float] = {}
    passages: dict[str, list[str]] = {}
    for examples, pull in pulls:
        string = _readable(examples)
        sums[string] = sums.get(string, 0) + pull
        passages.setdefault(string, []).extend(before[::-1] + own + after for before, own, after in examples)
    kept: dict[str, float] = {}
    for string in sorted(filter(None, sums), key=sums.__getitem__, reverse=True):
        nested = (other for other in kept if string in other or other in string)
        same = next((other for other in nested if _is_same_reason(string, passages[string], other)), string)
        kept[same] = kept.get(same, 0) + sums[string]
    return sorted(map(Reason._make, kept.items()), key=lambda reason: -reason.weight)


def _is_same_reason(string: str, passages: Sequence[str], other: str) -> bool:
    """One holds the other. Return whether they are nearly as long, or the string is mostly met as part of the other."""
    if min(len(string), len(other)) >= _NEARLY * max(len(string), len(other)):
        return True
    return string in other and sum(other in passage for passage in passages) >= _NEARLY * len(passages)
