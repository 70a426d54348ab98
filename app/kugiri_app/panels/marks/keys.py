"""The keys for marking. The defaults leave every letter and digit free for labels."""

from kugiri.messages import N_
from kugiri_app.panels.review.keys import KeyCommand, keys_from
from kugiri_app.state import State

KEYS = "mark keys"
FIXED_KEYS = ("Del", "Shift+Left", "Shift+Right", "Ctrl+Shift+Left", "Ctrl+Shift+Right")


class Command(KeyCommand):
    NEXT_MARK = N_("Next mark"), "Tab"
    CONFIRM = N_("Confirm"), "Space"
    REJECT = N_("Reject"), "Backspace"
    ACCEPT = N_("Accept the sentence"), "Return"
    EVERYWHERE = N_("Mark everywhere"), "="
    NEW_LABEL = N_("New label…"), "+"
    UNDO = N_("Undo"), "Ctrl+Z"
    REDO = N_("Redo"), "Ctrl+Shift+Z"
    PREVIOUS = N_("Previous"), "Up"
    NEXT = N_("Next"), "Down"


def chosen_keys(state: State) -> dict[Command, str]:
    return keys_from(state.preferences.recall(KEYS), Command)
