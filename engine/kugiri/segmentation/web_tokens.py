"""Addresses, names, tags and dates, which stay whole although they hold punctuation."""

from typing import NamedTuple

import numpy as np
import regex

from kugiri.arrays import Ints, Mask, Symbols
from kugiri.corpus.corpus import decode, matching
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel

_PATTERNS = {
    "address": r"(?i:https?://|ftp://|(?<![a-z0-9])www\.)[!#-;=?-~]*[A-Za-z0-9/=_#%&~+-]",
    "e-mail": r"(?<![A-Za-z0-9._%+-])[A-Za-z0-9._%+-]{1,64}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+",
    "name": r"(?<![A-Za-z0-9_@])@[A-Za-z0-9_]+",
    # A tag runs to the next space. Inside unspaced text, one in ASCII ends where the ASCII does.
    "tag": r"(?<![A-Za-z0-9_&])#(?!\d+\b)(?:\w{1,40}(?![^\s#])|[A-Za-z0-9_]++(?!\p{Latin})|\w{1,40}\b)",
    "date": r"(?<![0-9/-])(?:[0-9]{1,4}/[0-9]{1,2}(?:/[0-9]{1,4})?|[0-9]{4}-[0-9]{2}-[0-9]{2})(?![0-9/])",
    "time": r"(?<![0-9:])[0-9]{1,2}(?::[0-9]{2}){1,2}(?![0-9])",
}
_TOKEN = regex.compile("|".join(_PATTERNS.values()))


class TokenSymbols(NamedTuple):
    """One entry for each symbol of an alphabet."""

    signs: Mask
    """Every web token holds one of these."""
    stops: Mask
    """And none of these."""


def token_symbols(alphabet: Ints) -> TokenSymbols:
    return TokenSymbols(matching(alphabet, r"[/@#:.\-]"), matching(alphabet, r"[^\w!-~]"))


def web_tokens(text: Symbols, alphabet: Ints, symbols: TokenSymbols) -> Ints:
    """Return a row of `start, end` for each token in a piece of a search copy that ends in white space."""
    places = np.empty(len(text), np.int32)
    places = places[: _candidates(text, alphabet, symbols, places)]
    found = [token.span() for token in _TOKEN.finditer(decode(alphabet[text[places]]), concurrent=True)]
    return places[np.array(found, np.intp).reshape(-1, 2)]


@kernel
def _candidates(text: Symbols, alphabet: Ints, symbols: TokenSymbols, places: Ints) -> int:
    """Note the positions of the runs that may hold a token, each with its stop. Patterns are too slow for all text."""
    count, start, wanted = 0, 0, False
    for position in range(len(text)):
        symbol = unsigned(text[position])
        if symbols.signs[symbol] and not symbols.stops[text[position + 1]]:
            # Dots and hyphens are common in prose, and a token has them after a digit or a w.
            before = alphabet[text[position - 1]]
            rare = alphabet[symbol] != ord(".") and alphabet[symbol] != ord("-")
            wanted = wanted or rare or ord("0") <= before <= ord("9") or before | 32 == ord("w")
        elif symbols.stops[symbol]:
            for place in range(start if wanted else position + 1, position + 1):
                places[count] = place
                count += 1
            start, wanted = position + 1, False
    return count
