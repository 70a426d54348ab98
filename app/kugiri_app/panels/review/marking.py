"""Turns the engine's sentence, which counts code points, into the graphemes that the widget draws."""

from bisect import bisect_left
from collections.abc import Container
from itertools import pairwise

from kugiri.review import shown
from kugiri_app.widgets.gap_marks import Gap
from kugiri_app.widgets.sentence_view import Marked, Tag


def stops(view: shown.SentenceView) -> list[int]:
    """Return the offsets at which the cursor can stand: the end of each grapheme."""
    return [*(gap.offset for gap in view.gaps), len(view.text)]


def marked(view: shown.SentenceView, tag_set: Container[str] = ()) -> Marked:
    """Suggest only the tags that accepting the sentence would decide: those in the tag set."""
    ends = stops(view)
    graphemes = [view.text[start:end] or "…" for start, end in pairwise([0, *ends])]
    gaps = [Gap(gap.cut, gap.state is not None, gap.state == "unknown", gap.doubt, gap.disputed) for gap in view.gaps]
    tags = {
        bisect_left(ends, word.end): Tag(word.tag or word.suggested, decided=bool(word.tag))
        for word in view.words
        if word.tag or word.suggested in tag_set
    }
    return Marked(graphemes, gaps, tags)
