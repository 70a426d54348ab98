"""Runs every kernel of the features on a small corpus, so that a warm-up stage can compile them."""

import numpy as np

from kugiri.classification.classifier import Classifier, learn, prepare
from kugiri.classification.settings import ClassifierSettings
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.monitor import Monitor


def rehearse(corpus: Corpus, words: Layer, kinds: tuple[str, ...] = ("n-grams", "words", "substrings")) -> None:
    """Learn, explain and apply a classifier with each kind of features and its usual learner."""
    every = np.arange(len(corpus))
    for kind in kinds:
        settings = ClassifierSettings(features=kind, hash_bits=12)
        prepared = prepare(corpus, words, settings, Monitor())
        learned = learn(prepared, every, every % 2, "ab", settings, Monitor())
        learned.scores(prepared, every)
        loaded = Classifier.from_model(learned.to_model())
        loaded.apply(corpus, words, Monitor())
        loaded.contributions(corpus, 0, 0, words)
