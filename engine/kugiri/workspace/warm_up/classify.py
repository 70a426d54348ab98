"""The kernels that classify: the usual ones, or those of some other features, of a learner, or of every learner."""

from dataclasses import replace

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.labels import Labels
from kugiri.workspace.classifying import classify, compare_learners
from kugiri.workspace.deciding_strings import deciding_strings
from kugiri.workspace.predicting import predictions
from kugiri.workspace.workspace import Workspace


def run(features: str = "n-grams", learner: str = "") -> None:
    texts = [f"{thing}が{how}。{number}" for number, thing in enumerate("海空宿道") for how in ("青い", "高い")]
    corpus = Corpus.from_texts(texts, {"label": Labels.of("ab" * 4), "domain": Labels.of("xxyy" * 2)})
    mapped = corpus.symbols.view()
    mapped.flags.writeable = False  # as in a project
    lines = Layer.by_line(corpus, corpus.starts[:-1], corpus.starts[1:] - 1)
    for workspace in Workspace(corpus), Workspace(replace(corpus, symbols=mapped)):
        if learner == "every":
            compare_learners(workspace, "label", layer=lines, features=features, epochs=1)
            continue
        workspace.layers["lines"] = lines
        result = classify(workspace, "label", domain="domain", layer=lines, features=features, learner=learner, folds=3)
        predictions(workspace, result).reasons(0, 0)
        deciding_strings(workspace, result, 1)
