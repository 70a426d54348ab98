"""What people decide about a text, as it is stored and exchanged."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple

Kind = Literal[
    "gaps", "accept", "tag", "flag", "unflag", "upos", "xpos", "head", "deprel", "tree", "mark", "unmark", "marked"
]
Topic = Literal["words", "syntax", "marks"]
KINDS: dict[Topic, tuple[Kind, ...]] = {
    "words": ("gaps", "accept", "tag", "flag", "unflag"),
    "syntax": ("upos", "xpos", "head", "deprel", "tree"),
    "marks": ("mark", "unmark", "marked"),
}
"""Each topic has its own ledger, so that undoing in one panel takes back nothing of another's."""
Role = Literal["own", "given", "ruling"]
"""A decision is its maker's own reading, or was merged or imported, or was made in sight of such and overrules it."""

UNDECIDED, CUT, JOIN, UNKNOWN = b".|-?"
"""The marks of a gap."""
UNDO, REDO, MERGE = "undo", "redo", "merge"


class Decision(NamedTuple):
    who: str
    role: Role
    document: int
    """A permanent id."""
    start: int
    end: int
    """Half-open code-point offsets in the document."""
    kind: Kind
    value: str = ""
    """For `gaps` and `accept`, the mark of the gap before each code point of the span. Else a tag, label or note."""


class Step(NamedTuple):
    """What one key or one command did. It is saved, undone and redone whole."""

    name: str
    """Random, so that it is the same step in every project and packet."""
    who: str
    when: str
    action: str
    decisions: Sequence[Decision] = ()
    target: str = ""
    """The step that is undone or redone."""
    shown: str = ""
    """A fingerprint of the suggestions that the person began from."""
    merge: str = ""
    """The step that brought this one from a packet."""

    @classmethod
    def new(
        cls, who: str, action: str, decisions: Sequence[Decision] = (), target: str = "", shown: str = ""
    ) -> "Step":
        when = datetime.now(UTC).isoformat(timespec="milliseconds")
        return cls(secrets.token_hex(12), who, when, action, decisions, target, shown)

    @classmethod
    def checked(cls, fields: Sequence[object], decisions: Sequence[Sequence[object]]) -> "Step":
        """Return a step from stored values: its fields but `decisions`, and those. Raise `ValueError` on damage."""
        name, who, when, action, target, shown, merge = (_text(field) for field in fields)
        return cls(name, who, when, action, list(map(_decision, decisions)), target, shown, merge)

    @property
    def fields(self) -> tuple[str, ...]:
        return self.name, self.who, self.when, self.action, self.target, self.shown, self.merge


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("a stored name is not text")
    return value


def _decision(values: Sequence[object]) -> Decision:
    decision = Decision._make(values)
    who, role, document, start, end, kind, value = decision
    sound = (
        (type(who), type(document), type(start), type(end), type(value)) == (str, int, int, int, str)
        and role in ("own", "given", "ruling")
        and 0 <= start < end < 2**31
        and 0 <= document < 2**31
        and any(kind in kinds for kinds in KINDS.values())
        and (kind not in ("gaps", "accept") or _are_marks(value, end - start))
    )
    if not sound:
        raise ValueError("a stored decision is inconsistent")
    return decision


def _are_marks(value: str, length: int) -> bool:
    return len(value) == length and not value.strip(".|-?")
