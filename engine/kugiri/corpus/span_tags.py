"""Spans as a tag on each word, and back. Tags are read as conlleval reads them, whatever their scheme."""

import numpy as np

from kugiri.arrays import Ints, Mask, distinct, ranges
from kugiri.corpus.layer import Layer
from kugiri.corpus.spans import Spans
from kugiri.labels import Labels

OUTSIDE = "O"
UNNAMED = "span"
"""The label of the bare tags `B` and `I`."""

_PREFIXES = {"io": "IIII", "iob1": "IIII", "iob2": "IBIB", "biluo": "IBLU", "iobes": "IBES"}
"""For a word inside a span, the first, the last, and the only one."""
SCHEMES = tuple(_PREFIXES)
_OPENING, _CLOSING, _ALL = "BUS", "LEUS", "BIMLEUS"


def parted(tag: str) -> tuple[str, str]:
    """Return a tag's prefix and label. A bare label continues a span, and outside one both are empty."""
    if tag in (OUTSIDE, "o", "", "_", "-"):
        return "", ""
    if tag[0].upper() in _ALL and tag[1:2] in ("", "-", "_"):
        return tag[0].upper(), tag[2:] or UNNAMED
    return "I", tag


def spans_of_tags(words: Layer, tags: Labels) -> Spans:
    """Return the spans that tags in IO, IOB1, IOB2, BILUO or IOBES mark. None crosses a sentence."""
    names, inside, opens, _ = _read(words, tags)
    closes = inside & np.append(opens[1:] | ~inside[1:], True)[: len(words)]
    firsts, lasts = np.flatnonzero(opens), np.flatnonzero(closes)
    keep = words.ends[lasts] > words.starts[firsts]
    firsts, lasts = firsts[keep], lasts[keep]
    return Spans.of(words.starts[firsts], words.ends[lasts], names.take(tags.codes[firsts]))


def scheme_of(words: Layer, tags: Labels) -> str:
    """Return the scheme that tags are written in."""
    _, _, opens, prefixes = _read(words, tags)
    used = {prefixes[code] for code in distinct(tags.codes).tolist()}
    if used & set(_CLOSING):
        return "biluo" if used & set("LU") else "iobes"
    begun = np.array([prefix == "B" for prefix in prefixes], bool)[tags.codes[opens]]
    return "iob2" if 2 * begun.sum() >= len(begun) else "iob1"


def tags_of_spans(words: Layer, spans: Spans, scheme: str = "iob2") -> Labels:
    """Return a tag for each word. A span takes every word that it touches, and is cut where a sentence ends.

    Tags cannot nest, so of spans that share a word only the first, the outer, is written. Nor is one with no label.
    """
    firsts, stops, kept = flattened(words, spans)
    owner = np.zeros(len(words) + 1, np.int32)
    owner[firsts] = 1
    tokens = ranges(firsts, stops)
    kinds = spans.labels.codes[kept][np.cumsum(owner, dtype=np.int32)[tokens] - 1].astype(np.int64)
    edges = np.zeros(len(words) + 1, bool)
    edges[firsts] = edges[stops] = edges[words.sentences] = True
    places = edges[tokens] + 2 * edges[tokens + 1]
    prefixes = _PREFIXES[scheme]
    if scheme == "iob1":  # B only parts two spans of one label
        follows = np.append(False, (np.diff(tokens) == 1) & (np.diff(kinds) == 0))[: len(tokens)]
        begins_sentence = np.zeros(len(words) + 1, bool)
        begins_sentence[words.sentences] = True
        prefixes, places = "IBIB", edges[tokens] & follows & ~begins_sentence[tokens]
    codes = np.zeros(len(words), np.int32)
    codes[tokens] = 1 + 4 * kinds + places
    every = [OUTSIDE, *(f"{prefix}-{label}" for label in spans.labels.values for prefix in prefixes)]
    used = np.bincount(codes, minlength=len(every)) > 0
    return Labels.of(tag if used[code] else OUTSIDE for code, tag in enumerate(every)).take(codes)


def flattened(words: Layer, spans: Spans) -> tuple[Ints, Ints, Ints]:
    """Return the first word, the word after the last, and the number of each span that tags can hold."""
    firsts = np.searchsorted(words.ends, spans.starts, "right").astype(np.int32)
    stops = np.searchsorted(words.starts, spans.ends).astype(np.int32)
    named = np.array(list(map(bool, spans.labels.values)), bool)[spans.labels.codes]
    kept = np.flatnonzero(named & (stops > firsts)).astype(np.int32)
    reach = np.append(0, np.maximum.accumulate(stops[kept]))[: len(kept)]
    kept = kept[firsts[kept] >= reach]
    return firsts[kept], stops[kept], kept


def _read(words: Layer, tags: Labels) -> tuple[Labels, Mask, Mask, list[str]]:
    """Return each distinct tag's label, which words are in a span, which begin one, and each distinct tag's prefix."""
    parts = list(map(parted, tags.values))
    prefixes = [prefix for prefix, _ in parts]
    labels = list(dict.fromkeys(label for _, label in parts if label))
    names = Labels(labels, np.array([labels.index(label) if label else -1 for _, label in parts], np.int32))
    kinds = names.codes[tags.codes]
    opens = np.array([bool(prefix) and prefix in _OPENING for prefix in prefixes], bool)[tags.codes]
    closed = np.array([bool(prefix) and prefix in _CLOSING for prefix in prefixes], bool)[tags.codes]
    opens[1:] |= closed[:-1] | (kinds[1:] != kinds[:-1])
    opens[words.sentences[:-1]] = True
    return names, kinds >= 0, opens & (kinds >= 0), prefixes
