"""Units: the pieces of text that no word boundary can fall inside.

A unit is a grapheme, a number, a run of katakana, or a cluster that spelling holds together. White space,
punctuation, web tokens, listed words and the words of spaced scripts are EDGE units, which cut the text into clauses.
"""

import itertools
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from kugiri.arrays import Array, Ints, Symbols
from kugiri.corpus.search_copy import SearchCopy
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.segmentation.characters import (
    CLOSES_RUN,
    DIGIT,
    EDGE,
    ENDS_NUMBER,
    FLAG_HALF,
    INSIDE_NUMBER,
    INSIDE_WORD,
    JOINER,
    KIND_COUNT,
    LEADS,
    MARK,
    PICTOGRAPH,
    REPEATS,
    RUNS,
    SIGN,
    SILENCES,
    SPACE,
    SPACED,
    TRAILS,
    Characters,
    Rules,
    describe,
)
from kugiri.segmentation.listed import WordTrie, listed_trie, longest_listed
from kugiri.segmentation.web_tokens import token_symbols, web_tokens
from kugiri.structures.span_table import mix
from kugiri.threads import in_parallel

EDGE_KEY, NUMBER_KEY = -1, -2

_BLOCK = 1 << 17
_Result = TypeVar("_Result")


class Units(NamedTuple):
    """Units in text order, beginning and ending with an EDGE. White space is an EDGE of no length."""

    starts: Ints
    ends: Ints
    keys: Ints
    """The same in any corpus: a lone character's code point, or else a negative hash of the code points."""
    kinds: Array


def over_units(copy: SearchCopy, rules: Rules, work: Callable[[Units], _Result], monitor: Monitor) -> list[_Result]:
    """Return `work(units)` for each block of the text, computed in parallel. No clause spans two blocks."""
    characters, token_parts = describe(copy.alphabet, rules), token_symbols(copy.alphabet)
    token_parts.signs[:] &= not rules.transcribed
    listed = listed_trie(rules.listed) if rules.listed else None

    def find(block: tuple[int, int]) -> _Result:
        text = copy.symbols[slice(*block)]
        starts, ends, keys = np.empty((3, len(text) + 1), np.int32)
        units = Units(starts, ends, keys, np.empty(len(keys), np.uint8))
        count = _find_units(text, block[0], characters, web_tokens(text, copy.alphabet, token_parts), units)
        if listed is not None:
            count = _join_listed(copy.symbols, copy.alphabet, listed, units, count)
        return work(Units(*(column[:count] for column in units)))

    cuts = [0]
    while cuts[-1] < len(copy.symbols):
        cuts.append(_after_space(copy.symbols, characters.kinds, min(cuts[-1] + _BLOCK, len(copy.symbols)) - 1))
    return in_parallel(find, list(itertools.pairwise(cuts)), monitor)


@kernel
def _after_space(text: Symbols, kinds: Array, position: int) -> int:
    while kinds[text[position]] != SPACE:  # A document's end is white space.
        position += 1
    return position + 1


@kernel
def _find_units(text: Symbols, origin: int, characters: Characters, tokens: Ints, units: Units) -> int:
    """Fill `units` from a block that ends in white space, and return how many there are."""
    units.starts[0], units.ends[0], units.keys[0], units.kinds[0] = origin, origin, EDGE_KEY, EDGE
    count, start, token = 1, 0, 0
    while start < len(text):
        kind = wide(characters.kinds[unsigned(text[unsigned(start)])])
        limit = tokens[token, 0] if token < len(tokens) else len(text) - 1
        if kind == SPACE:
            end = start
        elif start >= limit:
            end, kind = _grapheme_end(text, characters, tokens[token, 1] - 1), SIGN
            token += 1
        else:
            end, kind = _unit_end(text, characters, start, limit, kind)

        key = characters.code_points[unsigned(text[unsigned(start)])]
        if kind >= KIND_COUNT:
            key, kind = EDGE_KEY, EDGE
        elif kind == DIGIT:
            key = NUMBER_KEY
        elif end > start + 1:
            state = 0
            for position in range(start, end):
                state = mix(state, characters.code_points[unsigned(text[unsigned(position)])])
            key = min(state >> 32 | -(2**31), NUMBER_KEY - 1)
        slot = unsigned(count)
        units.starts[slot], units.ends[slot] = origin + start, origin + end
        units.keys[slot], units.kinds[slot] = key, kind
        count += end > start or units.kinds[unsigned(count - 1)] != EDGE
        start = max(end, start + 1)
    return count


