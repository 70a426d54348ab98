"""The sentence in its context, with the keys that correct it."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QWidget

from kugiri.messages import _
from kugiri.review import shown
from kugiri_app.panels.review import marking
from kugiri_app.panels.review.editor import Editor
from kugiri_app.panels.review.key_bar import Binding, KeyBar, KeyListener
from kugiri_app.panels.review.keys import Command, keys_from
from kugiri_app.panels.review.session import Session
from kugiri_app.panels.review.set_up import text_font
from kugiri_app.widgets.gap_marks import Gap, Legend
from kugiri_app.widgets.plain import ElidedLabel, clipped, column, row
from kugiri_app.widgets.sentence_view import SentenceView

_COMMANDS = [command for command in Command if command not in (Command.TAKE_A, Command.TAKE_B, Command.UNTAG)]
_TO_THE_END = 2**31


class Correcting(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.editor = session, Editor(session, self)
        self.sentence = SentenceView()
        self.sentence.setAccessibleName(_("The sentence to correct"))
        self._listener = KeyListener(self.sentence)
        self.commands, self.tags = KeyBar(self.sentence), KeyBar(self.sentence)
        self.heading, self.status = ElidedLabel(), ElidedLabel(faint=True)
        self.before, self.after = ElidedLabel(faint=True, keeps_end=True), ElidedLabel(faint=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setFocusProxy(self.sentence)
        self._lay_out()
        self.sentence.pointed.connect(self.editor.point_at)
        self.sentence.toggled.connect(lambda: self.editor.toggle())
        session.moved.connect(self._show)
        session.set_up.connect(self._set_up)

    def _lay_out(self) -> None:
        sheet, foot = QFrame(frameShape=QFrame.Shape.StyledPanel), row(Legend(), self.status)
        sheet.setBackgroundRole(QPalette.ColorRole.Base)
        sheet.setAutoFillBackground(True)
        for context in self.before, self.after:
            context.setContentsMargins(16, 2, 16, 2)
        sheet.setLayout(column(self.before, self.sentence, self.after, margin=6, grow=self.sentence))
        foot.setStretch(0, 3)
        foot.setStretch(1, 2)
        whole = column(self.heading, sheet, foot, self.commands, self.tags, grow=sheet)
        whole.setSpacing(3)
        self.setLayout(whole)

    def _set_up(self) -> None:
        editor, state, tag_set = self.editor, self._session.state, self._session.review.tags
        keys = keys_from(state.preferences.recall("keys"))
        commands = [Binding(_(each.title), keys[each], partial(editor.run, each)) for each in _COMMANDS]
        tags = [Binding(tag.name, tag.key, partial(editor.tag, tag.name), tag.description) for tag in tag_set]
        untag = Binding(_(Command.UNTAG.title), keys[Command.UNTAG], partial(editor.run, Command.UNTAG))
        self.commands.show_bindings(commands)
        self.tags.show_bindings([*tags, untag] if tags else [])
        self._listener.actions = self._moves() | {each.key: each.act for each in [*tags, untag, *commands]}
        font = text_font(state)
        self.sentence.set_text_font(font)
        font.setPointSizeF(1.15 * self.font().pointSizeF())
        for context in self.before, self.after:
            context.setFont(font)
        self._show()

    def _moves(self) -> dict[str, Callable[[], object]]:
        def step(rightwards: int, by_word: bool = False) -> None:
            self.editor.step(-rightwards if self.sentence.right_to_left else rightwards, by_word=by_word)

        return {
            "Left": partial(step, -1),
            "Right": partial(step, 1),
            "Ctrl+Left": partial(step, -1, by_word=True),
            "Ctrl+Right": partial(step, 1, by_word=True),
            "Home": partial(self.editor.step, -_TO_THE_END),
            "End": partial(self.editor.step, _TO_THE_END),
        }

    def _show(self) -> None:
        if not (view := self._session.view):
            return
        place = bisect_left(marking.stops(view), self._session.offset)
        marked = marking.marked(view, {tag.name for tag in self._session.review.tags})
        self.sentence.show_sentence(marked, place)
        for context, text in (self.before, view.before), (self.after, view.after):
            context.setText(clipped(text.strip(), 1000))
        self.heading.setText("  ·  ".join(self._about(view)))
        self.status.setText(
            _about_gap(view.gaps[place], marked.gaps[place]) if view.gaps[place:] else _("End of sentence")
        )
        self.sentence.setAccessibleDescription(self.status.text())

    def _about(self, view: shown.SentenceView) -> list[str]:
        document = self._session.workspace.corpus.ids[view.document]
        about = [_("Sentence {number:,} in document {id}").format(number=view.sentence + 1, id=document)]
        about += [_("✓ Accepted")] * view.accepted + [_("Set aside for the score")] * view.set_aside
        flags = (clipped(f"⚑ {view.text[flag.start : flag.end]}  {flag.note}", 60) for flag in view.flags)
        return [*about, *flags]


def _about_gap(gap: shown.Gap, drawn: Gap) -> str:
    doubt = _("doubt {share:.0%}").format(share=gap.doubt) if gap.doubt >= 0.01 else ""
    return " · ".join(filter(None, [drawn.description, gap.who, doubt, _("annotators differ") * gap.disputed]))
