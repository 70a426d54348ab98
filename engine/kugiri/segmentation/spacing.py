"""Which scripts already space their words.

Mean run length cannot tell: phonemes written without spaces come in runs as short as English words.
The letters per space between two letters of the script can. Spaced languages measure 4 to 12, and
Thai, Khmer, Chinese and Japanese 47 or more.
"""

from dataclasses import dataclass

import numpy as np
import regex

from kugiri.arrays import Array, Ints, Symbols
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.scripts import letter_scripts, script_pattern
from kugiri.errors import InputError
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel
from kugiri.labels import Labels
from kugiri.monitor import Monitor
from kugiri.segmentation.settings import SegmentationSettings
from kugiri.threads import over_blocks

MOST_LETTERS_PER_SPACE = 20

_WRITTEN_WITH_HAN = ("Hiragana", "Katakana")
_ALPHABETS = ("Latin", "Greek", "Cyrillic")
_SPACE = -1


@dataclass(frozen=True)
class ScriptSpacing:
    script: str
    """A Unicode script. Han stands for the kana too."""
    letters: int
    spaces: int
    """Those within a line, between two of its letters."""
    by_rule: bool
    """Whether the rule finds it spaced."""
    spaced: bool
    """Whether it is treated so, once the settings have had their say."""


def script_spacing(corpus: Corpus, settings: SegmentationSettings) -> list[ScriptSpacing]:
    """Return the scripts of the corpus, commonest first."""
    scripts = writing_systems(corpus.alphabet)
    codes = np.where(corpus.symbols_matching(r"\p{Zs}"), _SPACE, scripts.codes).astype(np.int32)

    def tally(start: int, stop: int) -> Array:
        counts = np.zeros((2, len(scripts.values)), np.int64)
        _tally(corpus.symbols, start, stop, codes, counts)
        return counts

    nothing = np.zeros((2, len(scripts.values)), np.int64)
    letters, spaces = sum(over_blocks(tally, len(corpus.symbols), Monitor()), nothing).tolist()
    spaced, unspaced = _named(settings.spaced), _named(settings.unspaced)
    found = []
    for code, script in enumerate(scripts.values[1:], 1):
        # Foreign names and codes stand whole in other scripts' text, even with no space near them.
        guest = script in _ALPHABETS and 2 * letters[code] <= sum(letters[1:])
        by_rule = guest or letters[code] <= MOST_LETTERS_PER_SPACE * spaces[code]
        chosen = script in spaced or (by_rule and script not in unspaced)
        found.append(ScriptSpacing(script, letters[code], spaces[code], by_rule, chosen))
    return sorted(found, key=lambda row: -row.letters)


def writing_systems(alphabet: Ints) -> Labels:
    """Return each letter's script, with the kana counted as Han. The first value is the empty one."""
    scripts = letter_scripts(alphabet)
    merged = Labels.of(map(_system, scripts.values))
    return merged.take(scripts.codes)


def _system(script: str) -> str:
    return "Han" if script in _WRITTEN_WITH_HAN else script


def _named(names: str) -> set[str]:
    scripts = {name.title().replace("_", " ") for name in regex.findall(r"[^,;、\s][^,;、]*(?<!\s)", names)}
    for script in scripts:
        if not script_pattern(script):
            raise InputError("{name} is not a Unicode script, as Latin, Hangul and Thai are.", name=script)
    return set(map(_system, scripts))


@kernel
def _tally(text: Symbols, start: int, stop: int, codes: Ints, counts: Array) -> None:
    """Count each script's letters in `counts[0]`, and in `counts[1]` the runs of spaces between two of them."""
    before, gap = 0, False
    for position in range(start, stop):
        code = codes[unsigned(text[unsigned(position)])]
        if code != _SPACE:
            counts[0, unsigned(code)] += 1
            counts[1, unsigned(code)] += gap and code == before
            before = code
        gap = code == _SPACE
