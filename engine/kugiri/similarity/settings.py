"""How documents are compared. It imports nothing heavy, so forms and options are quick to make."""

from dataclasses import dataclass

from kugiri.messages import N_
from kugiri.settings import Settings, setting

OVER = {"characters": N_("Characters"), "words": N_("Words")}


@dataclass(frozen=True, kw_only=True)
class SimilaritySettings(Settings):
    over: str = setting(
        "characters",
        "Compare by",
        "Short strings of characters need no words, and match across inflections and typing errors.",
        choices=OVER,
    )


@dataclass(frozen=True, kw_only=True)
class DuplicateSettings(SimilaritySettings):
    threshold: float = setting(
        0.8, "Least similarity", "Documents are near-duplicates from this similarity up to 1.", minimum=0.3, maximum=1
    )
