"""Which scripts put no space between words, and so none where a line was wrapped."""

from functools import cache

import regex

UNSPACED = (
    r"[[[\p{Line_Break=SA}\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Bopomofo}\p{scx=Yi}"
    r"\p{Tibetan}\p{Javanese}\p{Balinese}]--\p{scx=Latin}]\p{East_Asian_Width=F}]"
)
"""The characters of those scripts, and the full-width forms that are used among them."""

_SOURCE_SPACE = regex.compile(r"[ \t\n\r\f]{2,}|[\t\n\r\f]")


@cache
def is_unspaced(character: str) -> bool:
    return bool(regex.match(UNSPACED, character, regex.V1))


def joint(before: str, after: str) -> str:
    """Return what stood between two pieces of a paragraph before a line break took its place."""
    return "" if is_unspaced(before[-1:]) or is_unspaced(after[:1]) else " "


def collapsed(text: str) -> str:
    """Return the text of marked-up source as it is shown: no indentation, and no line breaks or runs of spaces."""

    def shown(run: regex.Match[str]) -> str:
        before, after = text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]
        return "" if "\n" in run[0] and is_unspaced(before) and is_unspaced(after) else " "

    return _SOURCE_SPACE.sub(shown, text).strip(" ")
