"""Learns cues and then their scopes, in two steps as Morante, Liekens and Daelemans (2008) do."""

from collections import Counter
from typing import Any

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask
from kugiri.corpus.spans import Spans
from kugiri.errors import InputError
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.negation.annotations import Lesson, lesson, pair_keys
from kugiri.negation.cues import Cues, Pattern, clitic_cutter, occurrences
from kugiri.negation.features import Features, Lexicon, affix_features, scope_features, selected, word_cue_features
from kugiri.negation.judges import JUDGES, Task
from kugiri.negation.scopes import Chains, negation_spans_of
from kugiri.negation.tasks import AFFIX_CUES, SCOPES, SECOND_OPINION, WORD_CUES
from kugiri.negation.trees import Trees
from kugiri.negation.words import Words, among
from kugiri.threads import blocks

PLAIN = "plain"
"""The detector for words that have no columns."""

_CUES_AT_ONCE = 1000
_PAIRS_NEEDED = 3
_DOUBT = 0.1
"""The nearest neighbours are far slower than the CRF, and are not asked where it is surer than this."""


def learn_detector(kind: str, words: Words, spans: Spans, learner: str, monitor: Monitor) -> Model:
    """Learn from some words, with whatever columns they have."""
    first = "crf" if learner == "both" else learner
    taught, lexicon = lesson(words, spans), Lexicon.of(words, monitor.part(0, 0.2))
    if not taught.patterns:
        raise InputError("No cue lies in a sentence that is fully marked. Accept some sentences that have one.")
    traits, (candidates, answers), parts = lexicon.traits(words), _candidates(words, taught), []
    for task, chosen, features in _cue_questions(words, traits, lexicon, candidates):
        alone = np.arange(len(chosen) + 1, dtype=np.int32)
        parts.append(_learn(task, first, features, alone, answers[chosen], monitor.part(0.2, 0.2)))
    cues, chains = taught.cues, Chains.of(words, taught.cues)
    if len(chains.tokens):
        inside = among(pair_keys(cues, chains.cues, chains.tokens), taught.scopes) | chains.in_cue(cues)
        features = scope_features(words, traits, Trees.of(words), cues, chains)
        parts.append(_learn(SCOPES, first, features, chains.bounds, inside, monitor.part(0.2, 1)))
        if learner == "both":
            parts.append(_learn(SECOND_OPINION, "knn", features, chains.bounds, inside, monitor.part(1, 1)))
    covered = among(pair_keys(cues, np.arange(len(cues.tokens)), cues.tokens[:, 0]), taught.scopes)[~cues.is_affix]
    details = {"patterns": taught.patterns, "covers_cue": bool(2 * covered.sum() > len(covered))}
    return Model.of_parts(kind, [Model("cues", details | {"joined": _joined(words, cues)}, lexicon._asdict()), *parts])


