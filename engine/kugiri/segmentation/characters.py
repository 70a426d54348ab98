"""What Unicode says about where a word can end: the kind and the habits of each character.

These are facts of writing systems. None names a word, and all hold for every corpus.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.corpus.corpus import matching
from kugiri.corpus.layer import WHITE_SPACE
from kugiri.segmentation.spacing import ScriptSpacing, writing_systems

# Kinds of unit inside a clause. EDGE stands for whatever ends a clause.
EDGE, DIGIT, NUMERAL, HAN, HIRAGANA, KATAKANA, SYLLABLE, LETTER = range(8)
KIND_COUNT = 8
# Kinds of character that end one: each makes a word of its own, or none.
SPACE, SIGN, SPACED = range(8, 11)

# Habits, one bit each.
MARK = 1
"""Belongs to the grapheme before it."""
TRAILS = 2
"""Cannot begin a word."""
LEADS = 4
"""Cannot end a word, and neither can the marks after it."""
SILENCES = 8
"""A mark that makes its consonant silent or final, so that this cannot begin a word."""
RUNS = 16
"""Forms one unit with its neighbours of the same kind."""
CLOSES_RUN = 32
REPEATS = 64
"""A sign of which several in a row are one: dashes and dots."""
INSIDE_NUMBER = 128
INSIDE_WORD = 256
ENDS_NUMBER = 512
JOINER = 1024
"""Joins two pictographs into one emoji."""
PICTOGRAPH = 2048
FLAG_HALF = 4096

_KINDS = [
    (HAN, r"[\p{Han}々〆〇○]"),
    (NUMERAL, r"[〇○零一二三四五六七八九十百千万萬億亿]"),
    (HIRAGANA, r"\p{Hiragana}"),
    (KATAKANA, r"[[\p{Katakana}&&\p{L}]ー]"),
    (SYLLABLE, r"[[\p{Tibetan}&&[\p{L}\p{M}]]\u0f0b\u0f0c]"),
    (DIGIT, r"\d"),
]
_GRAPHEME_HABITS = [
    (MARK, r"[\p{M}\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}\p{GCB=V}\p{GCB=T}]"),
    (JOINER, r"\p{GCB=ZWJ}"),
    (PICTOGRAPH, r"\p{Extended_Pictographic}"),
    (FLAG_HALF, r"\p{Regional_Indicator}"),
]
_SPELLING_HABITS = [
    (TRAILS, r"[\p{InSC=Vowel_Dependent}\p{Line_Break=CJ}々ゝゞヽヾ--[\p{LOE}っッゕゖヵヶ]]"),
    # Thai and Lao write some vowels before their consonant, and two others need a final one.
    (LEADS, r"[\p{Logical_Order_Exception}\p{InSC=Invisible_Stacker}\p{InCB=Linker}\u0e31\u0eb1\u0e37]"),
    (SILENCES, r"[\p{InSC=Consonant_Killer}\u0e4c\u0ecc\u103a\u17cb]"),
    (CLOSES_RUN, r"[\u0f0b\u0f0c]"),
    (REPEATS, r"[.…‥―─\p{Pd}]"),
    (INSIDE_NUMBER, r"[.,]"),
    (INSIDE_WORD, r"['’._·]"),
    (ENDS_NUMBER, r"[%‰]"),
]


@dataclass(frozen=True)
class Rules:
    """What a corpus's scripts decide about its units. A model keeps them, and cuts new text by them."""

    learned: tuple[str, ...]
    """The scripts in which words are learned. A run of any other is a word."""
    transcribed: bool
    """Unspaced Latin letters are a transcription, in which digits and punctuation may be sounds like any other."""
    whole_katakana: bool = True
    """A run of katakana is one unit, as it is mostly one loanword."""
    listed: tuple[str, ...] = ()
    """Words that stay whole wherever they occur."""

    @classmethod
    def of(cls, scripts: Sequence[ScriptSpacing]) -> Self:
        learned = tuple(script.script for script in scripts if not script.spaced)
        latin = sum(script.letters for script in scripts if script.script == "Latin" and not script.spaced)
        return cls(learned, 2 * latin > sum(script.letters for script in scripts))

    def following(self, earlier: "Rules") -> "Rules":
        """Return these rules changed so that an earlier model finds the units that it knows."""
        learned, listed = dict.fromkeys(earlier.learned + self.learned), dict.fromkeys(earlier.listed + self.listed)
        return Rules(tuple(learned), earlier.transcribed, earlier.whole_katakana, tuple(listed))


class Characters(NamedTuple):
    """One entry for each symbol of an alphabet."""

    code_points: Ints
    kinds: Array
    habits: Ints


def describe(alphabet: Ints, rules: Rules) -> Characters:
    kinds, habits = np.full(len(alphabet), LETTER, np.uint8), np.zeros(len(alphabet), np.int32)
    for habit, pattern in _GRAPHEME_HABITS if rules.transcribed else _GRAPHEME_HABITS + _SPELLING_HABITS:
        habits[matching(alphabet, pattern)] |= habit
    if rules.transcribed:
        kinds[matching(alphabet, r"[[\p{P}\p{S}\p{C}]--\p{ASCII}]")] = SIGN
    else:
        kinds[matching(alphabet, r"[\p{P}\p{S}\p{No}\p{C}--\p{Co}]")] = SIGN
        for kind, pattern in _KINDS:
            kinds[matching(alphabet, pattern)] = kind
        habits[np.isin(kinds, [DIGIT, SYLLABLE, KATAKANA] if rules.whole_katakana else [DIGIT, SYLLABLE])] |= RUNS

    scripts = writing_systems(alphabet)
    kept = [code for code, script in enumerate(scripts.values) if script and script not in rules.learned]
    shared_letters = (scripts.codes == 0) & np.isin(
        kinds, [HAN, KATAKANA] if rules.learned else [HAN, KATAKANA, LETTER]
    )
    kinds[np.isin(scripts.codes, kept) | (shared_letters & ("Han" not in rules.learned))] = SPACED
    kinds[matching(alphabet, WHITE_SPACE)] = SPACE
    return Characters(alphabet, kinds, habits)
