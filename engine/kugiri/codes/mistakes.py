"""Says what is wrong at the place where a condition stops making sense, and what was probably meant."""

import re
import unicodedata

from kugiri.codes.tokens import PIECE
from kugiri.messages import _

_PIECE = re.compile(PIECE)
_OPERATORS = {"OR", "AND", "NOT", "COMPARE", "PLUS", "MINUS", "TIMES", "JOIN", "TAG", "INFLECTION", "SURFACE"}
_MISSPELT = {"=>": ">=", "=<": "<=", "=": "==", "“": '"', "”": '"', "‘": "'", "’": "'"}
_LONGEST_QUOTED = 30


class Mistake(Exception):
    def __init__(self, at: int, length: int, message: str) -> None:
        super().__init__(message)
        self.at, self.length, self.message = at, length, message


def diagnose(text: str, at: int) -> Mistake:
    """Return the mistake in a condition that the parser could not read from `at` on."""
    before = list(_PIECE.finditer(text, 0, at))
    opened: list[re.Match[str]] = []
    for piece in before:
        if piece[0] == "(" or piece.lastgroup in ("NEAR", "POLARITY"):
            opened.append(piece)
        elif piece[0] == ")" and opened:
            opened.pop()
    last, here = before[-1] if before else None, _PIECE.match(text, at)
    wants_term = last is None or last.lastgroup in _OPERATORS or last in opened[-1:]
    if here is None:
        piece = opened[-1] if opened and not wants_term else before[-1]
        message = _("A term must follow “{text}”.") if wants_term else _("This bracket is never closed. Add “)”.")
        return Mistake(piece.start(), len(piece[0]), message.format(text=piece[0]))
    if mistake := _misspelling(text, at):
        return mistake
    if opened and opened[-1].lastgroup == "NEAR":
        message = _("{name}…) takes two or more words joined by hyphens, as in {name}sea-blue).")
        return Mistake(at, len(here[0]), message.format(name=opened[-1][0]))
    message = _unexpected(here, wants_term, is_open=bool(opened), after=last[0] if last else "")
    return Mistake(at, len(here[0]), message.format(text=here[0][:_LONGEST_QUOTED]))


def _misspelling(text: str, at: int) -> Mistake | None:
    """Return a mistake that lies in the characters themselves, wherever they stand."""
    rest = text[at : at + 200].partition("\n")[0]
    plain = unicodedata.normalize("NFKC", rest[:1])
    if found := re.match(r"[{｛［]([bd]?\d*)[}｝］]", rest):
        wrong, right = found[0], f"[{found[1]}]"
    elif found := re.match("|".join(_MISSPELT), rest):
        wrong, right = found[0], _MISSPELT[found[0]]
    elif found := re.match(r"<([^\s<>*＊=][^<>]*)>", rest):
        wrong, right = found[0], f"<*{found[1]}>"
    elif plain != rest[:1] and plain in "()&|!<>=+":
        wrong, right = rest[0], plain
    else:
        return None
    return Mistake(at, len(wrong), _("Write {right} in place of {wrong}.").format(right=right, wrong=wrong))


def _unexpected(here: re.Match[str], wants_term: bool, *, is_open: bool, after: str) -> str:
    text, kind = here[0], here.lastgroup
    if text[0] == "[":
        return _("A range is written as [8], [b], [b8], [d] or [d8], after near(…) or seq(…).")
    if text[0] in "'\"" and kind not in ("TEXT", "QUOTED"):
        return _("This quotation mark is never closed, or nothing stands between the two.")
    if here.string.startswith("<>", here.start()) and kind != "VALUE":
        return _("Write a variable and its value as <>name-->value, in double quotes if they hold a space.")
    if text == "<" and kind is None:
        return _("Write an earlier code as <*name>.")
    if text == ")" and not is_open:
        return _("This bracket closes nothing. Remove it, or add “(” before it.")
    if text in ("&", "|") and text == after:
        return _("Write {text} only once.")
    if wants_term and (kind in _OPERATORS or text == ")"):
        return _("A term must come before “{text}”. To find this as a word, put it in double quotes.")
    if after == "+":
        return _("Without spaces, “+” joins two words. To add counts, put a space on each side of it.")
    if kind == "NOT":
        return _("Write “and not” or “or not” between two terms.")
    if kind == "COMPARE":
        return _("Compare two things at a time, and join the comparisons with “and”.")
    if kind in _OPERATORS or (kind is None and text != "("):
        return _("“{text}” cannot stand here. To find it in the text, put the word in double quotes.")
    return _("Put “and” or “or” before “{text}”, or put words that belong together in double quotes.")
