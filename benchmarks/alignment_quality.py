"""How often links join words with the same universal tag, in the 1,000 sentences of ud-pud.

No gold alignment is at hand, so this is a proxy: a right link may join two tags, and a wrong one the same. No aligner
sees a tag. Each learns from all the sentences, and is scored on the last 500; settings were chosen on the first 500.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from nltk.translate import AlignedSent, IBMModel1

import kugiri
from benchmarks.figures import print_table
from kugiri.arrays import Array
from kugiri.monitor import Monitor
from kugiri.parallel.alignment import align, learn_aligner
from kugiri.parallel.pairs import Bitext, Side
from kugiri.parallel.settings import SYMMETRISATIONS, AlignSettings

_FIRST_SCORED = 500


def run(data: Path) -> None:
    opened = {code: kugiri.open(data / "ud-pud" / f"{code}.conllu.gz") for code in ("en", "es", "ja")}
    sides = {code: Side(each.corpus, each.layers["imported"]) for code, each in opened.items()}
    header = ["Languages", "Aligner", "Links that join one tag", "English words with such a link", "F1"]
    bitexts = {f"en-{code}": Bitext.of_sides(sides["en"], sides[code]) for code in ("es", "ja")}
    rows = (
        [name, system, *_scores(bitext, *links)]
        for name, bitext in bitexts.items()
        for system, *links in _systems(bitext)
    )
    print_table(header, rows)


def _systems(bitext: Bitext) -> Iterator[tuple[str, Array, Array]]:
    settings = {way: AlignSettings(symmetrise=way) for way in SYMMETRISATIONS}
    settings |= {"no spelling": AlignSettings(spelling=False), "no HMM": AlignSettings(hmm_passes=0)}
    for name, how in settings.items():
        links = align(learn_aligner(bitext, how, Monitor()), bitext, Monitor())
        yield f"Kugiri, {name}", links.source, links.target
    forward, backward = _nltk(bitext), {link[::-1] for link in _nltk(bitext.swapped())}
    yield "NLTK's IBM 1", *np.array(sorted(forward)).T
    yield "NLTK's IBM 1, both directions intersected", *np.array(sorted(forward & backward)).T


def _nltk(bitext: Bitext) -> set[tuple[int, int]]:
    sides = bitext.source, bitext.target
    sentences = [
        AlignedSent(*([word.casefold() for word in side.sentence(pair)] for side in sides))
        for pair in range(len(bitext))
    ]
    IBMModel1(sentences, 5)
    return {
        (sides[0].words.sentences[pair] + one, sides[1].words.sentences[pair] + other)
        for pair, sentence in enumerate(sentences)
        for one, other in sentence.alignment
        if other is not None
    }


def _scores(bitext: Bitext, source: Array, target: Array) -> list[str]:
    first = bitext.source.words.sentences[_FIRST_SCORED]
    source, target = source[source >= first], target[source >= first]
    tags, other_tags = (np.array(side.words.columns["upos"].strings()) for side in (bitext.source, bitext.target))
    same = tags[source] == other_tags[target]
    precision, recall = same.mean(), len(set(source[same].tolist())) / (len(tags) - first)
    return [f"{value:.3f}" for value in (precision, recall, 2 * precision * recall / (precision + recall))]
