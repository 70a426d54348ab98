"""A text of coding rules, cut into its codes. Each is parsed alone, so that a broken one stops no other."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kugiri.codes.mistakes import Mistake
from kugiri.codes.parsing import parse_condition
from kugiri.codes.syntax import Near, Node, Phrase, Term, Word, as_term, terms_of
from kugiri.codes.tokens import COMMENT_LINE, NAME_LINE
from kugiri.corpus.filters import loose
from kugiri.errors import InputError
from kugiri.messages import _

MOST_CODES = 2_000

_NAME = re.compile(rf"^{NAME_LINE}(.*)", re.MULTILINE)
_COMMENT = re.compile(rf"^{COMMENT_LINE}.*", re.MULTILINE)


class Problem(NamedTuple):
    """Lines and columns count from 1, and columns are code points."""

    line: int
    column: int
    length: int
    message: str

    def __str__(self) -> str:
        return _("Line {line}, column {column}: {message}").format(**self._asdict())


@dataclass(frozen=True)
class Rule:
    name: str
    """Unlike any other rule's."""
    line: int
    """That of the name, or 0 for a code that stands in no text."""
    text: str
    """From the end of that line to the next name, with spaces for the comments."""
    condition: Node | Problem

    @property
    def terms(self) -> list[Term]:
        """In the order written, each phrase followed by its words."""
        written = [] if isinstance(self.condition, Problem) else [term for term, _negated in terms_of(self.condition)]
        return [each for term in written for each in (term, *(term.words if isinstance(term, Phrase | Near) else ()))]

    def problem(self, at: int, length: int, message: str) -> Problem:
        """Return a problem at an offset in the condition."""
        return _placed(self.text, self.line, Mistake(at, length, message))


def parse_rules(text: str) -> Iterator[Rule]:
    """Yield the codes in order. Text before the first name is one that cannot run."""
    stray, *parts = _NAME.split(_COMMENT.sub(lambda comment: " " * len(comment[0]), text))
    if len(parts) > 2 * MOST_CODES:
        raise InputError(
            "The rules have {count} codes, and Kugiri takes at most {limit}.", count=len(parts) // 2, limit=MOST_CODES
        )
    if first := re.search(r"\S+", stray):
        message = _("Name the code first, on a line that begins with a star, such as *sea.")
        problem = _placed(stray, 1, Mistake(first.start(), len(first[0]), message))
        yield Rule(_numbered("", problem.line), problem.line, "", problem)
    line, lines = 1 + stray.count("\n"), dict[str, int]()
    for written, body in zip(parts[0::2], parts[1::2], strict=True):
        name = written.strip()
        if message := _complaint(name, body, lines.get(name)):
            unique = name if name and name not in lines else _numbered(name, line)
            yield Rule(unique, line, body, Problem(line, 1, 1 + len(written), message))
        else:
            parsed = parse_condition(body)
            yield Rule(name, line, body, _placed(body, line, parsed) if isinstance(parsed, Mistake) else parsed)
        lines.setdefault(name, line)
        line += body.count("\n")


def with_word_renamed(text: str, old: str, new: str) -> str:
    """Return rules in which one bare word has given way to another, wherever it stands as a term."""
    line_ends = [found.start() for found in re.finditer("$", text, re.MULTILINE)]
    places = []
    for rule in parse_rules(text):
        for word in rule.terms:
            if isinstance(word, Word) and not word.surface and loose(word.lemma) == loose(old):
                length = len(word.lemma) + (word.lemma.count('"') + 2) * word.text.startswith('"')
                places.append((line_ends[rule.line - 1] + word.at, length))
    for start, length in reversed(places):
        text = text[:start] + as_term(new) + text[start + length :]
    return text


def _complaint(name: str, body: str, earlier_line: int | None) -> str:
    if not name:
        return _("Write the code's name after the star.")
    if earlier_line:
        return _("Line {line} has this name already. Rename one, or join them with “or”.").format(line=earlier_line)
    return "" if body.strip() else _("This code has no condition. Write one on the next line.")


def _numbered(name: str, line: int) -> str:
    return _("{name} (line {line})").format(name=name, line=line).strip()


def _placed(text: str, first_line: int, mistake: Mistake) -> Problem:
    line, column = first_line + text.count("\n", 0, mistake.at), mistake.at - text.rfind("\n", 0, mistake.at)
    return Problem(line, column, mistake.length, mistake.message)
