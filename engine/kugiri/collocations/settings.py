"""Where two words count as meeting, how their bond is measured, and which of them are shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from kugiri.errors import InputError
from kugiri.lexicon.list_settings import WordFilter
from kugiri.messages import N_
from kugiri.searching.settings import ALL, PolaritySettings, SearchSettings
from kugiri.settings import Settings, setting

if TYPE_CHECKING:
    from kugiri.model import Model

WINDOW = "window"
WIDEST_SPAN, MOST_WORDS = 100, 300

WITHIN = {WINDOW: N_("Window"), "sentence": N_("Sentence"), "paragraph": N_("Paragraph"), "document": N_("Document")}
MEASURES = {
    "log_dice": N_("logDice"),
    "mi": N_("MI"),
    "t": N_("t-score"),
    "g2": N_("G²"),
    "jaccard": N_("Jaccard"),
    "count": N_("Count"),
}


class Sought(NamedTuple):
    """A node as it was asked for."""

    text: str
    search: SearchSettings
    exclude: tuple[str, ...]
    negation: str = ALL
    negation_model: "Model | None" = None

    @classmethod
    def of(cls, text: str, exclude: str | Iterable[str] = (), /, **settings: Any) -> Self:
        """`settings` may hold others than those of a search."""
        excluded = (exclude,) if isinstance(exclude, str) else tuple(exclude)
        negation = PolaritySettings.from_mapping(settings).negation
        return cls(text, SearchSettings.from_mapping(settings), excluded, negation, settings.get("negation_model"))


@dataclass(frozen=True, kw_only=True)
class CollocationSettings(Settings):
    within: str = setting(
        WINDOW, "Within", "Where two words meet. A window stops at the ends of its sentence.", choices=WITHIN
    )
    left: int = setting(5, "Left", "The words before the node that are in its window.", minimum=0, maximum=WIDEST_SPAN)
    right: int = setting(5, "Right", "The words after the node that are in its window.", minimum=0, maximum=WIDEST_SPAN)
    min_for_mi: int = setting(
        5, "MI from", "MI is undefined for fewer meetings than this, where chance rules it.", minimum=1, maximum=999
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.width:
            raise InputError("The window is empty. Give it at least one word on the left or the right.")

    @property
    def width(self) -> int:
        """The w of the expected count: the positions in a window, or 1 where whole units are counted."""
        return self.left + self.right if self.within == WINDOW else 1


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(Settings):
    within: str = setting("sentence", "Within", "Where two words meet.", choices=WITHIN)
    span: int = setting(5, "Span", "How far apart two words in a window may be.", minimum=1, maximum=WIDEST_SPAN)
    measure: str = setting("jaccard", "Measure", "What makes an edge strong.", choices=MEASURES)
    words: int = setting(80, "Words", "How many words may be in the network.", minimum=2, maximum=MOST_WORDS)
    edges: int = setting(60, "Edges", "How many of the strongest edges are drawn.", minimum=1, maximum=600)
    min_together: int = setting(3, "Least together", "Join no words that meet fewer times than this.", minimum=1)
    seed: int = setting(1, "Seed", "Another seed gives another layout.", minimum=0, advanced=True)

    @property
    def meeting(self) -> CollocationSettings:
        return CollocationSettings(within=self.within, left=self.span, right=self.span, min_for_mi=1)


@dataclass(frozen=True, kw_only=True)
class TopicFilter(WordFilter):
    punctuation: bool = setting(False, "Punctuation", "Show words with no letter or digit.")
    function_words: bool = setting(False, "Function-like", "Show numbers, and words that behave like grammar.")


@dataclass(frozen=True, kw_only=True)
class CollocateFilter(TopicFilter):
    min_count: int = setting(2, "Least count", "Hide words that meet the node fewer times than this.", minimum=1)
    max_count: int = setting(
        0, "Greatest count", "Hide words that meet the node more times than this; 0 sets no limit.", minimum=0
    )
