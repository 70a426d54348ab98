"""Learns a tagger and a parser from a treebank, and applies them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from kugiri.arrays import Array, Ints, ranges
from kugiri.capacity import require_memory
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.labels import Labels
from kugiri.learning.network.passes import one_thread_a_product
from kugiri.messages import _
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.syntax.analyser import Analyser, given_arcs, given_tags
from kugiri.syntax.annotated import Annotated, batches, heads_in, held_out, numbered, require_sentences
from kugiri.syntax.features import Vectors, embeddings_of, known_features, spelling
from kugiri.syntax.settings import PARSER_CURVES, TAGGER_CURVES, SyntaxSettings
from kugiri.syntax.transitions.states import NONE, ROOT, nothing_given
from kugiri.syntax.transitions.training import Plan, Recipe, Trainer
from kugiri.syntax.transitions.transducer import Sentences, Transducer
from kugiri.syntax.treebank import answers_of, labelled_attachment, tag_accuracy
from kugiri.syntax.trees import column_of

__all__ = ["Annotated", "apply_syntax", "learn_syntax"]

TAGGER = Recipe(reaches=(1, 2), hidden=1.0)
PARSER = Recipe(reaches=(1, 2, 4, 1), hidden=1.4)

_FOLDS = 4
_DRAFT_WORDS = 15_000
_BYTES_TO_LEARN, _BYTES_TO_APPLY = 2000, 16
"""For each word."""


def learn_syntax(
    treebank: Annotated,
    settings: SyntaxSettings,
    monitor: Monitor,
    *,
    development: Annotated | None = None,
    vectors: Vectors | None = None,
    keep: Callable[[Model], None] | None = None,
    tags_only: bool = False,
) -> Model:
    """Return the tagger and parser that do best on `development`, or else on some sentences that are held out.

    `keep` is given a whole model within seconds, and then each one that is better. With `tags_only`, the parser
    stays a draft.
    """
    require_sentences(treebank.layer)
    require_memory(_BYTES_TO_LEARN * len(treebank.layer), _("Learning syntax"))
    if development is None or not len(development.layer):
        treebank, development = map(treebank.take, held_out(treebank.layer.sentence_count, settings.seed))
    with one_thread_a_product():
        course = _Course(treebank, development, settings, vectors, keep)
        if tags_only:
            parser = course.draft(monitor.part(0, 0.1, _("Learning a first draft")))
            return course.model(course.tagger(parser, monitor.part(0.1, 1, _("Learning tags"))), parser)
        draft = course.draft(monitor.part(0, 0.02, _("Learning a first draft"))) if keep else None
        tagger = course.tagger(draft, monitor.part(0.02, 0.15, _("Learning tags")))
        tags = course.jackknifed_tags(monitor.part(0.15, 0.28, _("Tagging the treebank in folds")))
        return course.model(tagger, course.parser(tagger, tags, monitor.part(0.28, 1, _("Learning trees"))))


def apply_syntax(
    model: Model,
    corpus: Corpus,
    words: Layer,
    monitor: Monitor,
    *,
    beam: int | None = None,
    fixed: Mapping[str, Labels] | None = None,
) -> Layer:
    """Return the words with new `upos`, `head` and `deprel`, and `xpos` if the model has it. Each sentence is one tree.

    `fixed` has those columns too, empty where nothing is decided. The search follows it as far as it can.
    """
    scheme, known, tagger, parser, own_beam = Analyser.from_model(model)
    beam = SyntaxSettings(beam=own_beam if beam is None else beam).beam
    require_memory(_BYTES_TO_APPLY * len(words), _("Parsing"))
    upos, xpos, heads, relations = np.empty((4, len(words)), np.int32)
    names = Labels.of([*scheme.relations, scheme.root])

    with one_thread_a_product():
        for run, batch, part in batches(words, monitor):
            decided = replace(batch, columns={name: labels.take(run) for name, labels in (fixed or {}).items()})
            given = given_tags(_decided(decided, "upos", scheme.upos), _decided(decided, "xpos", scheme.xpos))
            plain = Sentences(embeddings_of(known, [spelling(corpus, batch)]), batch.sentences, given)
            tags = scheme.tags(tagger, plain, beam, part.part(0, 0.25))
            given = given_arcs(heads_in(decided), _decided(decided, "deprel", scheme.relations), batch.sentences)
            found, labels = scheme.trees(parser, scheme.tagged(known, plain, tags, given), beam, part.part(0.25, 1))
            upos[run], xpos[run] = tags.T
            heads[run], relations[run] = np.where(found == ROOT, 0, found + 1), names.codes[labels]
    columns = {
        "upos": Labels(scheme.upos, upos),
        **({"xpos": Labels(scheme.xpos, xpos)} if any(scheme.xpos) else {}),
        "head": Labels(list(map(str, range(heads.max(initial=0) + 1))), heads),
        "deprel": Labels(names.values, relations),
    }
    return replace(words, columns={**words.columns, **columns})


def _decided(layer: Layer, name: str, values: Sequence[str]) -> Ints:
    labels = column_of(layer, name)
    return np.where(numbered(labels, [""]) == NONE, numbered(labels, values), NONE)


class _Course:
    """The steps of learning from one treebank."""

    def __init__(
        self,
        treebank: Annotated,
        development: Annotated,
        settings: SyntaxSettings,
        vectors: Vectors | None,
        keep: Callable[[Model], None] | None,
    ) -> None:
        self._settings, self._gold, self._keep = settings, development.layer, keep
        self._scheme, self._tags, self._arcs = answers_of(treebank.layer, settings.system)
        spelt = spelling(*treebank)
        parts = [spelt, *self._scheme.tag_features(self._tags)]
        self._known, self._start = known_features(parts, vectors, settings.width)
        self._words = Sentences(
            embeddings_of(self._known, [spelt]), treebank.layer.sentences, given_tags(*self._tags.T)
        )
        features = embeddings_of(self._known, [spelling(*development)])
        self._unseen = Sentences(features, self._gold.sentences, nothing_given(len(features)))

    def draft(self, monitor: Monitor) -> Transducer:
        """Keep a model of one short epoch, so that there is something to keep if training is cancelled."""
        count = len(self._words.bounds) - 1
        some = np.arange(0, count, math.ceil(len(self._tags) / _DRAFT_WORDS))
        trees = self._scheme.tagged(self._known, self._words, self._tags, self._arcs)
        *_earlier, tagger = self._tagger(1, 0, 1).epochs(self._words.take(some), monitor.part(0, 0.3))
        *_earlier, parser = self._parser(1, 0, 1).epochs(trees.take(some), monitor.part(0.3, 1))
        self._offer(tagger, parser)
        return parser

    def tagger(self, draft: Transducer | None, monitor: Monitor) -> Transducer:
        def judge(tagger: Transducer, monitor: Monitor) -> float:
            return tag_accuracy(self._scheme, self._gold, self._unseen_tags(tagger, monitor))

        def offer(tagger: Transducer) -> None:
            if draft:
                self._offer(tagger, draft)

        trainer = self._tagger(math.ceil(0.6 * self._settings.epochs), math.ceil(self._settings.global_epochs / 3), 0)
        return trainer.best(self._words, judge, TAGGER_CURVES, monitor, offer)

    def jackknifed_tags(self, monitor: Monitor) -> Ints:
        """Tag each fold with a tagger that learned from the others, so that the parser meets the errors it will get."""
        words, tags, count = self._words, np.empty_like(self._tags), len(self._words.bounds) - 1
        # In runs, since the sentences of one document share their rare words.
        folds: Array = np.arange(count) // math.ceil(count / 100) % _FOLDS
        for fold in range(min(_FOLDS, count)):
            part, own = monitor.part(fold / _FOLDS, (fold + 1) / _FOLDS), np.flatnonzero(folds == fold)
            trainer = self._tagger(math.ceil(self._settings.epochs / 5), 0, 2 + fold)
            *_earlier, tagger = trainer.epochs(words.take(np.flatnonzero(folds != fold)), part)
            places = ranges(words.bounds[own], words.bounds[own + 1])
            unseen = words.take(own)._replace(given=nothing_given(len(places)))
            tags[places] = self._scheme.tags(tagger, unseen, 1, part.part(1, 1))
        return tags

    def parser(self, tagger: Transducer, tags: Ints, monitor: Monitor) -> Transducer:
        scheme, settings = self._scheme, self._settings
        unseen = scheme.tagged(
            self._known, self._unseen, self._unseen_tags(tagger, monitor.part(0, 0)), self._unseen.given
        )

        def judge(parser: Transducer, monitor: Monitor) -> float:
            return labelled_attachment(scheme, self._gold, *scheme.trees(parser, unseen, settings.beam, monitor))

        trees = scheme.tagged(self._known, self._words, tags, self._arcs)
        trainer = self._parser(settings.epochs, settings.global_epochs, 0)
        return trainer.best(trees, judge, PARSER_CURVES, monitor, lambda best: self._offer(tagger, best))

    def model(self, tagger: Transducer, parser: Transducer) -> Model:
        return Analyser(self._scheme, self._known, tagger, parser, self._settings.beam).to_model()

    def _tagger(self, epochs: int, global_epochs: int, number: int) -> Trainer:
        plan = Plan(self._settings.width, epochs, global_epochs, self._settings.beam)
        return Trainer(self._scheme.tagging, TAGGER, self._start, plan, [self._settings.seed, 0, number])

    def _parser(self, epochs: int, global_epochs: int, number: int) -> Trainer:
        plan = Plan(self._settings.width, epochs, global_epochs, self._settings.beam)
        return Trainer(self._scheme.parsing, PARSER, self._start, plan, [self._settings.seed, 1, number])

    def _unseen_tags(self, tagger: Transducer, monitor: Monitor) -> Ints:
        return self._scheme.tags(tagger, self._unseen, self._settings.beam, monitor)

    def _offer(self, tagger: Transducer, parser: Transducer) -> None:
        if self._keep:
            self._keep(self.model(tagger, parser))
