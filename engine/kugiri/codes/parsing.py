"""One condition in KH Coder's syntax, parsed by lark. Precedence is SQL's."""

import functools
import re
from dataclasses import replace
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken

from kugiri.codes.mistakes import Mistake, diagnose
from kugiri.codes.syntax import (
    USUAL_DISTANCE,
    Measure,
    Near,
    Node,
    Number,
    Operation,
    Phrase,
    Reference,
    Text,
    Value,
    Word,
    Written,
)
from kugiri.codes.tokens import TOKENS
from kugiri.messages import _

DEEPEST = 100
MOST_UNORDERED = 6
"""`near` tries every order of its words."""

_GRAMMAR = r"""
?start: any
?any: all (OR all)*
?all: negation (AND negation)*
?negation: NOT negation | comparison
?comparison: sum (COMPARE sum)?
?sum: product ((PLUS | MINUS) product)*
?product: atom (TIMES atom)*
?atom: "(" any CLOSE -> brackets
    | POLARITY any CLOSE -> polarity
    | word (JOIN word)+ -> phrase
    | NEAR member (MINUS member)+ CLOSE RANGE? -> near
    | word | text | value | reference | measure | number
word: (WORD | QUOTED) (TAG LABEL)? (INFLECTION LABEL)? (SURFACE LABEL)?
member: (MEMBER | QUOTED) (TAG MEMBER)? (INFLECTION MEMBER)? (SURFACE MEMBER)? -> word
text: TEXT
value: VALUE
reference: REFERENCE
measure: MEASURE
number: NUMBER
CLOSE: ")"
%ignore /\s+/
"""


@functools.lru_cache(maxsize=4096)  # so that typing in one code parses no other again
def parse_condition(text: str) -> Node | Mistake:
    try:
        condition: Any = _parser().parse(text)
        _refuse_numbers([condition])
    except UnexpectedInput as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        return diagnose(text, len(text) if ended else error.pos_in_stream or 0)
    except Mistake as mistake:
        return mistake.with_traceback(None)
    return condition


@functools.cache
def _parser() -> Lark:
    patterns = {name: pattern.replace("/", r"\/") for name, pattern in TOKENS.items()}
    terminals = [f"{name}.{len(TOKENS) - place}: /{patterns[name]}/" for place, name in enumerate(TOKENS)]
    return Lark("\n".join([_GRAMMAR, *terminals]), parser="lalr", transformer=_Builder())


class _Builder(Transformer[Token, Node]):
    """Called as each rule is reduced, so that no nesting is ever walked by recursion before it is measured."""

    def any(self, parts: list[Any]) -> Node:
        return _logic("or", parts[0::2])

    def all(self, parts: list[Any]) -> Node:
        return _logic("and", parts[0::2])

    def negation(self, parts: list[Any]) -> Node:
        return _logic("not", parts[1:])

    def comparison(self, parts: list[Any]) -> Node:
        return _operation(tuple(map(str, parts[1::2])), parts[0::2])

    sum = product = comparison

    def brackets(self, parts: list[Any]) -> Node:
        return _operation((), parts[:1])

    def polarity(self, parts: list[Any]) -> Node:
        return _operation((), [_with_polarity(parts[1], parts[0].rstrip(" ("))])

    def word(self, parts: list[Token]) -> Node:
        lemma = parts[0][1:-1].replace('""', '"') if parts[0].type == "QUOTED" else str(parts[0])
        if len(parts) == 1 and (value := re.fullmatch(r"<>(.+?)-->(.+)", lemma)):
            return Value(value[1], value[2], **_written(parts))
        labels = {mark.type: str(label) for mark, label in zip(parts[1::2], parts[2::2], strict=True)}
        tag, inflection, surface = (labels.get(mark, "") for mark in ("TAG", "INFLECTION", "SURFACE"))
        return Word(lemma, tag, inflection, surface, **_written(parts))

    def phrase(self, parts: list[Any]) -> Node:
        return Phrase(_words(parts), **_written(parts))

    def near(self, parts: list[Any]) -> Node:
        words, ordered = _words(parts), parts[0].startswith("seq")
        if not ordered and len(words) > MOST_UNORDERED:
            message = _("near takes at most {limit} words. Use seq, or join two with “and”.")
            raise Mistake(parts[0].start_pos, len("near"), message.format(limit=MOST_UNORDERED))
        scope = parts[-1].strip("[]") if parts[-1].type == "RANGE" else ""
        within = {"b": "sentence", "d": "paragraph"}.get(scope[:1], "")
        return Near(words, ordered, int(scope.lstrip("bd") or USUAL_DISTANCE), within, **_written(parts))

    def text(self, parts: list[Token]) -> Node:
        return Text(parts[0][1:-1], **_written(parts))

    def value(self, parts: list[Token]) -> Node:
        variable, _arrow, value = parts[0][2:].partition("-->")
        return Value(variable, value, **_written(parts))

    def reference(self, parts: list[Token]) -> Node:
        return Reference(parts[0][2:-1].strip(), **_written(parts))

    def measure(self, parts: list[Token]) -> Node:
        return Measure(str(parts[0]), **_written(parts))

    def number(self, parts: list[Token]) -> Node:
        return Number(float(parts[0]), **_written(parts))


def _written(parts: list[Any]) -> dict[str, Any]:
    text = "".join(part.text if isinstance(part, Written) else part for part in parts)
    return {"text": text, "at": parts[0].at if isinstance(parts[0], Written) else parts[0].start_pos}


def _words(parts: list[Any]) -> tuple[Word, ...]:
    for part in parts:
        if isinstance(part, Value):
            raise Mistake(part.at, len(part.text), _("Only words can stand here. Join a variable with “and”."))
    return tuple(part for part in parts if isinstance(part, Word))


def _with_polarity(node: Node, polarity: str) -> Node:
    if isinstance(node, Operation):
        return replace(node, operands=tuple(_with_polarity(operand, polarity) for operand in node.operands))
    if isinstance(node, Value | Reference | Measure):
        message = _("Only words and strings can be affirmed or negated. Move this out of {name}(…).")
        raise Mistake(node.at, len(node.text), message.format(name=polarity))
    return replace(node, polarity=node.polarity or polarity)


def _logic(operator: str, operands: list[Node]) -> Operation:
    _refuse_numbers(operands)
    return _operation((operator,) * max(len(operands) - 1, 1), operands)


def _operation(operators: tuple[str, ...], operands: list[Node]) -> Operation:
    depth = 1 + max(operand.depth if isinstance(operand, Operation) else 0 for operand in operands)
    if depth > DEEPEST:
        message = _("This is nested more than {limit} deep. Name a part as a code, and use it as <*name>.")
        raise Mistake(_innermost(operands[0]).at, 1, message.format(limit=DEEPEST))
    return Operation(operators, tuple(operands), depth)


def _innermost(node: Node) -> Written:
    while isinstance(node, Operation):
        node = node.operands[0]
    return node


def _refuse_numbers(conditions: list[Node]) -> None:
    """A number that is compared with nothing would hold everywhere, and whoever wrote 2020 meant the digits."""
    for node in conditions:
        while isinstance(node, Operation) and not node.operators:
            node = node.operands[0]
        if isinstance(node, Number):
            message = _('A number alone is no condition. To find these digits, write "{number}".')
            raise Mistake(node.at, len(node.text), message.format(number=node.text))
