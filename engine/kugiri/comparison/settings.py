"""What a comparison lists, and what it counts."""

from dataclasses import dataclass

from kugiri.corpus.sample_settings import sample_setting
from kugiri.messages import N_
from kugiri.settings import Settings, setting

MOST_GROUPS = 1000
UNITS = {"": N_("Automatic"), "document": N_("Documents"), "paragraph": N_("Paragraphs"), "sentence": N_("Sentences")}


@dataclass(frozen=True, kw_only=True)
class ComparisonSettings(Settings):
    rows: str = setting(
        "topics",
        "Rows",
        "Topics are whole words, or runs of them, that neither start nor end with a function-like word.",
        choices={"topics": N_("Topics"), "all": N_("Grammar too")},
    )
    fold: bool = setting(
        True, "Fold", "Give one row to the strings that are nested in, or overlap, one another.", advanced=True
    )
    per_group: int = setting(
        200, "Rows a group", "Stop folding when a group has this many rows.", minimum=1, maximum=10_000, advanced=True
    )
    min_documents: int = setting(
        2, "Least documents", "Test only what is in this many documents, or other units.", minimum=1, advanced=True
    )
    count_in: str = setting(
        "",
        "Count in",
        "What is counted. By default it is documents, or paragraphs if the groups have only a few long documents.",
        choices=UNITS,
        advanced=True,
    )
    compare_sample: int = sample_setting()

    def needs_words(self, over: str) -> bool:
        return over == "words" or self.rows == "topics"
