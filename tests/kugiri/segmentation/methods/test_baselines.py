import collections
import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.learning.random import random_state
from kugiri.monitor import Monitor
from kugiri.segmentation.method import UNKNOWN
from kugiri.segmentation.methods import be_mdl, hdp_hmm
from kugiri.segmentation.methods.description_length import code_of, description_length, flip
from kugiri.segmentation.methods.gold import clamped_gaps
from kugiri.segmentation.methods.position_hmm import PSEUDOCOUNT, position_hmm
from kugiri.segmentation.settings import SegmentationSettings
from tests.kugiri.segmentation.methods.cases import counts, sample_of, spans
from tests.texts import invented_language

cut_clauses = st.lists(
    st.lists(st.text("abc", min_size=1, max_size=4), min_size=1, max_size=5).map(" ".join), min_size=1, max_size=6
)


def plain_length(words):
    def coded(items):
        return -sum(count * math.log(count / len(items)) for count in collections.Counter(items).values())

    lexicon = "".join(word.strip("|") + "|" for word in set(words))
    return coded(words) + coded(lexicon) + (len(set(words)) - 1) / 2 * math.log(len(words))


@given(cut_clauses, st.lists(st.integers(0, 200), max_size=10))
def test_the_description_length_follows_splits_and_merges(clauses, gaps):
    sample, words, cuts = sample_of(*clauses)
    code, text, clamps = code_of(sample.clauses, sample.lattice, cuts, 0.5), "".join(words), clamped_gaps(sample)
    for gap in (gap % len(cuts) for gap in gaps):
        flipped = cuts ^ (np.arange(len(cuts)) == gap)
        if clamps[gap] == UNKNOWN and max(end - start for start, end in spans(flipped)) <= 8:
            flip(code, cuts, gap)
    words = [text[start:end] for start, end in spans(cuts)]
    assert description_length(code) == pytest.approx(plain_length(words) - 0.5 * len(words))


def test_each_sweep_shortens_the_description():
    sample, words, _ = sample_of(*(" ".join(sentence[:-1]) for sentence in invented_language(300)))
    found = list(be_mdl.estimates(sample, SegmentationSettings(sweeps=50), np.random.default_rng(0), Monitor()))
    text = "".join(words)
    lengths = [plain_length([text[start:end] for start, end in spans(estimate.shares)]) for estimate in found]
    assert [-estimate.log_likelihood for estimate in found] == pytest.approx(lengths)
    assert 1 < len(found) < 50 and all(np.diff(lengths) < 0)


@given(cut_clauses)
def test_the_joint_counts_are_those_of_the_cuts_after_a_sweep(clauses):
    sample, _, cuts = sample_of(*clauses)
    random = random_state(np.random.default_rng(0))
    joint = hdp_hmm.joint_model(sample, cuts, 0.0, random, Monitor())
    hdp_hmm.resample_gaps(joint, clamped_gaps(sample), cuts, 0, len(cuts), random)
    fresh = hdp_hmm.joint_model(sample, cuts, 0.0, random, Monitor())
    assert counts(joint.words, 1) == counts(fresh.words, 1)
    assert all(map(np.array_equal, joint.hmm, fresh.hmm))


def test_a_gap_is_cut_by_the_odds_of_both_models(monkeypatch):
    # At such strengths each word has its base probability, however the others are seated.
    for level in "UNIGRAM", "BIGRAM":
        monkeypatch.setattr(hdp_hmm, level, hdp_hmm.Prior(0.0, 1e12))
    sample, _, cuts = sample_of("ab a", "a b ab", "ab b a", "ba a b", "a ab ba")
    units, random, gap = sample.clauses.units, random_state(np.random.default_rng(0)), 2
    joint = hdp_hmm.joint_model(sample, cuts, 0.4, random, Monitor())

    def events(cut):
        around = [*cuts[:gap].tolist(), cut, *cuts[gap + 1 :].tolist()]
        states = [2 * before + after for before, after in itertools.pairwise(around)]
        return list(itertools.pairwise(states[:4])), list(zip(states[1:3], units[1:3], strict=True))

    rest = position_hmm(units, 3, cuts)
    for table, own in zip(rest, events(0), strict=True):
        for state, outcome in own:
            table[state, [outcome, -1]] -= 1
    joined, split = (
        math.prod(
            (table[state, outcome] + PSEUDOCOUNT) / (table[state, -1] + PSEUDOCOUNT * width)
            for table, own, width in zip(rest, events(cut), (2, 3), strict=True)
            for state, outcome in own
        )
        for cut in (0, 1)
    )
    split *= math.exp(0.4) * hdp_hmm.STOP / (1 - hdp_hmm.STOP)
    clamps, seen = clamped_gaps(sample), 0
    for _ in range(5000):
        hdp_hmm.resample_gaps(joint, clamps, cuts, gap, gap + 1, random)
        seen += int(cuts[gap])
    assert 0.1 < seen / 5000 < 0.9
    assert seen / 5000 == pytest.approx(split / (joined + split), abs=0.025)