class LearnedDetector:
    def __init__(self, model: Model) -> None:
        """A model that is damaged raises one of the usual errors of taking data apart."""
        own: Any = model.part("cues")
        self._patterns = [Pattern.checked(*pattern) for pattern in own.details["patterns"]]
        self._joined = {str(word): int(place) for word, place in own.details["joined"].items() if 0 < place < len(word)}
        self._covers_cue = bool(own.details["covers_cue"])
        self._lexicon = Lexicon(*(own.arrays[name].astype(np.int32).ravel() for name in Lexicon._fields))
        tasks = WORD_CUES, AFFIX_CUES, SCOPES, SECOND_OPINION
        self._parts = {task.name: part for task in tasks if (part := model.part(task.name))}
        if len(self._lexicon.classes) != len(self._lexicon.classed) or (model.kind == PLAIN) != bool(
            len(self._lexicon.classes)
        ):
            raise ValueError("the classes do not fit their words")
        self._judges = {name: JUDGES[part.details["learner"]](part) for name, part in self._parts.items()}

    def __call__(self, words: Words, monitor: Monitor) -> list[Spans]:
        words = words if words.layer.columns else words.cut(clitic_cutter(self._patterns, self._joined))
        candidates, traits = occurrences(words, self._patterns), self._lexicon.traits(words)
        accepted = np.zeros(len(candidates.tokens), bool)
        for task, chosen, features in _cue_questions(words, traits, self._lexicon, candidates):
            accepted[chosen] = self._ask(task, features, np.arange(len(chosen) + 1, dtype=np.int32), monitor) > 0.5
        found, trees, parts = candidates.take(accepted).longest(), Trees.of(words), []
        for start, stop in blocks(len(found.tokens), _CUES_AT_ONCE):
            chains = Chains.of(words, cues := found.take(slice(start, stop)))
            inside = self._in_scope(scope_features(words, traits, trees, cues, chains), chains, monitor)
            parts.append(negation_spans_of(words, cues, chains, inside, covers_cue=self._covers_cue))
        return parts

    def _in_scope(self, features: Features, chains: Chains, monitor: Monitor) -> Mask:
        chances = self._ask(SCOPES, features, chains.bounds, monitor)
        if SECOND_OPINION.name in self._parts:
            doubted = (chances > _DOUBT) & (chances < 1 - _DOUBT)
            asked = np.flatnonzero(doubted | (chains.next_ahead(doubted) >= 0))  # A chain is read from its cue on.
            bounds = np.append(np.flatnonzero(chains.distances[asked] == 1), len(asked)).astype(np.int32)
            second = self._ask(SECOND_OPINION, {name: each[asked] for name, each in features.items()}, bounds, monitor)
            chances[asked] = (chances[asked] + second) / 2
        return chances > 0.5

    def _ask(self, task: Task, features: Features, bounds: Ints, monitor: Monitor) -> Floats:
        if task.name not in self._parts or not bounds[-1]:
            return np.zeros(bounds[-1])
        try:
            rows = selected(features, self._parts[task.name].details["templates"])
        except (LookupError, TypeError, AttributeError, ValueError):  # It names features that there are not.
            raise damaged() from None
        return self._judges[task.name](rows, bounds, monitor)


def damaged() -> InputError:
    return InputError("The model of negation is damaged. Learn it again, or copy it again.")


def _learn(task: Task, learner: str, features: Features, bounds: Ints, answers: Mask, monitor: Monitor) -> Model:
    """The model names its features and settings, so that it outlives a change of the tasks."""
    wanted = task.knn if learner == "knn" else task.crf
    templates = [template for template in wanted if all(name in features for name in template.split())]
    details, arrays = JUDGES[learner].learn(task, selected(features, templates), bounds, answers, monitor)
    return Model(task.name, details | {"learner": learner, "templates": templates}, arrays)


def _cue_questions(words: Words, traits: Features, lexicon: Lexicon, cues: Cues) -> list[tuple[Task, Array, Features]]:
    """Return the tasks that some possible cues pose, each with its cues' numbers and their features."""
    questions = []
    if len(whole := np.flatnonzero(~cues.is_affix)):
        questions.append((WORD_CUES, whole, word_cue_features(words, traits, cues.take(whole))))
    if len(affixes := np.flatnonzero(cues.is_affix)):
        questions.append((AFFIX_CUES, affixes, affix_features(words, lexicon, cues.take(affixes))))
    return questions


def _candidates(words: Words, taught: Lesson) -> tuple[Cues, Mask]:
    """Return the possible cues, and which are real. A part of a longer cue teaches nothing, since the longer wins."""
    candidates, gold = occurrences(words, taught.patterns), taught.cues
    owners = np.full(len(words.layer), -1)
    owners[gold.tokens] = np.arange(len(gold.tokens))[:, None]
    owner = owners[candidates.tokens[:, 0]]
    within = (owner >= 0) & (owners[candidates.tokens] == owner[:, None]).all(1)
    alike = (gold.tokens[owner] == candidates.tokens).all(1)
    keep = ~within | alike
    return candidates.take(keep), (within & (gold.patterns[owner] == candidates.patterns))[keep]


def _joined(words: Words, cues: Cues) -> dict[str, int]:
    """Return what the training text writes as a word and a cue, and others may write as one: "cannot"."""
    tokens = cues.tokens[~cues.is_affix & (cues.tokens[:, 0] == cues.tokens[:, -1]) & (cues.tokens[:, 0] > 0), 0]
    pairs = Counter(zip(words.forms.strings(tokens - 1), words.forms.strings(tokens), strict=True))
    known = set(words.forms.values)
    common = (pair for pair, count in pairs.items() if count >= _PAIRS_NEEDED and len(pair[0]) > 1)
    return {word + cue: len(word) for word, cue in common if word + cue not in known}
