"""Addresses, names, tags and dates, which stay whole although they hold punctuation."""

import numpy as np
import regex

from kugiri.arrays import Ints, Mask, Symbols
from kugiri.corpus.corpus import decode, matching

_TOKEN = regex.compile(
    r"""
      (?i: https?:// | ftp:// | (?<![a-z0-9]) www\. ) [!#-;=?-~]* [A-Za-z0-9/=_\#%&~+-]
    | (?<![A-Za-z0-9._%+-]) [A-Za-z0-9._%+-]{1,64} @ [A-Za-z0-9-]+ (?: \. [A-Za-z0-9-]+ )+
    | (?<![A-Za-z0-9_@]) @ [A-Za-z0-9_]+
    | (?<![A-Za-z0-9_&]) \# (?! \d+ \b ) (?: [A-Za-z0-9_]++ (?! \p{Latin} ) (?! \w{1,30} (?! [^\s\#] ) ) | \w{1,40} \b )
    | (?<![0-9/-]) (?: [0-9]{1,4} / [0-9]{1,2} (?: / [0-9]{1,4} )? | [0-9]{4} - [0-9]{2} - [0-9]{2} ) (?![0-9/])
    | (?<![0-9:]) [0-9]{1,2} (?: : [0-9]{2} ){1,2} (?![0-9])
    """,
    regex.VERBOSE,
)


def token_signs(alphabet: Ints) -> Mask:
    """Return which symbols may be the sign of a web token; every such token holds one."""
    return matching(alphabet, r"[/@#:.\-]")


def web_tokens(text: Symbols, alphabet: Ints, signs: Mask) -> Ints:
    """Return a row of `start, end` for each token in a piece of a search copy."""
    if not signs[text].any():
        return np.empty((0, 2), np.int32)
    found = [token.span() for token in _TOKEN.finditer(decode(alphabet[text]), concurrent=True)]
    return np.array(found, np.int32).reshape(-1, 2)
