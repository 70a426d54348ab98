"""The size and speed of each integer code beside pyfastpfor's, on the posting lists of real text. One thread."""

import os
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyfastpfor

from benchmarks import corpora
from benchmarks.figures import Race, print_table, seconds
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.search_copy import SearchCopy
from kugiri.monitor import Monitor
from kugiri.similarity.grams import Cutter
from kugiri.similarity.terms import GramTerms
from kugiri.structures.integer_codes.lists import decode_integers, encode_integers
from kugiri.structures.sparse import SparseRows

PEERS = {
    "varbyte": ["vbyte", "varint"],
    "rice": [],
    "simple9": ["simple9"],
    "simple16": ["simple16"],
    "newpfor": ["newpfor"],
}
"""pyfastpfor has no Rice code. Of two for one code, the faster is shown."""
OTHERS = "simple8b", "maskedvbyte", "simdnewpfor", "simdfastpfor128"


def run(data: Path) -> None:
    for name in "livedoor", "20newsgroups":
        cutter = Cutter(SearchCopy.of(Corpus.from_texts(corpora.texts(data / name)), fold_case=True))
        lists = GramTerms.counting(cutter, Monitor())[1]
        print(f"\n{name}: {len(lists.columns):,} postings in {lists.row_count:,} lists")
        with patch.dict(os.environ, KUGIRI_THREADS="1"):
            _compare(lists)


def _compare(lists: SparseRows) -> None:
    """Both sides get the same gaps, and decode into an array that they are given. Kugiri also checks a checksum."""
    gaps = np.diff(lists.columns, prepend=0) - 1
    gaps[lists.starts[:-1]] = lists.columns[lists.starts[:-1]]
    gaps, out = gaps.astype(np.uint32), np.empty(len(gaps), np.uint32)

    def ours(code: str) -> list[str]:
        coded, whole = encode_integers(gaps, code), encode_integers(lists.columns, code, starts=lists.starts)
        time = seconds(lambda: decode_integers(coded, out=out), 15)
        assert np.array_equal(out, gaps)
        others = seconds(lambda: decode_integers(whole, out=out), 5), seconds(lambda: encode_integers(gaps, code))
        cells = [code, f"{8 * len(coded) / len(gaps):.2f}", *map(rate, (time, *others))]
        if not PEERS[code]:
            return [*cells, "", "", "", "", ""]
        peer_time, peer, bits = min(map(theirs, PEERS[code]))
        return [*cells, peer, bits, rate(peer_time), *Race(code, time, peer, peer_time, 2).cells()[-2:]]

    def theirs(name: str) -> tuple[float, str, str]:
        codec, (room, back) = pyfastpfor.getCodec(name), np.zeros((2, 2 * len(gaps) + 1024), np.uint32)
        size = codec.encodeArray(gaps, len(gaps), room, len(room))
        time = seconds(lambda: codec.decodeArray(room, size, back, len(back)), 15)
        assert np.array_equal(back[: len(gaps)], gaps)
        return time, name, f"{32 * size / len(gaps):.2f}"

    def rate(time: float) -> str:
        return f"{len(gaps) / time / 1e6:,.0f}"

    header = ["Code", "Bits", "Gaps decoded, M/s", "Lists decoded", "Encoded", "Peer", "Bits", "Gaps decoded"]
    print_table([*header, "Ratio", "Target"], map(ours, PEERS))
    others = ([name, bits, rate(time)] for time, name, bits in map(theirs, OTHERS))
    print_table(["pyfastpfor's other codes", "Bits", "Gaps decoded, M/s"], others)
