"""What a rule is made of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kugiri.codes.tokens import TOKENS

USUAL_DISTANCE = 10


@dataclass(frozen=True, kw_only=True)
class Written:
    """Two terms that mean the same are equal, wherever and however they were written."""

    text: str = field(default="", compare=False)
    at: int = field(default=0, compare=False)
    """Its offset in the condition."""
    polarity: str = ""
    """`affirmed` or `negated`, if the rule says which of its hits count."""

    @property
    def title(self) -> str:
        return f"{self.text} ({self.polarity})" if self.polarity else self.text


@dataclass(frozen=True)
class Word(Written):
    lemma: str
    tag: str = ""
    inflection: str = ""
    surface: str = ""


@dataclass(frozen=True)
class Phrase(Written):
    words: tuple[Word, ...]


@dataclass(frozen=True)
class Near(Written):
    words: tuple[Word, ...]
    ordered: bool
    distance: int
    """In words; 0 is unlimited."""
    within: str
    """`sentence`, `paragraph` or nothing."""


@dataclass(frozen=True)
class Text(Written):
    string: str


@dataclass(frozen=True)
class Value(Written):
    variable: str
    value: str


@dataclass(frozen=True)
class Reference(Written):
    code: str


@dataclass(frozen=True)
class Measure(Written):
    name: str


@dataclass(frozen=True)
class Number(Written):
    value: float


Term = Word | Phrase | Near | Text | Value | Reference | Measure


@dataclass(frozen=True)
class Operation:
    """Operands with operators of one precedence between them; or one operand, after `not` or in brackets."""

    operators: tuple[str, ...]
    operands: tuple["Node", ...]
    depth: int


Node = Term | Number | Operation


def terms_of(node: Node, negated: bool = False) -> Iterator[tuple[Term, bool]]:
    """Yield each term in the order written, and whether it counts against the code, after `not` or a minus."""
    if isinstance(node, Operation):
        before = ("", *node.operators)[-len(node.operands) :]
        for operator, operand in zip(before, node.operands, strict=True):
            yield from terms_of(operand, negated ^ (operator in ("not", "-")))
    elif not isinstance(node, Number):
        yield node, negated


def as_term(word: str) -> str:
    """Return a word as a rule must write it: in double quotes if it would be read as something else."""
    first = next((name for name, pattern in TOKENS.items() if re.match(pattern, word)), "")
    if first == "WORD" and re.fullmatch(TOKENS["MEMBER"], word) and word[0] not in "#＊":
        return word
    return '"' + word.replace('"', '""') + '"'


def code_of(word: str) -> str:
    """Return the rule for a code that is one word, or one group, and has its name."""
    return f"*{word}\n{as_term(word)}\n"
