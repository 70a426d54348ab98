"""What each key does to the sentence under the cursor."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from kugiri.messages import _
from kugiri.review.shown import Place, SentenceView, Word
from kugiri_app.dialogs import messages
from kugiri_app.panels.review.everywhere import EverywhereDialog
from kugiri_app.panels.review.keys import Command
from kugiri_app.panels.review.marking import stops
from kugiri_app.panels.review.session import Session

Span = tuple[int, int]


class Editor:
    """The public methods wait their turn. The others run in it, and read the cursor only then."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        self._session, self._parent = session, parent
        self._edited: tuple[int, Span] | None = None
        """The sentence and the stretch of the last correction."""

    def run(self, command: Command) -> None:
        session = self._session
        looking = {Command.DOUBT: self._next_doubt, Command.PREVIOUS: session.go_back, Command.NEXT: session.go_on}
        deciding: dict[Command, Callable[[], object]] = {
            Command.CUT: lambda: self._decide_gap(session.review.cut),
            Command.JOIN: lambda: self._decide_gap(session.review.join),
            Command.UNKNOWN: lambda: self._decide_gap(session.review.leave_unknown),
            Command.ACCEPT: self._accept,
            Command.FLAG: self._flag,
            Command.EVERYWHERE: self._fix_everywhere,
            Command.UNTAG: partial(self._tag, ""),
        }
        if command in deciding:
            session.decide(deciding[command])
        elif command in looking:
            session.do(looking[command])
        else:
            session.turn(session.follow, back=command is Command.UNDO)

    def tag(self, name: str) -> None:
        self._session.decide(partial(self._tag, name))

    def toggle(self) -> None:
        def toggle() -> None:
            review, offset = self._session.review, self._session.offset
            cut = any(gap.cut for gap in self._view.gaps if gap.offset == offset)
            self._decide_gap(review.join if cut else review.cut)

        self._session.decide(toggle)

    def point_at(self, grapheme: int) -> None:
        clicked = self._session.view

        def point() -> None:
            if clicked and clicked.sentence == self._view.sentence:
                self._move(stops(self._view)[grapheme])

        self._session.do(point)

    def step(self, count: int, *, by_word: bool = False) -> None:
        def step() -> None:
            view, offset = self._view, self._session.offset
            ends = [*(gap.offset for gap in view.gaps if gap.cut or not by_word), len(view.text)]
            here = bisect_left(ends, offset)
            here -= count > 0 and ends[here] != offset
            self._move(ends[min(max(here + count, 0), len(ends) - 1)])

        self._session.do(step)

    @property
    def _view(self) -> SentenceView:
        assert self._session.view
        return self._session.view

    @property
    def _word(self) -> Word:
        return self._view.word_at(self._session.offset - 1)

    @property
    def _words_around(self) -> Span:
        """The word that the cursor is in, or the two that it is between."""
        return self._word.start, self._view.word_at(self._session.offset).end

    def _move(self, offset: int) -> None:
        self._edited = None
        self._session.move(offset)

    def _decide_gap(self, decide: Callable[[int, int], SentenceView]) -> None:
        session, view = self._session, self._view
        if session.offset < len(view.text):
            session.show_edit(decide(view.sentence, session.offset))
            self._edited = view.sentence, self._words_around

    def _tag(self, name: str) -> None:
        """Tag the word and go on to the next, so that a sentence takes a key a word."""
        session, word = self._session, self._word
        session.show_edit(session.review.tag(self._view.sentence, word.start, name))
        self._edited = self._view.sentence, (word.start, word.end)
        if name:
            session.move(next((later.end for later in self._view.words if later.start >= word.end), word.end))

    def _accept(self) -> None:
        self._session.show_edit(self._session.review.accept(self._view.sentence))
        self._session.taught.emit()
        self._session.go_on()

    def _flag(self) -> None:
        word, review = self._word, self._session.review
        mine = [flag.note for flag in self._view.flags if flag.start == word.start and flag.who == review.annotator]
        question = _("A note on “{word}”").format(word=self._view.text[word.start : word.end][:40])
        if (note := messages.ask_text(self._parent, question, "".join(mine[:1]))) is not None:
            self._session.show_edit(review.flag(self._view.sentence, word.start, note))

    def _fix_everywhere(self) -> None:
        last = [self._edited[1]] if self._edited and self._edited[0] == self._view.sentence else []
        spans = list(dict.fromkeys([*last, (self._word.start, self._word.end), self._words_around]))
        EverywhereDialog(self._parent, self._session, self._view, spans).open()

    def _next_doubt(self) -> None:
        """Stop at the sentence's end before leaving it, so that it can be accepted."""
        session, view = self._session, self._view
        if session.offset < len(view.text):
            place = session.review.next_doubtful(view.sentence, session.offset)
            self._move(place.offset if place else len(view.text))
            return

        def show(place: Place | None) -> None:
            if place:
                session.route.skipped.add(view.sentence)
                session.go_to(*place)
            else:
                session.state.announced.emit(_("The model is in no doubt about the sentences ahead."))

        ahead = session.route.ahead(view.sentence, session.review.reviewed())
        session.wait_for(
            _("Searching"), lambda review, monitor: review.next_doubtful(view.sentence, len(view.text), ahead), show
        )
