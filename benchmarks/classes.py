"""Word classes: accuracy on KWDLC and English EWT, and the speed of an EM pass beside hmmlearn's.

Classes are learned from the text of all splits and scored on the test split, over the correctly cut words. KWDLC is
cut by Kugiri with no gold, except in the rows that say otherwise. EWT keeps its own words.
"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

import kugiri
from kugiri.classes import analysis
from kugiri.classes.settings import CLASS_METHODS, ClassSettings
from kugiri.classes.words import Words
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.inputs import Inputs
from kugiri.corpus.layer import Layer
from kugiri.corpus.tag_scores import score_tags
from kugiri.learning import em
from kugiri.learning.hmm import Hmm, expected_counts
from kugiri.monitor import Monitor

Figure = tuple[str, float, float | None]

STATES = 20
BATCH_PASSES = 50
STARTS = 5
GOLD_SENTENCES = 10_000


class Treebank(NamedTuple):
    corpus: Corpus
    words: Layer
    train: Layer
    test: Layer

    @classmethod
    def read(cls, folder: Path, *, cut: bool = False) -> "Treebank":
        workspace = kugiri.open(*(folder / f"{split}.conllu.gz" for split in ("train", "dev", "test")))
        corpus, gold = workspace.corpus, workspace.layers["imported"]
        train, test = (gold.within(corpus, corpus.metadata["file"].codes == split) for split in (0, 2))
        words = kugiri.segment(workspace).layer if cut else gold
        forms = {name: labels for name, labels in words.columns.items() if name == "form"}
        return cls(corpus, Layer(words.starts, words.ends, words.sentences, forms), train, test)

    def tagged(self, settings: ClassSettings, gold: Layer | None = None) -> Layer:
        inputs = Inputs(self.corpus, words=self.words, gold=gold)
        return analysis.apply(analysis.learn(inputs, settings, Monitor()), inputs, Monitor())


def accuracy(data: Path) -> list[Figure]:
    """Return (what, figure, target). Each figure should be at least its target."""
    kwdlc, ewt = Treebank.read(data / "kwdlc", cut=True), Treebank.read(data / "ud-english-ewt")
    figures: list[Figure] = []
    for method in CLASS_METHODS:
        settings = ClassSettings(class_method=method)
        japanese, english = kwdlc.tagged(settings), ewt.tagged(settings)
        for name, scores, target in (
            ("KWDLC top-level tags", score_tags(kwdlc.test, japanese, top_level=True), 0.75),
            ("KWDLC full tags", score_tags(kwdlc.test, japanese), 0.60),
            ("EWT UPOS", score_tags(ewt.test, english, column="upos"), 0.65),
        ):
            is_default = settings == ClassSettings()
            figures.append((f"{name}, {method}, many-to-one", scores.many_to_one, target if is_default else None))
            figures.append((f"{name}, {method}, V-measure", scores.v_measure, None))
    return figures + _with_gold(kwdlc, Treebank.read(data / "kwdlc")) + _online_passes(ewt)


def speed(data: Path) -> list[tuple[str, float, float]]:
    """Return (what, Kugiri's seconds, hmmlearn's seconds)."""
    from hmmlearn.hmm import CategoricalHMM

    ewt, passes = Treebank.read(data / "ud-english-ewt"), 5
    words = Words.of(ewt.corpus, ewt.train, Monitor())
    symbols, firsts = words.sentences

    def ours() -> None:
        start = em.random_counts(words.sentences, len(words), STATES, np.random.default_rng(0))
        list(em.batch_em(start, words.sentences, passes, Monitor()))

    def theirs() -> None:
        peer = CategoricalHMM(STATES, n_iter=passes, tol=-np.inf, implementation="scaling", random_state=0)
        peer.fit(symbols[:, None], np.diff(firsts))

    return [(f"An EM pass, {STATES} states, EWT train", _seconds(ours) / passes, _seconds(theirs) / passes)]


def _with_gold(cut: Treebank, given: Treebank) -> list[Figure]:
    figures: list[Figure] = []
    for name, treebank in ("Kugiri's words", cut), ("gold words", given):
        tags = treebank.tagged(ClassSettings(), treebank.train.take_sentences(np.arange(GOLD_SENTENCES)))
        what = f"KWDLC, {GOLD_SENTENCES:,} gold sentences, {name}, accuracy"
        figures.append((f"{what} of top-level tags", score_tags(treebank.test, tags, top_level=True).accuracy, 0.93))
        figures.append((f"{what} of full tags", score_tags(treebank.test, tags).accuracy, None))
    return figures


def _online_passes(treebank: Treebank) -> list[Figure]:
    """The two methods end in different local optima, so the passes needed vary with the start."""
    words = Words.of(treebank.corpus, treebank.train, Monitor())
    needed = [_passes_needed(words, np.random.default_rng(seed)) for seed in range(STARTS)]
    what, median = f"Online EM passes to match {BATCH_PASSES} batch passes, EWT train", float(np.median(needed))
    return [
        (f"{what}, median of {STARTS} starts", median, None),
        (f"{what}, worst of {STARTS} starts", max(needed), None),
        ("Batch EM passes for each online pass, median", BATCH_PASSES / median, 5.0),
    ]


def _passes_needed(words: Words, generator: np.random.Generator) -> float:
    """From one start, count the online passes after which the whole text is as likely as after batch EM."""
    start = em.random_counts(words.sentences, len(words), STATES, generator)
    *_, (_, goal) = em.batch_em(start, words.sentences, BATCH_PASSES + 1, Monitor())  # A pass scores its start.
    likelihoods = (
        expected_counts(Hmm.estimated(counts), words.sentences, Monitor())[1]
        for counts, _ in em.online_em(start, words.sentences, BATCH_PASSES, generator, Monitor())
    )
    return next((number for number, reached in enumerate(likelihoods, 1) if reached >= goal), np.inf)


def _seconds(work: Callable[[], None]) -> float:
    """Return the best of three runs, so that loading kernels does not count."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
