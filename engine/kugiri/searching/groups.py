"""Finds the members of a word group."""

from collections.abc import Callable

import numpy as np

from kugiri.corpus.hits import Hits
from kugiri.corpus.index import Index
from kugiri.corpus.letters import Letters
from kugiri.lexicon.groups import WordGroup
from kugiri.monitor import Monitor
from kugiri.searching.tokens import Tokens
from kugiri.searching.words import find_words


def find_group(index: Index, group: WordGroup, tokens: Callable[[], Tokens], monitor: Monitor) -> Hits:
    """Return a group's spellings as rules find them, or its list as whole words. A hit inside another counts once."""
    letters, words = Letters(index, np.ones(len(index.corpus), bool)), None if group.spellings else tokens()
    parts = []
    for done, text in enumerate(group.words):
        monitor.progress(done / len(group.words))
        parts.append(letters.whole(text) if words is None else find_words(words, text, Monitor()))
    return Hits.joined(index, parts)
