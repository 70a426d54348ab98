"""Compares groups by their words."""

import numpy as np

from kugiri.arrays import Ints, Mask
from kugiri.capacity import require_memory
from kugiri.comparison.comparison import Comparison, Rows, places_in_groups
from kugiri.comparison.groups import Groups
from kugiri.comparison.keyness import Items, keyness
from kugiri.comparison.settings import ComparisonSettings
from kugiri.corpus.columns import by_document
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel
from kugiri.lexicon.topics import topic_words
from kugiri.lexicon.vocabulary import Vocabulary
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.threads import blocks

_BYTES_A_TOKEN = 8
"""Of the words that are tested."""


def compare_words(
    vocabulary: Vocabulary, allowed: Mask, groups: Groups, settings: ComparisonSettings, monitor: Monitor
) -> Comparison:
    """Test the `allowed` words. Words never overlap, so there is nothing to fold."""
    allowed = allowed & (vocabulary.counts >= settings.min_documents)
    if settings.rows == "topics":
        allowed &= topic_words(vocabulary)
    counts = (vocabulary.counts * allowed).astype(np.int32)
    require_memory(_BYTES_A_TOKEN * int(counts.sum()), _("Comparing"))
    items = Items(np.empty(counts.sum(), np.int32), (np.cumsum(counts) - counts).astype(np.int32), counts)
    places = items.firsts.copy()
    for start, stop in blocks(len(vocabulary.words), 1 << 22):
        monitor.progress(0.3 * start / len(vocabulary.words))
        _gather(vocabulary.words[start:stop], vocabulary.tokens.starts[start:stop], allowed, places, items.positions)
    chosen = np.flatnonzero(allowed).astype(np.int32)
    keys, tested, _groups_at = keyness(items, chosen, groups, settings.min_documents, 0.0, monitor.part(0.3, 0.8))
    rows = Rows(
        keys,
        places_in_groups(keys),
        by_document(vocabulary.word_column(), keys.items),
        lambda row: vocabulary.text(keys.items[row]),
        lambda row: vocabulary.hits(keys.items[row]),
    )
    return Comparison.of(groups, settings, items, rows, tested, monitor.part(0.8, 1))


@kernel
def _gather(words: Ints, starts: Ints, allowed: Mask, places: Ints, positions: Ints) -> None:
    for token, word in enumerate(words):
        if allowed[unsigned(word)]:
            positions[unsigned(places[unsigned(word)])] = starts[token]
            places[unsigned(word)] += 1
