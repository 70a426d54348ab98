"""Scores of one layer's tags and trees against another's: those of the CoNLL 2018 shared task (Zeman et al. 2018)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.scores import Agreement, measure_table
from kugiri.labels import Labels
from kugiri.messages import N_, _
from kugiri.monitor import Monitor
from kugiri.syntax.scores_alignment import UNALIGNED, gold_words
from kugiri.syntax.trees import NO_HEAD, ROOT, Tree, column_of, heads_of, universal, where
from kugiri.table import Column, Table, number_column, text_column

MEASURES = {
    "tokens": N_("Pieces of text that are cut alike"),
    "sentences": N_("Sentences that begin and end alike"),
    "words": N_("Words, including those of multiword tokens"),
    "upos": N_("Universal tags"),
    "xpos": N_("The treebank's own tags"),
    "ufeats": N_("Universal features"),
    "alltags": N_("Both tags and the features"),
    "lemmas": N_("Lemmas"),
    "uas": N_("Heads"),
    "las": N_("Heads with their relations"),
    "clas": N_("Heads and relations of content words"),
    "mlas": N_("Content words with their tags, features and function words"),
    "blex": N_("Content words with their lemmas"),
}

_CONTENT = {
    *("nsubj", "obj", "iobj", "csubj", "ccomp", "xcomp", "obl", "vocative", "expl", "dislocated", "advcl", "advmod"),
    *("discourse", "nmod", "appos", "nummod", "acl", "amod", "conj", "fixed", "flat", "compound", "list"),
    *("parataxis", "orphan", "goeswith", "reparandum", "root", "dep"),
}
_FUNCTIONAL = {"aux", "cop", "mark", "det", "clf", "case", "cc"}
_FEATURES = {
    *("PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender", "Animacy", "Number", "Case", "Definite"),
    *("Degree", "VerbForm", "Mood", "Tense", "Aspect", "Voice", "Evident", "Polarity", "Person", "Polite"),
}


class Measured(NamedTuple):
    agreement: Agreement
    wrong: Mask
    """The predicted words at which it went wrong."""


@dataclass(frozen=True, eq=False)
class TreeScores:
    """`scores["las"]` is an `Agreement`, with `precision`, `recall` and `f1`."""

    gold: Layer
    predicted: Layer
    partners: Ints
    """The gold word of each predicted one, or `UNALIGNED`."""
    scored: Mask
    """The predicted words that lie in a gold sentence."""
    measures: Mapping[str, Measured]

    def __getitem__(self, measure: str) -> Agreement:
        return self.measures[measure].agreement

    def table(self) -> Table:
        """Return `measure value`, with the F1 of each measure."""
        counts = {"gold_words": self["words"].reference, "predicted_words": self["words"].predicted}
        return measure_table({name: self[name].f1 for name in MEASURES} | counts)

    def summary(self) -> str:
        template = _("Words {words:.4f}, UPOS {upos:.4f}, UAS {uas:.4f}, LAS {las:.4f}, over {count:,} gold words.")
        return template.format(count=len(self.gold), **{name: self[name].f1 for name in MEASURES})

    def details(self) -> Table:
        """Return `measure precision recall f1 gold predicted correct meaning`, in the order of `MEASURES`."""
        counts = np.array([self[name] for name in MEASURES])
        meanings = text_column("meaning", _("Meaning"), list(map(_, MEASURES.values())))
        return Table.of(
            [text_column("measure", _("Measure"), list(MEASURES)), *_ratios(*counts.T), meanings], len(counts)
        )

    @cached_property
    def relations(self) -> Labels:
        """The relations, less their subtypes, of the gold words and then of the predicted ones."""
        return _both_columns(self.gold, self.predicted, "deprel", universal)

    def by_relation(self) -> Table:
        """Return `relation precision recall f1 gold predicted correct`. Rows are codes of `relations`."""
        names, (gold, predicted) = self.relations.values, np.split(self.relations.codes, [len(self.gold)])
        right = self.scored & ~self.measures["las"].wrong
        counts = [np.bincount(each, minlength=len(names)) for each in (gold, predicted[self.scored], predicted[right])]
        table = Table.of([text_column("relation", _("Relation"), names), *_ratios(*counts)], len(names))
        return table.where(counts[0] + counts[1] > 0).sorted_by("gold", descending=True)

    def wrong_in(self, relation: int) -> Mask:
        """Return the predicted words that were wrongly given a relation, or wrongly denied it."""
        gold, predicted = np.split(self.relations.codes == relation, [len(self.gold)])
        return self.measures["las"].wrong & (predicted | _of_partners(gold, self.partners, False))

    def expected(self, tree: Tree, sentence: int) -> Tree | None:
        """Return the gold tags and tree over the words of a predicted sentence. A word that gold lacks has none."""
        tokens = slice(*self.predicted.sentences[sentence : sentence + 2].tolist())
        if not self.scored[tokens].any():
            return None
        partners = self.partners[tokens].tolist()
        numbers = {ROOT: ROOT} | {partner: word for word, partner in enumerate(partners) if partner >= 0}

        def cells(name: str) -> list[str]:
            return [column_of(self.gold, name)[partner] if partner >= 0 else "" for partner in partners]

        heads = [numbers.get(int(self._gold_heads[each]), NO_HEAD) if each >= 0 else NO_HEAD for each in partners]
        return replace(tree, upos=cells("upos"), xpos=cells("xpos"), heads=heads, deprels=cells("deprel"))

    @cached_property
    def _gold_heads(self) -> Ints:
        return heads_of(self.gold)


def compare_trees(corpus: Corpus, gold: Layer, predicted: Layer, monitor: Monitor) -> TreeScores:
    """Score the predicted words that overlap the gold's sentences."""
    partners = gold_words(corpus, gold, predicted, monitor)
    firsts, lasts = gold.sentence_spans
    aligned = partners >= 0
    scored = aligned | (firsts.searchsorted(predicted.ends) > lasts.searchsorted(predicted.starts, "right"))

    def of_gold(values: Array) -> Array:
        return _of_partners(values, partners, 0)

    def agree(name: str, respell: Callable[[str], str] = str) -> Mask:
        ours, theirs = np.split(_both_columns(gold, predicted, name, respell).codes, [len(gold)])
        return aligned & (of_gold(ours) == theirs)

    def among(relations: set[str]) -> list[Mask]:
        return [
            where(column_of(each, "deprel"), lambda name: universal(name) in relations) for each in (gold, predicted)
        ]

    upos, xpos, features = agree("upos"), agree("xpos"), agree("feats", _universal_features)
    lemmas = agree("lemma") | (aligned & ~of_gold(where(column_of(gold, "lemma"), bool)))
    gold_heads, heads = heads_of(gold), heads_of(predicted)
    attached = aligned & (heads != NO_HEAD) & (of_gold(gold_heads) == np.where(heads < 0, heads, partners[heads]))
    labelled = attached & agree("deprel", universal)

    # Two words have the same function words if all of either's are right.
    (gold_functional, functional), whole = among(_FUNCTIONAL), labelled & upos & features
    right, own = _children(heads, functional & whole), _children(heads, functional)
    with_function_words = whole & (right == own) & (right == of_gold(_children(gold_heads, gold_functional)))

    def of_words(right: Mask, counted: list[Mask] | None = None) -> Measured:
        ours, theirs = counted or (np.ones(len(gold), bool), scored)
        counts = ours, theirs & scored, right & theirs
        return Measured(Agreement(*(int(each.sum()) for each in counts)), scored & ~right & (theirs | of_gold(ours)))

    content = among(_CONTENT)
    measures = {
        "tokens": _of_spans(_tokens(gold), _tokens(predicted), scored),
        "sentences": _of_spans(_sentences(gold), _sentences(predicted), scored),
        "words": of_words(aligned),
        "upos": of_words(upos),
        "xpos": of_words(xpos),
        "ufeats": of_words(features),
        "alltags": of_words(upos & xpos & features),
        "lemmas": of_words(lemmas),
        "uas": of_words(attached),
        "las": of_words(labelled),
        "clas": of_words(labelled, content),
        "mlas": of_words(with_function_words, content),
        "blex": of_words(labelled & lemmas, content),
    }
    return TreeScores(gold, predicted, partners, scored, measures)


