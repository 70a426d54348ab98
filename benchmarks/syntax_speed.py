"""Tagging and parsing the gold words of EWT's dev and test parts, beside spaCy's small English model.

`KUGIRI_SPACY` names a Python that has spaCy and `en_core_web_sm`; by default it is this one. spaCy runs its tagger and
parser alone, on ready documents. Kugiri's time includes unpacking its model, which has the default sizes and is
trained only briefly.
"""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure, Race, print_figures, print_races, seconds
from benchmarks.syntax_accuracy import treebank
from kugiri.monitor import Monitor
from kugiri.syntax.analysis import apply_syntax, learn_syntax
from kugiri.syntax.settings import SyntaxSettings

_SPACY = """
import json, sys, time
import spacy
nlp = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger", "parser"])
sentences, times = json.load(sys.stdin), []
for _ in range(2):
    documents = [spacy.tokens.Doc(nlp.vocab, words) for words in sentences]
    start = time.perf_counter()
    list(nlp.pipe(documents))
    times.append(time.perf_counter() - start)
print(min(times))
"""


def run(data: Path) -> None:
    train, dev, test = (treebank(data / "ud-english-ewt", part) for part in ("train", "dev", "test"))
    some, settings = train.take(np.arange(0, train.layer.sentence_count, 2)), SyntaxSettings(epochs=1, global_epochs=1)
    model = learn_syntax(some, settings, Monitor(), development=dev.take(np.arange(100)))

    def ours(beam: int | None) -> float:
        return seconds(lambda: [apply_syntax(model, *part, Monitor(), beam=beam) for part in (dev, test)])

    sentences = [
        corpus.extract_all(words.starts[first:stop], words.ends[first:stop])
        for corpus, words in (dev, test)
        for first, stop in zip(words.sentences[:-1], words.sentences[1:], strict=True)
    ]
    command = [os.environ.get("KUGIRI_SPACY", sys.executable), "-c", _SPACY]
    peer = float(
        subprocess.run(command, input=json.dumps(sentences), stdout=subprocess.PIPE, text=True, check=True).stdout
    )
    count = sum(map(len, sentences))
    print_races(
        [
            Race(f"{count:,} words, default beam", ours(None), "spaCy", peer, 2),
            Race(f"{count:,} words, greedy", ours(1), "spaCy", peer, 5),
        ]
    )

    def microseconds(length: int) -> float:
        cuts = np.append(np.arange(0, len(test.layer), length), len(test.layer)).astype(np.int32)
        words = replace(test.layer, sentences=cuts, sentence_columns={})
        return 1e6 * seconds(lambda: apply_syntax(model, test.corpus, words, Monitor())) / len(words)

    print_figures(
        Figure(f"A word in sentences of {length:,}", microseconds(length), unit="µs") for length in (10, 100, 1000)
    )
