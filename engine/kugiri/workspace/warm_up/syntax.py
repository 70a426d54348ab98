"""The kernels that learn tags and trees, and apply them."""

from dataclasses import replace

from kugiri.corpus.corpus import Corpus
from kugiri.labels import Labels
from kugiri.monitor import Monitor
from kugiri.syntax.analysis import apply_syntax, learn_syntax
from kugiri.syntax.annotated import Annotated
from kugiri.syntax.pairs import spaced_words
from kugiri.syntax.settings import SyntaxSettings


def run() -> None:
    corpus = Corpus.from_texts(["Waves break", "Gulls cry"])
    columns = {"upos": Labels.of("NVNV"), "head": Labels.of("2020"), "deprel": Labels.of(["nsubj", "root"] * 2)}
    words = replace(spaced_words(corpus), columns=columns)
    model = learn_syntax(Annotated(corpus, words), SyntaxSettings(epochs=1, global_epochs=1, width=16), Monitor())
    apply_syntax(model, corpus, words, Monitor())
