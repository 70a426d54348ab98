"""Decisions over trees, and the figure of a tree."""

import itertools
import random
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from kugiri.corpus.decisions import Decision
from kugiri.figures.svg import _SvgCanvas, as_svg, guessed_width
from kugiri.syntax.arcs import Arcs
from kugiri.syntax.corrections import acceptance, corrected, head_edits, label_edit
from kugiri.syntax.trees import ROOT, Tree


def random_tree(generator, length):
    order, heads = generator.sample(range(length), length), [ROOT] * length
    for place, word in enumerate(order[1:], 1):
        heads[word] = generator.choice(order[:place])
    starts = [2 * (word // 2) for word in range(length)]  # Pairs of words share a span.
    deprels = ["root" if head == ROOT else generator.choice(["obj", "acl:relcl"]) for head in heads]
    words = [f"w{word}" for word in range(length)]
    return Tree(starts, [start + 2 for start in starts], words, ["X"] * length, [""] * length, heads, deprels)


def decisions(edits):
    return [Decision("me", "own", 1, *edit) for edit in edits]


def assert_one_tree(tree):
    assert [head == ROOT for head in tree.heads] == [label == "root" for label in tree.deprels]
    reached = [tree.heads.index(ROOT)]
    for head in reached:
        reached += [word for word, own in enumerate(tree.heads) if own == head]
    assert sorted(reached) == list(range(len(tree)))


@pytest.mark.parametrize("seed", range(60))
def test_any_edits_leave_one_tree_over_any_other(seed):
    generator = random.Random(seed)
    base = tree = random_tree(generator, length := generator.randint(2, 9))
    made = []
    for _ in range(generator.randint(1, 6)):
        word, head = generator.sample(range(length), 2)
        head, before = generator.choice([head, head, ROOT]), tree
        made += decisions(head_edits(tree, word, head))
        tree = corrected(base, made)
        assert_one_tree(tree)
        assert tree.heads[word] == head and (word, "head") in tree.decided
        assert sum(old != new for old, new in zip(before.heads, tree.heads, strict=True)) <= 2
    other = corrected(random_tree(generator, length), made)
    assert_one_tree(other)
    assert all(other.heads[word] == tree.heads[word] for word, name in tree.decided if name == "head")
    assert_one_tree(corrected(random_tree(generator, length), generator.sample(made, len(made) // 2)))
    accepted = corrected(random_tree(generator, length), decisions([acceptance(tree)]))
    assert (accepted.heads, accepted.deprels, accepted.accepted) == (tree.heads, tree.deprels, True)


def test_a_decision_holds_only_where_its_words_are_and_damage_is_ignored():
    tree = Tree([0, 1, 2], [1, 2, 4], list("abc"), ["X"] * 3, [""] * 3, [ROOT, 0, 0], ["root", "obj", "obj"])
    made = decisions([acceptance(tree), label_edit(tree, 0, "upos", "VERB"), *head_edits(tree, 1, 2)])
    recut = Tree([0, 1, 2, 3], [1, 2, 3, 4], list("abcd"), ["Y"] * 4, [""] * 4, [3, 3, 3, ROOT], [*"xxx", "root"])
    found = corrected(recut, made)
    assert (found.upos, found.heads, found.accepted) == (["VERB", "X", "Y", "Y"], [ROOT, 0, 3, 0], False)
    assert found.deprels == ["root", "obj", "x", "dep"]
    values = "", "{}", "[[]]", '[0,"a\\tb"]', "[0,5]", "[0,0,1,0]", '[[0,1,"a","X","",7,"x"]]', "[" * 5000
    for kind, value in itertools.product(["head", "upos", "tree"], values):
        assert corrected(tree, decisions([(0, 1, kind, value)])) == tree


@pytest.mark.parametrize("letter", ["<b>", "語", "ש"])
def test_a_long_sentence_wraps_within_its_page_and_nothing_overlaps(letter):
    generator = random.Random(1)
    tree = random_tree(generator, 70)
    tree = replace(tree, words=[letter * generator.randint(1, 4) for _ in tree.words])
    figure = Arcs(tree, "One", replace(random_tree(generator, 70), words=tree.words))
    assert tree.words[0] in ElementTree.fromstring(as_svg(figure)).itertext()
    targets = figure.draw(_SvgCanvas(*figure.page_size, guessed_width))
    assert len(targets.items) == 3 * 70 and len(figure.table()) == 70
    assert targets.boxes.min() >= 0 and (targets.boxes[:, 2:] <= figure.page_size).all()
    for one, other in itertools.combinations(targets.boxes.tolist(), 2):
        assert one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1]
    first, second = (targets.box(figure.item(word, "head")).left for word in (0, 1))
    assert (first > second) == (letter == "ש")
