"""What to count among the repeated substrings, and which of them to list."""

from dataclasses import dataclass

from kugiri.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class SubstringSettings(Settings):
    repeats: int = setting(
        2,
        "Repeats",
        "Also count the documents that hold a phrase at least this many times.",
        minimum=2,
        maximum=1_000_000,
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class PhraseFilter(Settings):
    contains: str = setting("", "Contains", "List only phrases that hold this string.")
    starts_with: str = setting("", "Starts with", "List only phrases that start with this string.")
    ends_with: str = setting("", "Ends with", "List only phrases that end with this string.")
    min_length: int = setting(1, "Shortest", "Leave out phrases with fewer characters than this.", minimum=1)
    max_length: int = setting(
        0, "Longest", "Leave out phrases with more characters than this; 0 sets no limit.", minimum=0
    )
    min_count: int = setting(2, "Least count", "Leave out phrases seen fewer times than this.", minimum=1)
    max_count: int = setting(
        0, "Greatest count", "Leave out phrases seen more times than this; 0 sets no limit.", minimum=0
    )
    script: str = setting(
        "", "Script", "List only phrases written wholly in this Unicode script, such as Han, Katakana or Latin."
    )
