"""Which words can be topics and which are grammar, by one rule that names no string and no script.

A word is function-like when these add up to little:

- rarity: the share of the text that commoner words cover;
- weight: the information in its spelling, beside the average word's;
- script: how rare the words in its first letter's script are, beside the other scripts';
- openness: how varied the words of its class are, where the layer has classes.

The sum's weights are a logistic regression's, on nouns, verbs and adjectives against the other parts of speech in
treebanks of Japanese, Chinese, Thai, English and Spanish. Its constant is then lowered a little, since grammar among
the topics is the worse mistake.
"""

import numpy as np

from kugiri.arrays import Array, Floats, Mask, ranges
from kugiri.corpus.corpus import matching
from kugiri.corpus.scripts import letter_scripts
from kugiri.lexicon.vocabulary import Vocabulary

_WITH_CLASSES = np.array([-4.2, 3.7, 1.3, 8.9, 3.3])
_WITHOUT_CLASSES = np.array([-2.4, 4.9, 1.6, 10.7])
"""A constant, and then a weight for each measure in the order above."""
_ENOUGH_TOKENS = 12_000
_FEWEST_CLASSES = 8
_PRIOR_CHARACTERS = 20


def topic_words(vocabulary: Vocabulary) -> Mask:
    """Return which words have a letter and are not function-like. A group of spellings always counts as a topic."""
    if not len(vocabulary):
        return np.zeros(0, bool)
    copy, (starts, ends) = vocabulary.tokens.index.copy, vocabulary.spans
    counts, lengths = vocabulary.counts.astype(float), ends - starts
    symbols, firsts = copy.symbols[ranges(starts, ends)], np.cumsum(lengths) - lengths
    owners = np.searchsorted(firsts, np.arange(len(symbols)), "right") - 1
    lettered = np.bincount(owners, matching(copy.alphabet, r"\p{L}")[symbols], len(counts)) > 0

    rarity = _rarity(vocabulary.counts)
    uses = np.bincount(symbols, counts[owners])
    information = np.bincount(owners, np.log1p(uses.sum() / uses[symbols]), len(counts)) + 1e-9
    scripts = letter_scripts(copy.alphabet).codes
    script_rarity = _mean_by(scripts[symbols], rarity[owners], counts[owners], len(copy.alphabet))
    script_rarity -= np.average(script_rarity[scripts[symbols]], weights=(counts * lettered)[owners] + 1e-9)
    measures = [
        np.ones_like(counts),
        rarity,
        np.log(information / np.average(information, weights=counts)),
        script_rarity[scripts[copy.symbols[starts]]],
    ]
    classes = vocabulary.usual.get("class")
    if classes and np.count_nonzero(np.bincount(classes.codes)) >= _FEWEST_CLASSES:
        scores = _WITH_CLASSES @ [*measures, _openness(classes.codes, counts)]
    else:
        scores = _WITHOUT_CLASSES @ measures
    topics = lettered & (scores + _leniency(len(vocabulary.words)) > 0)
    topics[list(vocabulary.names)] = True
    return topics


def _leniency(tokens: int) -> float:
    """In a short text, any word that recurs looks common."""
    return float(np.clip(0.8 * np.log(_ENOUGH_TOKENS / tokens), 0, 1.2))


def _rarity(counts: Array) -> Floats:
    """Words of one count share the middle of their stretch of the text."""
    covered = np.bincount(counts) * np.arange(counts.max() + 1, dtype=float)
    return ((np.cumsum(covered[::-1])[::-1] - covered / 2) / covered.sum())[counts]


def _mean_by(groups: Array, values: Floats, weights: Floats, count: int) -> Floats:
    """Return each group's weighted mean, drawn a little towards the mean of all."""
    prior = _PRIOR_CHARACTERS * np.average(values, weights=weights)
    return (np.bincount(groups, values * weights, count) + prior) / (
        np.bincount(groups, weights, count) + _PRIOR_CHARACTERS
    )


def _openness(classes: Array, counts: Floats) -> Floats:
    """Return the entropy of the words in each word's class, as a share of that of all words."""
    within, overall = counts / np.bincount(classes, counts)[classes], counts / counts.sum()
    return np.bincount(classes, within * np.log(within))[classes] / (overall @ np.log(overall))