@kernel
def _join_listed(text: Symbols, alphabet: Ints, listed: WordTrie, units: Units, count: int) -> int:
    """Make an EDGE of each listed word that begins and ends with a unit, from the left. Return the new count."""
    kept, first = 0, 0
    while first < count:
        last = longest_listed(listed, text, alphabet, units.starts[first], units.ends[first:count]) + first
        found = last >= first
        units.keys[kept], units.kinds[kept] = (EDGE_KEY, EDGE) if found else (units.keys[first], units.kinds[first])
        units.starts[kept], units.ends[kept] = units.starts[first], units.ends[max(first, last)]
        kept, first = kept + 1, max(first, last) + 1
    return kept


@inline
def _grapheme_end(text: Symbols, characters: Characters, start: int) -> int:
    """Return the end of the grapheme, emoji sequence or flag that begins at `start`."""
    habits, end = characters.habits, start + 1
    if habits[unsigned(text[unsigned(start)])] & habits[unsigned(text[unsigned(end)])] & FLAG_HALF:
        end += 1
    while True:
        habit = habits[unsigned(text[unsigned(end)])]
        if not (habit & MARK or (habit & PICTOGRAPH and habits[unsigned(text[unsigned(end - 1)])] & JOINER)):
            return end
        end += 1


@inline
def _unit_end(text: Symbols, characters: Characters, start: int, limit: int, kind: int) -> tuple[int, int]:
    """Return the end of the unit that begins at `start`, and its kind: a number may turn out to begin a word."""
    kinds, habits = characters.kinds, characters.habits
    last, end = start, _grapheme_end(text, characters, start)
    while end < limit:
        symbol, following = unsigned(text[unsigned(end)]), unsigned(text[unsigned(end + 1)])
        next_kind, habit, last_kind = kinds[symbol], habits[symbol], kinds[unsigned(text[unsigned(last)])]
        in_number = last_kind == DIGIT and kinds[following] == DIGIT and habit & INSIDE_NUMBER != 0
        if kind == SIGN:
            joins = habit & REPEATS != 0 and text[unsigned(end)] == text[unsigned(start)]
        elif kind == SPACED:
            in_word = last_kind == SPACED and kinds[following] == SPACED and habit & INSIDE_WORD != 0
            joins = next_kind == SPACED or next_kind == DIGIT or in_word or in_number
        elif kind == DIGIT:
            joins = in_number or next_kind == DIGIT or next_kind == SPACED or habit & ENDS_NUMBER != 0
            joins = joins and not habits[unsigned(text[unsigned(last)])] & ENDS_NUMBER
            kind = SPACED if joins and next_kind == SPACED else kind
        elif next_kind >= KIND_COUNT or next_kind == DIGIT:
            joins = False
        else:
            before = 0
            for position in range(last, end):
                before |= habits[unsigned(text[unsigned(position)])]
            joins = (
                (before & LEADS) | (habit & TRAILS) != 0
                or (habit & RUNS != 0 and next_kind == kind and not before & CLOSES_RUN)
                or _is_silenced(text, habits, end)
            )
        if not joins:
            break
        last, end = end, _grapheme_end(text, characters, end)
    return end, kind


@inline
def _is_silenced(text: Symbols, habits: Ints, letter: int) -> bool:
    marks = 0
    while habits[unsigned(text[unsigned(letter + 1)])] & MARK:
        letter += 1
        marks |= habits[unsigned(text[unsigned(letter)])]
    return marks & SILENCES != 0
