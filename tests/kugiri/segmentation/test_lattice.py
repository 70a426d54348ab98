import collections
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.segmentation.lattice import LONGEST_WORD, UNIQUE
from tests.kugiri.segmentation.samples import clauses_of
from tests.texts import occurrences


def entropy(neighbours):
    counts = collections.Counter(object() if letter == "|" else letter for letter in neighbours).values()
    return -sum(count / len(neighbours) * math.log(count / len(neighbours)) for count in counts)


@given(st.lists(st.text("ab", min_size=1, max_size=14), min_size=1, max_size=5))
def test_strings_counts_and_entropies_agree_with_a_scan(clauses):
    _, lattice, text = clauses_of(*clauses, "abababababab")
    named = {}
    for start in range(len(text)):
        for length in range(1, LONGEST_WORD + 1):
            string, number = text[start : start + length], lattice.strings[start, length - 1]
            places = occurrences(text, string)
            if len(string) < length or "|" in string[1:-1] or (length > 1 and len(places) == 1):
                assert number == UNIQUE
                continue
            assert named.setdefault(number, string) == string
            assert lattice.counts[number] == len(places)
            if "|" not in string:
                left, right = entropy([text[at - 1] for at in places]), entropy([text[at + length] for at in places])
                assert lattice.left_entropies[number] == pytest.approx(left, abs=1e-5)
                assert lattice.right_entropies[number] == pytest.approx(right, abs=1e-5)
    assert len(set(named.values())) == len(named)
