"""Learning negation, and reading the cues and scopes that it finds."""

from kugiri.messages import N_
from kugiri_app.panels.panel import Panel


class NegationTab(Panel):
    title = N_("Negation")

    def reset(self) -> None:
        pass

    def refresh(self) -> None:
        pass
