"""How the text of a search is read."""

from dataclasses import dataclass

from kugiri.messages import N_
from kugiri.settings import Settings, setting

MODES = {
    "string": N_("String"),
    "word": N_("Whole word"),
    "wildcard": N_("Wildcard"),
    "class": N_("Class"),
    "regex": N_("Regular expression"),
    "group": N_("Word group"),
}
SORTED_BY = "sorted_by"
"""The name of a concordance's column that shows, and sorts by, several keys."""


@dataclass(frozen=True, kw_only=True)
class SearchSettings(Settings):
    mode: str = setting(
        "string",
        "Search for",
        "Any string; whole words; words with * and ?; word classes; a regular expression; or a word group's name.",
        choices=MODES,
    )
    time_limit: float = setting(
        3.0,
        "Time limit",
        "The seconds that a regular expression may take over a million characters.",
        minimum=0.01,
        maximum=3600,
        advanced=True,
    )
