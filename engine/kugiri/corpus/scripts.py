"""Which writing system each character belongs to."""

import unicodedata

import numpy as np
import regex

from kugiri.arrays import Ints
from kugiri.corpus.corpus import matching
from kugiri.labels import Labels


def script_pattern(name: str) -> str | None:
    """Return the character class of a Unicode script, with the signs it shares (ー is Katakana), if there is one."""
    if not regex.fullmatch(r"[A-Za-z_ ]+", name):
        return None
    pattern = rf"\p{{Script_Extensions={name}}}"
    try:
        regex.compile(pattern)
    except regex.error:
        return None
    return pattern


def letter_scripts(alphabet: Ints) -> Labels:
    """Return the script of each code point. It is empty for all but the letters and marks of a single script."""
    names, codes = [""], np.zeros(len(alphabet), np.int32)
    unnamed = matching(alphabet, r"[[\p{L}\p{M}\p{Nl}]--[\p{Script=Common}\p{Script=Inherited}]]")
    for symbol in np.flatnonzero(unnamed):
        if not codes[symbol] and (name := _script_name(chr(alphabet[symbol]))):
            codes[unnamed & matching(alphabet, rf"\p{{Script={name}}}")] = len(names)
            names.append(name)
    return Labels(names, codes)


def _script_name(letter: str) -> str:
    # `regex` can test a script but not name it; a letter's Unicode name begins with its script's.
    words = unicodedata.name(letter, "").title().split()
    for name in ["Han", "Canadian Aboriginal", *(" ".join(words[:count]) for count in (1, 2, 3))]:
        if script_pattern(name) and regex.match(rf"\p{{Script={name}}}", letter):
            return name
    return ""
