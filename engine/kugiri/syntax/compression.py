"""Learns which words of a sentence can be dropped, and drops them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, Mask, ranges
from kugiri.capacity import require_memory
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.errors import InputError
from kugiri.learning.network.passes import Pass, one_thread_a_product
from kugiri.messages import _
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.syntax.annotated import Annotated, batches, column, heads_in, held_out, require_sentences
from kugiri.syntax.features import Features, checked_keys, embeddings_of, known_features, spelling
from kugiri.syntax.places import place_features, tree_features
from kugiri.syntax.settings import COMPRESSOR, COMPRESSOR_CURVES, CompressionSettings
from kugiri.syntax.transitions.deletion import KEEP, LEANING_UNIT, deletion
from kugiri.syntax.transitions.states import GIVEN_HEAD, GIVEN_LABEL, LEANING, nothing_given
from kugiri.syntax.transitions.training import Plan, Recipe, Trainer
from kugiri.syntax.transitions.transducer import Sentences, Transducer

RECIPE = Recipe(reaches=(1, 2, 4, 8), hidden=1.0, token_dropout=0.2, feature_dropout=0.2, rarity=10.0)

_TREE_COLUMNS = ("upos", "head", "deprel")
_BYTES_TO_LEARN = 2000
_STRONGEST_LEANING = round(8 / LEANING_UNIT)
_HALVINGS = 12


class _Compressor(NamedTuple):
    known: Array
    transducer: Transducer
    parsed: bool
    beam: int

    @classmethod
    def from_model(cls, model: Model) -> "_Compressor":
        if model.kind != COMPRESSOR:
            raise InputError("This model is not a compressor. Choose one that was learned from shortened sentences.")
        try:
            known, beam = checked_keys(model.arrays["features"]), CompressionSettings(beam=model.details["beam"]).beam
            return cls(known, Transducer.from_model(model, deletion(), len(known)), bool(model.details["parsed"]), beam)
        except (LookupError, TypeError, ValueError, InputError):
            raise InputError("The compressor's model is damaged. Learn and save it again.") from None

    def to_model(self) -> Model:
        model = self.transducer.to_model(COMPRESSOR)
        details = {**model.details, "parsed": self.parsed, "beam": self.beam}
        return Model(COMPRESSOR, details, {**model.arrays, "features": self.known})


def needs_trees(model: Model) -> bool:
    """Tell whether a compressor learned from tags and trees, and so must be given them."""
    return bool(model.details.get("parsed"))


def learn_compressor(
    sentences: Annotated,
    kept: Mask,
    settings: CompressionSettings,
    monitor: Monitor,
    *,
    development: tuple[Annotated, Mask] | None = None,
    keep: Callable[[Model], None] | None = None,
) -> Model:
    """Return the compressor that does best on `development`, or else on some sentences that are held out.

    It uses `upos`, `head` and `deprel` if the sentences have them. `keep` is given each model that is the best so far.
    """
    sentences, kept = _take(sentences, kept, np.flatnonzero(_counts(kept, sentences.layer.sentences)))
    require_sentences(sentences.layer)
    require_memory(_BYTES_TO_LEARN * len(kept), _("Learning to compress"))
    if development is None or not len(development[1]):
        shares = held_out(sentences.layer.sentence_count, settings.seed)
        (sentences, kept), development = (_take(sentences, kept, share) for share in shares)
    parsed, (unseen, right) = _has_trees(sentences.layer), development
    known, start = known_features(_features(sentences, parsed), None, settings.width)
    training, trial = _inputs(sentences, known, parsed), _inputs(unseen, known, parsed)
    training.given[:, GIVEN_LABEL] = kept

    def judge(transducer: Transducer, monitor: Monitor) -> float:
        found = transducer.decode(trial, settings.beam, monitor)[0] == KEEP
        return float(2 * (found & right).sum() / (found.sum() + right.sum()))

    def model(transducer: Transducer) -> Model:
        return _Compressor(known, transducer, parsed, settings.beam).to_model()

    plan = Plan(settings.width, settings.epochs, settings.global_epochs, settings.beam)
    trainer = Trainer(deletion(), RECIPE, start, plan, [settings.seed])
    with one_thread_a_product():
        part = monitor.part(0, 1, _("Learning to compress"))
        return model(trainer.best(training, judge, COMPRESSOR_CURVES, part, lambda best: keep and keep(model(best))))


def compress(
    model: Model, corpus: Corpus, words: Layer, monitor: Monitor, *, share: float | None = None, beam: int | None = None
) -> Mask:
    """Return which words are kept: about `share` of each sentence, or as many as the model likes. One always is."""
    known, transducer, parsed, own_beam = _Compressor.from_model(model)
    width, kept = CompressionSettings(beam=own_beam if beam is None else beam).beam, np.empty(len(words), bool)
    if share is not None and not 0 <= share <= 1:
        raise InputError("The share of words to keep is from 0 to 1, not {share}.", share=share)

    def choose(passed: Pass, block: Sentences) -> Ints:
        if share is None:
            return transducer.best(passed, block, width)
        return _of_length(transducer, passed, block, width, share)

    with one_thread_a_product():
        for run, batch, part in batches(words, monitor):
            inputs = _inputs(Annotated(corpus, batch), known, parsed)
            kept[run] = transducer.over_blocks(choose, inputs, width, part)[0] == KEEP
    return kept


def _of_length(transducer: Transducer, passed: Pass, block: Sentences, beam: int, share: float) -> Ints:
    """Search with a reward for each word kept, and find by halving the reward that gives each sentence its length.

    A hard limit would spend its words on the start of the sentence, and cut off the rest.
    """
    lengths = np.diff(block.bounds)
    wanted, leanings = np.maximum(share * lengths, 1), np.zeros(len(lengths), np.int32)
    best, least = np.full((2, len(block.given)), KEEP, np.int32), lengths - wanted
    for halving in range(1, _HALVINGS + 1):
        block.given[:, LEANING] = leanings.repeat(lengths)
        found = transducer.best(passed, block, beam)
        excess = _counts(found[0] == KEEP, block.bounds) - wanted
        best, least = np.where((abs(excess) < least).repeat(lengths), found, best), np.minimum(abs(excess), least)
        leanings += np.where(excess > 0, -_STRONGEST_LEANING, _STRONGEST_LEANING) >> halving
    return best


def _has_trees(layer: Layer) -> bool:
    return all(any(column(layer, name).values) for name in _TREE_COLUMNS)


def _features(sentences: Annotated, parsed: bool) -> list[Features]:
    if parsed and not _has_trees(sentences.layer):
        raise InputError("This compressor learned from parsed sentences. Parse the text first.")
    return [spelling(*sentences), *place_features(*sentences), *(tree_features(sentences.layer) if parsed else [])]


def _inputs(sentences: Annotated, known: Array, parsed: bool) -> Sentences:
    layer, given = sentences.layer, nothing_given(len(sentences.layer))
    if parsed:
        given[:, GIVEN_HEAD] = heads_in(layer)
    return Sentences(embeddings_of(known, _features(sentences, parsed)), layer.sentences, given)


def _take(sentences: Annotated, kept: Mask, chosen: Array) -> tuple[Annotated, Mask]:
    bounds = sentences.layer.sentences
    return sentences.take(chosen), kept[ranges(bounds[chosen], bounds[chosen + 1])]


def _counts(kept: Mask, sentences: Ints) -> Array:
    return np.diff(np.append(0, np.cumsum(kept))[sentences])