class _Spans(NamedTuple):
    starts: Ints
    ends: Ints
    words: Array
    """The first word of each."""


def _tokens(layer: Layer) -> _Spans:
    words = np.flatnonzero(layer.surface)
    return _Spans(layer.starts[words], layer.ends[words], words)


def _sentences(layer: Layer) -> _Spans:
    return _Spans(*layer.sentence_spans, layer.sentences[:-1])


def _of_spans(gold: _Spans, predicted: _Spans, scored: Mask) -> Measured:
    counted = np.logical_or.reduceat(scored, predicted.words)
    places = gold.starts.searchsorted(predicted.starts)
    right = (np.append(gold.starts, -1)[places] == predicted.starts) & (
        np.append(gold.ends, -1)[places] == predicted.ends
    )
    wrong = np.zeros(len(scored), bool)
    wrong[predicted.words[counted & ~right]] = True
    return Measured(Agreement(len(gold.starts), int(counted.sum()), int(right.sum())), wrong)


def _of_partners(values: Array, partners: Ints, otherwise: int) -> Array:
    return np.append(values, np.full(-UNALIGNED, otherwise, values.dtype))[partners]


def _children(heads: Ints, counted: Mask) -> Array:
    return np.bincount(heads[counted & (heads >= 0)], minlength=len(heads))


def _both_columns(gold: Layer, predicted: Layer, name: str, respell: Callable[[str], str]) -> Labels:
    columns = (column_of(layer, name) for layer in (gold, predicted))
    return Labels.joined(Labels(list(map(respell, each.values)), each.codes) for each in columns)


def _universal_features(features: str) -> str:
    return "|".join(sorted(each for each in features.split("|") if each.partition("=")[0] in _FEATURES))


def _ratios(gold: Array, predicted: Array, correct: Array) -> list[Column]:
    with np.errstate(invalid="ignore"):
        return [
            number_column("precision", _("Precision"), correct / predicted),
            number_column("recall", _("Recall"), correct / gold),
            number_column("f1", _("F1"), 2 * correct / (gold + predicted)),
            number_column("gold", _("In the gold"), gold),
            number_column("predicted", _("Predicted"), predicted),
            number_column("correct", _("In both"), correct),
        ]
