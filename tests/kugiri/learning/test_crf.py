import itertools

import numpy as np
import pycrfsuite
import pytest

from kugiri.learning.crf import UNKNOWN, Chain, ChainSettings, best_tags, decode, fit_chain, marginals
from kugiri.learning.crf.batches import Batch
from kugiri.learning.crf.chain import DENSE
from kugiri.learning.crf.likelihood import Likelihood
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows


def rows_of(matrix):
    rows, columns = np.nonzero(matrix)
    starts = np.searchsorted(rows, np.arange(len(matrix) + 1))
    return SparseRows(starts, columns, matrix[rows, columns], matrix.shape[1]).for_kernels()


def firsts_of(lengths):
    return np.cumsum([0, *lengths]).astype(np.int32)


def state_weights(chain):
    weights = np.zeros((len(chain.places), chain.tag_count))
    for feature, (start, stop) in enumerate(chain.places):
        if stop == DENSE:
            weights[feature] = chain.dense[start, : chain.tag_count]
        else:
            weights[feature, chain.tags[start:stop]] = chain.sparse[start:stop]
    return weights


def paths(chain, matrix, known, leanings=None):
    """Every path that keeps to the known tags, and its score."""
    scores, edge = matrix @ state_weights(chain), [chain.tag_count]
    if leanings is not None:
        scores[known == UNKNOWN] += leanings
    every = list(itertools.product(*(range(chain.tag_count) if tag == UNKNOWN else [tag] for tag in known)))
    every = np.array(every, int).reshape(len(every), len(known))
    edges = np.tile(edge, (len(every), 1))
    steps = chain.transitions[np.hstack([edges, every]), np.hstack([every, edges])]
    return every, scores[np.arange(len(known)), every].sum(axis=1) + steps.sum(axis=1)


def random_case(seed, tag_count, lengths):
    """Features both common and rare, with weights drawn at random. Tag 1 neither starts, nor ends, nor follows 2."""
    generator, count = np.random.default_rng(seed), sum(lengths)
    matrix = generator.normal(size=(count, 12)) * (generator.random((count, 12)) < np.linspace(0.1, 0.9, 12))
    allowed = np.ones((tag_count + 1, tag_count + 1), bool)
    allowed[[-1, 1, 2], [1, -1, 1]] = False
    known = generator.choice([0, *range(2, tag_count)], count).astype(np.int32)
    known[lengths[0] :][generator.random(count - lengths[0]) < 0.6] = UNKNOWN
    features, firsts = rows_of(matrix), firsts_of(lengths)
    chain, leanings = Chain.blank(features, known, allowed, 6), -generator.random(tag_count, np.float32)
    batch = Batch.of(chain, features, firsts, known, np.arange(len(lengths)))
    likelihood = Likelihood(chain, [batch], leanings, 0.3, Monitor())
    flat = generator.normal(size=len(likelihood.counts())).astype(np.float32)
    assert len(chain.dense)
    assert len(chain.sparse)
    return matrix, firsts, known, leanings, likelihood, flat


CASES = [(1, 3, [4, 1, 5, 0, 3]), (2, 5, [3, 4, 4, 2]), (3, 16, [3, 2, 3, 3, 1]), (4, 19, [2, 3, 3, 3, 2])]


@pytest.mark.parametrize(("seed", "tag_count", "lengths"), CASES)
def test_search_and_marginals_agree_with_enumeration(seed, tag_count, lengths):
    matrix, firsts, known, _leanings, likelihood, flat = random_case(seed, tag_count, lengths)
    chain = likelihood.chain_at(flat)
    for given in np.full_like(known, UNKNOWN), known:
        decoded = decode(chain, rows_of(matrix), firsts, given, every_tag=True)
        for own in itertools.starmap(slice, itertools.pairwise(firsts)):
            every, scores = paths(chain, matrix[own], given[own])
            chances = np.exp(scores - np.logaddexp.reduce(scores))
            assert decoded.tags[own].tolist() == every[scores.argmax()].tolist()
            expected = np.einsum("p,ptk->tk", chances, every[:, :, None] == np.arange(tag_count))
            np.testing.assert_allclose(decoded.marginals[own], expected, atol=1e-4)
            assert decoded.following[own].prod() == pytest.approx(chances.max(), abs=1e-4)


