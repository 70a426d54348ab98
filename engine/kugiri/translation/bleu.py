"""BLEU (Papineni et al. 2002) against one reference, on the words as they are."""

from collections.abc import Sequence

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.labels import Labels
from kugiri.translation.trees import hashed

_LONGEST = 4
_LENGTH, _REFERENCE = _LONGEST, _LONGEST + 1

Text = tuple[Array, Array]
"""Words as numbers, and the sentence of each, in order."""


def statistics(drafts: Text, pairs: Array, references: Text) -> Floats:
    """Return each draft's matches of one to four words, its length and its reference's, then its n-grams."""
    (words, owners), (right, right_owners) = drafts, references
    table = np.zeros((len(pairs), 2 * _LONGEST + 2))
    table[:, _LENGTH] = np.bincount(owners, minlength=len(pairs))
    table[:, _REFERENCE] = np.bincount(right_owners, minlength=pairs.max(initial=0) + 1)[pairs]
    keys, right_keys = pairs[owners], right_owners
    for extra in range(_LONGEST):
        keys, right_keys = (
            hashed(keys[: len(words[extra:])], words[extra:]),
            hashed(right_keys[: len(right[extra:])], right[extra:]),
        )
        known, allowed = np.unique(
            right_keys[right_owners[: len(right_keys)] == right_owners[extra:]], return_counts=True
        )
        table[:, _REFERENCE + 1 + extra] = np.maximum(table[:, _LENGTH] - extra, 0)
        if len(known):
            grams = known.searchsorted(keys).clip(max=len(known) - 1)
            hits = np.flatnonzero((known[grams] == keys) & (owners[: len(keys)] == owners[extra:]))
            met, counts = np.unique(owners[hits].astype(np.int64) * len(known) + grams[hits], return_counts=True)
            table[:, extra] = np.bincount(met // len(known), np.minimum(counts, allowed[met % len(known)]), len(pairs))
    return table


def bleu(table: Floats, smoothing: float = 0.0) -> Floats:
    """Return a score from 0 to 100 for each row of statistics. `smoothing` is added to the counts and the reference.

    Without it, lengths that match nowhere count as a half, a quarter and so on of a match, as in NIST's script.
    """
    matches, grams = table[..., :_LONGEST] + smoothing, table[..., _REFERENCE + 1 :] + smoothing
    floors = 0.5 ** np.cumsum(matches == 0, axis=-1)
    precisions = np.where(matches > 0, matches, floors) / np.maximum(grams, 1)
    brevity = np.minimum(1 - (table[..., _REFERENCE] + smoothing) / np.maximum(table[..., _LENGTH], 1), 0)
    return 100 * np.exp(brevity + np.log(precisions).mean(axis=-1)) * ((matches[..., 0] > 0) & (grams[..., -1] > 0))


def bleu_of_lines(drafts: Sequence[str], references: Sequence[str]) -> float:
    lines = [line.split() for line in (*drafts, *references)]
    words = Labels.of(word for line in lines for word in line).codes
    owners = np.arange(len(lines)).repeat([len(line) for line in lines])
    own = owners < len(drafts)
    texts = (words[own], owners[own]), (words[~own], owners[~own] - len(drafts))
    return float(bleu(statistics(texts[0], np.arange(len(drafts)), texts[1]).sum(axis=0)))
