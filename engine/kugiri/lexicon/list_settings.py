"""What a word list counts, and which words a list or a network shows."""

import csv
import io
from collections.abc import Container, Iterable
from dataclasses import dataclass

from kugiri.corpus.sample_settings import sample_setting
from kugiri.messages import N_
from kugiri.settings import Settings, setting

SIZES = {"words": N_("Words"), "characters": N_("Characters")}


@dataclass(frozen=True, kw_only=True)
class ListSettings(Settings):
    ngram: int = setting(
        1, "Words in a row", "List runs of this many words. No run crosses a sentence.", minimum=1, maximum=8
    )
    dispersion_over: str = setting(
        "", "Dispersion over", "The variable whose groups are the parts for DP and D. By default they are documents."
    )
    size_in: str = setting(
        "words", "Sizes in", "What the size of a text is counted in, for rates and dispersion.", choices=SIZES
    )
    ngram_sample: int = sample_setting()


@dataclass(frozen=True, kw_only=True)
class WordFilter(Settings):
    """By default it hides nothing."""

    word_class: str = setting("", "Class", "Keep words whose commonest class is one of these, with commas between.")
    script: str = setting("", "Script", "Keep words written wholly in these Unicode scripts, such as Han,Katakana.")
    stop_list: str = setting("", "Stop list", "Hide the words of these word groups, with commas between.")
    min_length: int = setting(1, "Shortest", "Hide words with fewer characters than this.", minimum=1)
    max_length: int = setting(0, "Longest", "Hide words with more characters than this; 0 sets no limit.", minimum=0)
    min_count: int = setting(1, "Least count", "Hide words seen fewer times than this.", minimum=1)
    max_count: int = setting(0, "Greatest count", "Hide words seen more times than this; 0 sets no limit.", minimum=0)
    punctuation: bool = setting(True, "Punctuation", "Show words with no letter or digit.")
    function_words: bool = setting(True, "Function-like", "Show numbers, and words that behave like grammar.")


def names_in(text: str, known: Container[str] = ()) -> list[str]:
    """Read names with commas between them. One that holds a comma is quoted as in CSV, unless it stands alone."""
    if text in known:
        return [text] if text else []
    return [name for row in csv.reader(io.StringIO(text, newline=""), skipinitialspace=True) for name in row if name]


def as_text(names: Iterable[str]) -> str:
    """Write names for `names_in`."""
    line = io.StringIO()
    csv.writer(line).writerow(names)
    return line.getvalue().removesuffix("\r\n")
