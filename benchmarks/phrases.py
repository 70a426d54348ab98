"""The index and the phrases, beside pydivsufsort's suffix array and LCP of the UTF-8 bytes."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pydivsufsort

from benchmarks import corpora
from benchmarks.figures import Figure, Race, command, print_figures, print_races, python, seconds
from kugiri.corpus.corpus import Corpus
from kugiri.structures.lcp import lcp_array
from kugiri.structures.suffix_array import suffix_array
from kugiri_resources import SAMPLE

_PEER = """
import gzip, json, numpy, pydivsufsort
texts = [json.loads(line)["text"] for part in sys.argv[1:] for line in gzip.open(part)]
data = numpy.frombuffer(bytearray("\\n".join(texts).encode()), numpy.uint8)
pydivsufsort.kasai(data, pydivsufsort.divsufsort(data))
"""


def run(data: Path) -> None:
    costs: list[Figure] = []
    print_races(race for name in ("aozora", "enwiki") for race in _races(data / name, costs))
    small = command("substrings", SAMPLE, "--top", "10")
    print_figures([*costs, Figure("`kugiri substrings` on the sample", small.seconds, unit="s")])


def _races(folder: Path, costs: list[Figure]) -> Iterator[Race]:
    texts, japanese = corpora.texts(folder), folder.name == "aozora"
    corpus = Corpus.from_texts(texts)
    encoded = np.frombuffer(bytearray("\n".join(texts).encode()), np.uint8)
    ours = seconds(lambda: lcp_array(corpus.symbols, suffix_array(corpus.symbols, len(corpus.alphabet))))
    theirs = seconds(lambda: pydivsufsort.kasai(encoded, pydivsufsort.divsufsort(encoded)), repeats=2)
    yield Race(f"Suffix array and LCP, {folder.name}", ours, "pydivsufsort", theirs, 4 if japanese else 2)

    parts = sorted(folder.glob("*.jsonl.gz"))
    whole, peer = command("substrings", *parts, "--top", "10"), python(_PEER, *parts, repeats=2)
    what = f"`kugiri substrings --top 10`, {folder.name}, start to exit"
    yield Race(what, whole.seconds, "pydivsufsort", peer.seconds, 2 if japanese else None)
    costs.append(
        Figure(f"Its peak memory, {folder.name}", whole.peak_bytes / len(corpus.symbols), unit="B a character")
    )
