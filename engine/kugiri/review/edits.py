"""What each key decides."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from kugiri.corpus.decisions import CUT, JOIN, UNDECIDED, UNKNOWN, Decision, Kind, Role
from kugiri.errors import InputError
from kugiri.review.ledger import Ledger
from kugiri.review.shown import Gap, SentenceView, Tag, Word


class Edit(NamedTuple):
    """A decision by offsets from some origin, such as a sentence's start."""

    start: int
    end: int
    kind: Kind
    value: str = ""


def gap(view: SentenceView, offset: int, mark: int) -> list[Edit]:
    if not any(each.offset == offset for each in view.gaps):
        raise InputError("There is no gap at offset {offset} of “{text}”.", offset=offset, text=view.text)
    return [Edit(offset, offset + 1, "gaps", chr(mark))]


def tag(view: SentenceView, offset: int, name: str) -> list[Edit]:
    word = view.word_at(offset)
    marks = {each.offset: JOIN if word.start < each.offset < word.end else _as_shown(each) for each in view.gaps}
    end = min(word.end + 1, len(view.text))
    shape = [Edit(word.start, end, "gaps", _spelled(view, marks, word.start, end))] if name else []
    return [*shape, Edit(word.start, word.end, "tag", name)]


def accept(view: SentenceView, tag_set: Container[str]) -> list[Edit]:
    unknown = [each.offset for each in view.gaps if each.state == "unknown"]

    def is_taggable(word: Word) -> bool:
        return not word.tag and word.suggested in tag_set and not any(word.start <= n <= word.end for n in unknown)

    tags = (Edit(word.start, word.end, "tag", word.suggested) for word in view.words if is_taggable(word))
    return [Edit(0, len(view.text), "accept", shown_marks(view, 0, len(view.text))), *tags]


def shown_marks(view: SentenceView, start: int, end: int) -> str:
    return _spelled(view, {each.offset: _as_shown(each) for each in view.gaps}, start, end)


def decisions(ledger: Ledger, who: str, origin: int, edits: Sequence[Edit], end: int | None = None) -> list[Decision]:
    """Return a person's edits as they are stored.

    Made in sight of a ruling, or of work that others sent, between `origin` and `end`, they are rulings: they stand
    over that work, and are not an independent reading.
    """
    near = ledger.decisions(origin, end or origin + max(edit.end for edit in edits))
    informed = any(
        each.role == "ruling" or (each.role == "given" and each.who != who)
        for each in near
        if each.kind not in ("flag", "unflag")
    )
    return as_decisions(ledger, who, "ruling" if informed else "own", origin, edits)


def as_decisions(ledger: Ledger, who: str, role: Role, origin: int, edits: Iterable[Edit]) -> list[Decision]:
    return [
        Decision(who, role, *ledger.stored(origin + start, origin + end), kind, value)
        for start, end, kind, value in edits
    ]


def checked_tags(tags: Iterable[Tag]) -> list[Tag]:
    """White space in a name becomes an underscore, since XPOS may hold none."""
    checked: list[Tag] = []
    for name, key, description in tags:
        new = Tag("_".join(name.split()), key.strip(), description)
        if new.name in ("", "_"):
            raise InputError("A tag needs a name, and a lone underscore is none.")
        if any(old.name == new.name for old in checked):
            raise InputError("The tag {name} is there twice. Remove one.", name=new.name)
        if old := next((old for old in checked if new.key and old.key.casefold() == new.key.casefold()), None):
            raise InputError(
                "{first} and {second} both have the key {key}. Give one another.",
                first=old.name,
                second=new.name,
                key=new.key,
            )
        checked.append(new)
    return checked


def _as_shown(shown: Gap) -> int:
    return UNKNOWN if shown.state == "unknown" else CUT if shown.cut else JOIN


def _spelled(view: SentenceView, marks: Mapping[int, int], start: int, end: int) -> str:
    """A place inside a grapheme is joined, whatever a later model makes of it."""
    inner = {offset: JOIN for offset, letter in enumerate(view.text) if offset and not letter.isspace()}
    return "".join(chr(marks.get(offset, inner.get(offset, UNDECIDED))) for offset in range(start, end))