@pytest.mark.parametrize(("seed", "tag_count", "lengths"), CASES)
def test_the_loss_and_its_gradient_agree_with_enumeration(seed, tag_count, lengths):
    matrix, firsts, known, leanings, likelihood, flat = random_case(seed, tag_count, lengths)

    def loss(weights):
        chain, total = likelihood.chain_at(weights), 0.15 * weights @ weights
        for own in itertools.starmap(slice, itertools.pairwise(firsts)):
            total += np.logaddexp.reduce(paths(chain, matrix[own], np.full_like(known[own], UNKNOWN))[1])
            total -= np.logaddexp.reduce(paths(chain, matrix[own], known[own], leanings)[1])
        return total

    value, gradient = likelihood(flat)
    assert value == pytest.approx(loss(flat.astype(float)), rel=1e-5)
    for step in np.random.default_rng(seed).normal(size=(3, len(flat))) * 1e-3:
        assert gradient @ step == pytest.approx((loss(flat + step) - loss(flat - step)) / 2, abs=2e-5)


def noisy_chain(count=60, length=8):
    """Tags that mostly go round 0, 1, 2, and features that hint at them."""
    generator = np.random.default_rng(0)
    tags = np.cumsum(generator.choice(3, count * length, p=[0.1, 0.8, 0.1])) % 3
    matrix = np.zeros((len(tags), 30))
    for first in 0, 15:
        hints = np.where(generator.random(len(tags)) < 0.75, tags, generator.integers(3, size=len(tags)))
        matrix[np.arange(len(tags)), first + 3 * generator.integers(5, size=len(tags)) + hints] = 1
    return matrix, firsts_of([length] * count), tags


@pytest.mark.parametrize("l1", [0.0, 1.0])
@pytest.mark.parametrize("common", [1, 10**6])
def test_it_finds_the_optimum_that_crfsuite_finds(tmp_path, l1, common):
    matrix, firsts, tags = noisy_chain()
    settings = ChainSettings(l1=l1, l2=1.0, tolerance=1e-8, iterations=500, common=common)
    chain = fit_chain(rows_of(matrix), firsts, tags, 3, settings, Monitor())
    items = [[str(feature) for feature in np.flatnonzero(row)] for row in matrix]
    parameters = {"c1": l1, "c2": 0.5, "delta": 1e-9, "feature.possible_states": common == 1}
    trainer, tagger = pycrfsuite.Trainer("lbfgs", parameters, verbose=False), pycrfsuite.Tagger()
    for start, stop in itertools.pairwise(firsts):
        trainer.append(items[start:stop], list(map(str, tags[start:stop])))
    trainer.train(str(tmp_path / "peer"))
    tagger.open(str(tmp_path / "peer"))
    pruned, kept = chain.pruned()
    ours, best = (find(pruned, rows_of(matrix[:, kept]), firsts) for find in (marginals, best_tags))
    for start, stop in itertools.pairwise(firsts[:20]):
        assert tagger.tag(items[start:stop]) == list(map(str, best[start:stop]))
        theirs = [[tagger.marginal(str(tag), step) for tag in range(3)] for step in range(stop - start)]
        np.testing.assert_allclose(ours[start:stop], theirs, atol=5e-3)


@pytest.mark.parametrize("learner", ["crf", "perceptron"])
def test_half_the_tags_are_enough_and_threads_change_nothing(learner, monkeypatch):
    matrix, firsts, tags = noisy_chain(count=1500, length=100)
    features, known = rows_of(matrix), np.where(np.random.default_rng(1).random(len(tags)) < 0.5, tags, UNKNOWN)
    chains = []
    for threads in "1", "3":
        monkeypatch.setenv("KUGIRI_THREADS", threads)
        settings = ChainSettings(learner=learner, iterations=6, passes=1)
        chains.append(fit_chain(features, firsts, known, 3, settings, Monitor()))
    assert all(map(np.array_equal, *chains))
    alone = matrix.reshape(-1, 10, 3).sum(axis=1).argmax(axis=1)
    assert (best_tags(chains[0], features, firsts) == tags).mean() > (alone == tags).mean() + 0.05


def test_a_very_long_sequence_keeps_its_precision():
    matrix, firsts, tags = noisy_chain()
    chain = fit_chain(rows_of(matrix), firsts, tags, 3, ChainSettings(), Monitor())
    long = np.tile(matrix, (200, 1))
    decoded = decode(chain, rows_of(long), firsts_of([len(long)]), every_tag=True)
    second, late = slice(len(matrix), 2 * len(matrix)), slice(-2 * len(matrix), -len(matrix))
    assert np.array_equal(decoded.tags[second], decoded.tags[late])
    np.testing.assert_allclose(decoded.marginals[second], decoded.marginals[late], atol=1e-3)


def test_arrays_that_would_mislead_a_kernel_are_refused():
    *_others, likelihood, flat = random_case(*CASES[0])
    arrays = likelihood.chain_at(flat)._asdict()
    assert all(map(np.array_equal, Chain.from_arrays(arrays), arrays.values()))
    for name, array in arrays.items():
        for spoilt in array[:-1] if name != "places" else array + 50, array[None], array * np.nan:
            with pytest.raises(ValueError, match="array"):
                Chain.from_arrays(arrays | {name: spoilt})
