"""Training a translator, drafting translations with it, and looking into its rules."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from kugiri.arrays import Mask
from kugiri.capacity import require_memory
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.parallel.alignment import align, learn_aligner
from kugiri.parallel.pairs import Bitext, Side
from kugiri.parallel.settings import AlignSettings
from kugiri.project.models import load_model
from kugiri.project.results import free_name
from kugiri.relay import Relay
from kugiri.table import Table
from kugiri.translation.bleu import bleu_of_lines
from kugiri.translation.browsing import rule_table
from kugiri.translation.checking import damaged, translator_of
from kugiri.translation.cutting import cut_words
from kugiri.translation.drafts import Drafts, drafts_of
from kugiri.translation.explaining import use_table
from kugiri.translation.settings import LONGEST_PAIR, TRANSLATOR, TUNING_CURVE, RuleChoice, TranslateSettings
from kugiri.translation.training import Parsed, learn_translator
from kugiri.translation.translator import RULES, Translator
from kugiri.workspace.documents import AnyPath
from kugiri.workspace.kept_models import KeptModel
from kugiri.workspace.parallel import bitext_of, read_pairs, selected_pairs
from kugiri.workspace.syntax_files import listed_paths
from kugiri.workspace.syntax_models import chosen_model
from kugiri.workspace.syntax_settings import PARSER
from kugiri.workspace.translation_parsing import trees_of
from kugiri.workspace.workspace import IMPORTED, Workspace

Pairs = Bitext | AnyPath | Iterable[AnyPath]

_BYTES_TO_LEARN, _BYTES_TO_TRANSLATE = 2500, 200
"""For each source word."""

_READY: WeakKeyDictionary[Model, Translator] = WeakKeyDictionary()
_READYING = threading.Lock()


def train_translator(
    workspace: Workspace,
    pairs: Pairs | None = None,
    *,
    parser: Model | KeptModel | str | None = None,
    development: Pairs | None = None,
    layer: Layer | str | None = None,
    encoding: str = "",
    monitor: Monitor | None = None,
    **settings: Any,
) -> KeptModel:
    """Learn from pairs, or else from the selected documents and their translations, and keep the translator.

    The `parser` is by default the newest that the workspace keeps. The settings are those of `TranslateSettings`.
    """
    monitor, how, parser = monitor or Monitor(), TranslateSettings(**settings), chosen_model(workspace, PARSER, parser)

    def read(given: Pairs) -> Bitext:
        if isinstance(given, Bitext):
            return given
        parts = [read_pairs(path, encoding=encoding, monitor=monitor.part(0, 0.02)) for path in listed_paths(given)]
        return parts[0] if len(parts) == 1 else _together(parts)

    whole = bitext_of(workspace, layer, Relay(monitor.part(0, 0.02))) if pairs is None else read(pairs)
    wanted = selected_pairs(workspace, whole) if pairs is None else np.ones(len(whole), bool)
    bitext, unseen = _usable(whole, wanted), None if development is None else read(development)
    require_memory(_BYTES_TO_LEARN * len(bitext.source.words), _("Training a translator"))
    if unseen is not None:
        unseen = _usable(unseen, np.ones(len(unseen), bool))
    tuning = None if unseen is None else Parsed(unseen, trees_of(parser, unseen.source, monitor.part(0.02, 0.03)))
    training = Parsed(bitext, trees_of(parser, bitext.source, monitor.part(0.03, 0.35)))
    aligning = Relay(monitor.part(0.35, 0.42, _("Aligning words")))
    links = align(learn_aligner(bitext, AlignSettings(), aligning.part(0, 0.8)), bitext, aligning.part(0.8, 1))
    translator, score = learn_translator(training, links, how, monitor.part(0.42, 1), tuning)

    model = Model.of_parts(TRANSLATOR, [translator.to_model(), parser])
    _READY[model] = translator
    record = asdict(how) | {
        "own_pairs": pairs is None,
        "pairs": len(bitext),
        "empty_pairs": whole.left_out,
        "long_pairs": int(wanted.sum()) - len(bitext),
        "rules": len(translator.rules),
        "bleu": score,
    }
    curves = {name: points for name, points in monitor.curves.items() if name == TUNING_CURVE}
    return workspace.models.keep(_new_name(workspace), model, record, curves, monitor.part(1, 1))


def add_translator(workspace: Workspace, path: Path, monitor: Monitor) -> KeptModel:
    """Keep a saved translator, if it is sound."""
    ready(model := load_model(path))
    return workspace.models.keep(_new_name(workspace), model, {"file": path.name}, {}, monitor)


def translate(
    source: Workspace | Sequence[str],
    model: Model | KeptModel | str | None = None,
    *,
    layer: Layer | str | None = None,
    beam: int | None = None,
    only: slice = slice(None),
    monitor: Monitor | None = None,
) -> Drafts:
    """Translate some strings, or a workspace's selected documents: with a model, or else the newest that it keeps.

    The words and sentences are a layer's, or the files' own. Otherwise each line is cut as the training pairs were.
    `only` takes some of the sentences.
    """
    if not isinstance(source, Workspace):
        source = Workspace(Corpus.from_texts([source] if isinstance(source, str) else source))
    monitor, model = monitor or Monitor(), chosen_translator(source, model)
    words = words_to_translate(source, model, layer, monitor.part(0, 0.02))
    words = words.take_sentences(np.arange(words.sentence_count)[only])
    return replace(translate_words(model, source.corpus, words, monitor.part(0.02, 1), beam), selected=source.selected)


def words_to_translate(workspace: Workspace, model: Model, layer: Layer | str | None, monitor: Monitor) -> Layer:
    def cut() -> Layer:
        return cut_words(workspace.corpus, set(ready(model).inventory.words), monitor)

    words = (
        workspace.layer(layer) if isinstance(layer, str) else workspace.layers.get(IMPORTED) if layer is None else layer
    )
    if words is None:
        words = workspace.where().computed("words to translate", model, cut, monitor)
    return words.within(workspace.corpus, workspace.selected)


def translate_words(model: Model, corpus: Corpus, words: Layer, monitor: Monitor, beam: int | None = None) -> Drafts:
    """Return a draft of each sentence of any layer."""
    translator, source, parser = ready(model), Side(corpus, words), model.part(PARSER)
    beam = translator.settings.beam if beam is None else TranslateSettings(beam=beam).beam
    if not parser:
        raise damaged()
    require_memory(_BYTES_TO_TRANSLATE * len(words), _("Translating"))
    parsed = trees_of(parser, source, monitor.part(0, 0.2))
    return drafts_of(
        translator, source, parsed, beam, np.ones(len(corpus), bool), monitor.part(0.2, 1, _("Translating"))
    )


def translation_rules(model: Model | KeptModel, **choice: Any) -> Table:
    """Return a translator's treelets and templates, the commonest first. The choices are those of `RuleChoice`."""
    return rule_table(ready(model.model if isinstance(model, KeptModel) else model), RuleChoice(**choice))


