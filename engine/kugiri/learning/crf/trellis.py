"""Viterbi's search, and the scaled forward-backward pass (Rabiner 1989), over one sequence."""

from typing import Any, NamedTuple

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.intrinsics import unsigned
from kugiri.jit import inline
from kugiri.learning.crf.chain import UNKNOWN
from kugiri.learning.crf.lane_maths import LEAST_EXPONENT, exponential, larger, largest
from kugiri.learning.lanes import LANES, load, padded, spread, store, total


class Links(NamedTuple):
    """The transitions in whole lanes. Each matrix has one more row, for the edge of the sequence."""

    steps: Floats
    """The scores from a row's tag to a column's."""
    ahead: Floats
    """Their exponentials."""
    behind: Floats
    """Those from a column's tag to a row's."""
    tag_count: int

    @classmethod
    def of(cls, transitions: Floats) -> "Links":
        count = len(transitions) - 1
        width = count + -count % LANES
        steps, ahead, behind = (padded(width + 1, width) for _matrix in range(3))
        chances = np.exp(transitions.clip(LEAST_EXPONENT, -LEAST_EXPONENT)) * (transitions > -np.inf)
        rows = np.append(np.arange(count), width)
        steps[:] = -np.inf
        steps[rows, :count], ahead[rows, :count] = transitions[:, :-1], chances[:, :-1]
        behind[rows, :count] = chances.T[:, :-1]
        return cls(steps, ahead, behind, count)


class Trellis(NamedTuple):
    """Room for a sequence: a row for each token, and a column for each tag."""

    scores: Floats
    chances: Floats
    """The exponentials of the scores, less each row's best. The backward pass turns them into `chances * backward`."""
    forward: Floats
    backward: Floats
    """`forward * backward` is the marginal."""
    shares: Floats
    scales: Floats
    """What each row of `forward` was multiplied by, to sum to 1."""

    @classmethod
    def of(cls, length: int, tag_count: int) -> "Trellis":
        scores, chances, forward, backward, shares = (padded(length, tag_count) for _matrix in range(5))
        return cls(scores, chances, forward, backward, shares, np.empty(length, np.float32))


@inline
def constrain(scores: Floats, known: Ints, leanings: Floats) -> None:
    """Rule out all but each token's known tag. A token with none has the leanings added to its scores."""
    for step in range(len(known)):
        for tag in range(len(leanings)):
            if known[step] == UNKNOWN:
                scores[step, tag] += leanings[tag]
            elif known[step] != tag:
                scores[step, tag] = -np.inf


@inline
def best_path(trellis: Trellis, links: Links, path: Ints) -> None:
    """Fill in the tags that score highest together. `forward` is used for the best score that ends in each tag."""
    best, steps, width = trellis.forward, links.steps, links.steps.shape[1]
    for step in range(len(path)):
        peak = spread(-np.inf)
        for lane in range(0, width, LANES):
            even = odd = load(steps, width, lane) if step == 0 else spread(-np.inf)
            for tag in range(0, links.tag_count if step else 0, 2):
                even = larger(even, spread(best[unsigned(step - 1), unsigned(tag)]) + load(steps, tag, lane))
                odd = larger(odd, spread(best[unsigned(step - 1), unsigned(tag + 1)]) + load(steps, tag + 1, lane))
            even = larger(even, odd) + load(trellis.scores, step, lane)
            store(best, step, lane, even)
            peak = larger(peak, even)
        if step % 32 == 31:  # A long sequence's sums would outgrow the precision of a float32.
            for lane in range(0, width, LANES):
                store(best, step, lane, load(best, step, lane) - spread(largest(peak)))
    for step in range(len(path) - 1, -1, -1):
        chosen, highest = 0, np.float32(-np.inf)
        for tag in range(links.tag_count):
            if step + 1 < len(path):
                reached = best[step, tag] + steps[tag, unsigned(path[step + 1])]
            else:
                reached = best[step, tag] if links.behind[width, tag] else np.float32(-np.inf)
            if reached > highest:
                chosen, highest = tag, reached
        path[step] = chosen


@inline
def forward_backward(trellis: Trellis, links: Links, known: Ints, constrained: bool) -> float:
    """Return the logarithm of the sum over all paths. If `constrained`, the scores have been through `constrain`."""
    scores, chances, forward, backward, _shares, scales = trellis
    length, width, logarithm, product = len(known), scores.shape[1], 0.0, 1.0
    for step in range(length):
        peak = spread(-np.inf)
        for tag in range(links.tag_count, width):
            scores[step, tag] = -np.inf
        for lane in range(0, width, LANES):
            peak = larger(peak, load(scores, step, lane))
        highest, mass = largest(peak), spread(0)
        for lane in range(0, width, LANES):
            store(chances, step, lane, exponential(load(scores, step, lane) - spread(highest)))
        if constrained and known[step] != UNKNOWN:
            for tag in range(width):
                chances[step, tag] = tag == known[step]
        for lane in range(0, width, LANES):
            entering = _through(forward, step - 1, links.ahead, lane, links) if step else load(links.ahead, width, lane)
            entering = entering * load(chances, step, lane)
            if step == length - 1:
                entering = entering * load(links.behind, width, lane)
            store(forward, step, lane, entering)
            mass += entering
        scales[step] = np.float32(1) / total(mass)
        for lane in range(0, width, LANES):
            store(forward, step, lane, load(forward, step, lane) * spread(scales[step]))
        logarithm, product = logarithm + highest, product * scales[step]
        if step % 8 == 7:
            logarithm, product = logarithm - np.log(product), 1.0
    for step in range(length - 1, -1, -1):
        for lane in range(0, width, LANES):
            last = step == length - 1
            leaving = (
                load(links.behind, width, lane) if last else _through(chances, step + 1, links.behind, lane, links)
            )
            store(backward, step, lane, leaving)
            store(chances, step, lane, load(chances, step, lane) * leaving * spread(scales[step]))
    return logarithm - np.log(product)


@inline
def _through(vectors: Floats, row: int, matrix: Floats, lane: int, links: Links) -> Any:
    """Return some lanes of a row times a matrix. Four sums run side by side, since each addition waits for the last."""
    one = two = three = four = spread(0)
    for tag in range(0, links.tag_count, 4):
        one += spread(vectors[unsigned(row), unsigned(tag)]) * load(matrix, tag, lane)
        two += spread(vectors[unsigned(row), unsigned(tag + 1)]) * load(matrix, tag + 1, lane)
        three += spread(vectors[unsigned(row), unsigned(tag + 2)]) * load(matrix, tag + 2, lane)
        four += spread(vectors[unsigned(row), unsigned(tag + 3)]) * load(matrix, tag + 3, lane)
    return (one + two) + (three + four)
