"""Cuts text to be translated as the training pairs were cut."""

from collections.abc import Collection, Iterator

import numpy as np
import regex

from kugiri.arrays import ranges
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.search_copy import folded
from kugiri.monitor import Monitor
from kugiri.parallel.pairs import Side, spaced_words
from kugiri.translation.rules import firsts_of

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Line_Break=Complex_Context}\p{Tibetan}"
_RUNS = regex.compile(rf"(?P<unspaced>[{_UNSPACED}]+)|[^{_UNSPACED}]+")
_EDGE = r"[\p{Terminal_Punctuation}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\"'¡¿…]"
_OPENING, _CLOSING = regex.compile(f"{_EDGE}*"), regex.compile(f"(?r){_EDGE}*")
_SIGN, _LETTER = regex.compile(r"\p{P}"), regex.compile(r"\p{L}")
_LONGEST_WORD = 20


def cut_words(corpus: Corpus, known: Collection[str], monitor: Monitor) -> Layer:
    """Return the words between the spaces, a sentence a line. Only one that is not `known` is cut further."""
    words = spaced_words(corpus)
    spelt, lengths, counts = Side(corpus, words).spelt, list[int](), []
    for token in spelt.values:
        monitor.check()
        key = folded(token, fold_case=True)
        parts = [token] if key in known else list(_pieces(key if len(key) == len(token) else token, known))
        lengths += map(len, parts)
        counts.append(len(parts))
    firsts, ends = firsts_of(np.array(counts)), firsts_of(np.array(lengths))
    pieces, own = ranges(firsts[spelt.codes], firsts[spelt.codes + 1]), np.diff(firsts)[spelt.codes]
    origins = (words.starts - ends[firsts[spelt.codes]]).repeat(own)
    return Layer(origins + ends[pieces], origins + ends[pieces + 1], firsts_of(own)[words.sentences])


def _pieces(token: str, known: Collection[str]) -> Iterator[str]:
    for run in _RUNS.finditer(token):
        yield from filter(None, (_longest_matches if run["unspaced"] else _without_signs)(run[0], known))


def _longest_matches(text: str, known: Collection[str]) -> Iterator[str]:
    """What lies between known words stays whole."""
    start = place = 0
    while place < len(text):
        ends = range(min(place + _LONGEST_WORD, len(text)), place, -1)
        if end := next((end for end in ends if text[place:end] in known), 0):
            yield from (text[start:place], text[place:end])
            start = end
        place = end or place + 1
    yield text[start:]


def _without_signs(text: str, known: Collection[str]) -> list[str]:
    """Part the punctuation at either end, but for what belongs to a known word such as mr., and then any clitic."""
    start, stop = (len(edge.findall(text)[0]) for edge in (_OPENING, _CLOSING))
    if start == len(text):
        return [text] if text in known or len(set(text)) == 1 else list(text)
    stop = len(text) - stop
    stop += text[start : stop + 1] in known
    return [*text[:start], *_without_clitic(text[start:stop], known), *text[stop:]]


def _without_clitic(word: str, known: Collection[str]) -> list[str]:
    def is_clitic(part: str, rest: str, joint: str) -> bool:
        mixed = part in known and _SIGN.search(part) and _LETTER.search(part)
        return bool(mixed and (rest in known or _SIGN.match(joint)))

    if word not in known and len(word) <= 2 * _LONGEST_WORD:
        for cut in range(1, len(word)):
            first, last = word[:cut], word[cut:]
            if is_clitic(last, first, last[0]) or is_clitic(first, last, first[-1]):
                return [first, last]
    return [word]
