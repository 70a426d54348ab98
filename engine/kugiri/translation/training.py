"""Learns a translator from parsed and linked pairs."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, ranges
from kugiri.corpus.layer import Layer
from kugiri.labels import Labels
from kugiri.learning.sequences import Sequences
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.parallel.links import Links
from kugiri.parallel.pairs import Bitext
from kugiri.syntax.annotated import held_out, numbered
from kugiri.translation.extraction import extract_rules
from kugiri.translation.language_model import learn_grams
from kugiri.translation.ordering import learn_order
from kugiri.translation.projection import Projection
from kugiri.translation.rules import FEATURES, firsts_of
from kugiri.translation.settings import TranslateSettings
from kugiri.translation.translator import Targets, Translator
from kugiri.translation.trees import NONE, Inventory, Trees
from kugiri.translation.tuning import tune

_NEGLIGIBLE = 0.02
"""If more of the pairs than this were held out, the rules are learned again from all."""


class Parsed(NamedTuple):
    bitext: Bitext
    trees: Layer
    """The source's words with tags and trees. A pair may hold several sentences."""

    def take(self, pairs: Array) -> "Parsed":
        firsts = self.trees.sentences.searchsorted(self.bitext.source.words.sentences)
        return Parsed(self.bitext.take(pairs), self.trees.take_sentences(ranges(firsts[pairs], firsts[pairs + 1])))


def learn_translator(
    training: Parsed, links: Links, settings: TranslateSettings, monitor: Monitor, development: Parsed | None = None
) -> tuple[Translator, float | None]:
    """Return a translator, and its BLEU on the development pairs. Without those, it is tuned on some that are held out.

    No pair is longer than `LONGEST_PAIR`. With too few to spare any, the starting weights stay, and there is no score.
    """
    generator, count = np.random.default_rng(settings.seed), len(training.bitext)
    learned, spared = held_out(count, settings.seed)
    if development is None and (len(spared) == count or not settings.tuning_rounds):
        return _untuned(training, links, settings, generator, monitor), None
    again = development is None and len(spared) > _NEGLIGIBLE * count
    part, own_links = training, links
    if development is None:
        part, own_links, development = (
            training.take(learned),
            _links_of(training.bitext, links, learned),
            training.take(spared),
        )
    first = monitor.part(0, 0.65 if again else 1)
    translator = _untuned(part, own_links, settings, generator, first.part(0, 0.6))
    source, target = development.bitext.source, development.bitext.target
    trees = Trees.of(translator.inventory, source.forms, development.trees, source.words.sentences)
    references = numbered(target.spelt, translator.vocabulary), target.pairs_of(np.arange(len(target.words)))
    weights, score = tune(translator, trees, references, generator, first.part(0.6, 1, _("Tuning the weights")))
    if again:
        translator = _untuned(training, links, settings, generator, monitor.part(0.65, 1))
    return replace(translator, weights=weights), score


def _untuned(
    training: Parsed, links: Links, settings: TranslateSettings, generator: np.random.Generator, monitor: Monitor
) -> Translator:
    source, target = training.bitext.source, training.bitext.target
    inventory = Inventory.of(source.forms, training.trees)
    trees = Trees.of(inventory, source.forms, training.trees, source.words.sentences)
    words = Labels.joined([Labels([""], np.empty(0, np.int32)), target.spelt])
    sources, likeliest = np.full(len(words), NONE, np.int32), np.argsort(links.probability, kind="stable")
    sources[links.target[likeliest]] = links.source[likeliest]
    targets = Targets(words.codes, target.words.sentences, sources)
    projection = Projection(trees, targets.pairs, links.source, links.target)
    part = monitor.part(0, 0.6, _("Extracting treelets and templates"))
    rules = extract_rules(projection, targets.words, inventory.frequent, settings, part)
    order = learn_order(projection, generator, monitor.part(0.6, 0.7, _("Learning word order")))
    part = monitor.part(0.7, 1, _("Learning the language model"))
    grams = learn_grams(Sequences(targets.words, targets.pairs), settings.order, generator, part)
    weights = np.array(list(FEATURES.values()))
    return Translator(settings, inventory, words.values, trees, targets, rules, grams, order, weights)


def _links_of(bitext: Bitext, links: Links, pairs: Array) -> Links:
    """Return the links of `bitext.take(pairs)`."""
    kept, counts = ranges(links.bounds[pairs], links.bounds[pairs + 1]), np.diff(links.bounds)[pairs]
    tokens: list[Ints] = [
        own[kept] + (firsts_of(side.lengths[pairs])[:-1] - side.words.sentences[pairs]).repeat(counts)
        for own, side in ((links.source, bitext.source), (links.target, bitext.target))
    ]
    return Links(tokens[0], tokens[1], links.probability[kept], firsts_of(counts))
