"""How the text of a search is read."""

from dataclasses import dataclass

from kugiri.messages import N_, _
from kugiri.settings import Settings, setting

MODES = {
    "string": N_("String"),
    "word": N_("Whole word"),
    "wildcard": N_("Wildcard"),
    "class": N_("Class"),
    "regex": N_("Regular expression"),
    "group": N_("Word group"),
}
ALL, AFFIRMED, NEGATED = "all", "affirmed", "negated"
POLARITIES = {ALL: N_("All hits"), AFFIRMED: N_("Affirmed only"), NEGATED: N_("Negated only")}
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


@dataclass(frozen=True, kw_only=True)
class PolaritySettings(Settings):
    negation: str = setting(
        ALL,
        "Negation",
        "Count every hit, only those that no cue such as “not” negates, or only the negated ones.",
        choices=POLARITIES,
    )


def left_out_note(polarity: str, count: int) -> str:
    template = _("Left out as negated: {count:,}.") if polarity == AFFIRMED else _("Left out as affirmed: {count:,}.")
    return template.format(count=count)
