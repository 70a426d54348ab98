"""How words are learned."""

from dataclasses import dataclass

from kugiri.messages import N_
from kugiri.settings import Settings, setting

LIKELIHOOD = N_("Log likelihood per character")
VOCABULARY_SIZE = N_("Vocabulary size")
F1 = N_("Word F1")
"""The names of the training curves."""


@dataclass(frozen=True, kw_only=True)
class SegmentationSettings(Settings):
    granularity: float = setting(
        0.0, "Granularity", "Below 0 gives longer words, and above 0 shorter ones.", minimum=-3.0, maximum=3.0
    )
    spaced: str = setting(
        "",
        "Spaced scripts",
        "Scripts whose words are to stay as the spaces give them, such as Hangul,Latin. By default the text tells.",
        advanced=True,
    )
    unspaced: str = setting(
        "",
        "Unspaced scripts",
        "Scripts in which words are to be learned although they have spaces, such as Myanmar.",
        advanced=True,
    )
    rounds: int = setting(
        6, "Rounds", "How often the word model restarts from the classifier.", minimum=1, maximum=100, advanced=True
    )
    seed: int = setting(
        1, "Seed", "The same text, settings and seed give the same words.", minimum=0, maximum=2**31 - 1, advanced=True
    )