def rules_used(drafts: Drafts) -> Table:
    """Return the rules that made each draft."""
    return use_table(drafts)


def score_translations(drafts: Sequence[str], references: Sequence[str]) -> float:
    """Return BLEU from 0 to 100, on the words that white space parts."""
    if len(drafts) != len(references):
        raise InputError(
            "There are {count} drafts and {other_count} references. Give one reference for each line.",
            count=len(drafts),
            other_count=len(references),
        )
    return bleu_of_lines(drafts, references)


def chosen_translator(workspace: Workspace, model: Model | KeptModel | str | None = None) -> Model:
    """Return a translator, or the kept one of that name, or else the newest."""
    if model is None and not workspace.models.names(TRANSLATOR):
        raise InputError("There is no translator yet. Train one from pairs of sentences, or give a saved model.")
    return chosen_model(workspace, TRANSLATOR, model)


def ready(model: Model) -> Translator:
    """Check a model, once, and keep its look-up tables for as long as it lives."""
    if model.kind != TRANSLATOR:
        raise InputError(
            "This is a model of the kind {kind}, not {wanted}. Choose another.", kind=model.kind, wanted=TRANSLATOR
        )
    with _READYING:
        if model not in _READY:
            if not (rules := model.part(RULES)):
                raise damaged()
            _READY[model] = translator_of(rules)
        return _READY[model]


def _new_name(workspace: Workspace) -> str:
    return free_name(TRANSLATOR, workspace.models.names(TRANSLATOR))


def _usable(bitext: Bitext, wanted: Mask) -> Bitext:
    usable = wanted & (np.maximum(bitext.source.lengths, bitext.target.lengths) <= LONGEST_PAIR)
    if not usable.any():
        raise InputError(
            "There is no pair of at most {limit} words a side to learn from. "
            "Give a sentence and its translation in each row.",
            limit=LONGEST_PAIR,
        )
    return bitext if usable.all() else bitext.take(np.flatnonzero(usable))


def _together(parts: Sequence[Bitext]) -> Bitext:
    sides = [part.source.corpus for part in parts], [part.target.corpus for part in parts]
    return Bitext.of_lines(*([text for corpus in side for text in corpus.texts()] for side in sides))
