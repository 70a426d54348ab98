import itertools
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from kugiri.errors import InputError
from kugiri.learning.ibm_grids import Grids
from kugiri.learning.sequences import Sequences
from kugiri.monitor import Monitor
from kugiri.parallel.alignment import align, learn_aligner
from kugiri.parallel.concordance import ParallelLines
from kugiri.parallel.glossary import Glossary
from kugiri.parallel.links import Alignment, Links
from kugiri.parallel.pairs import Bitext
from kugiri.parallel.settings import AlignSettings, GlossarySettings
from kugiri.parallel.symmetrising import kept_cells
from kugiri.project.models import load_model, save_model
from tests.paired_texts import WORDS, pairs


def bitext(rows):
    return Bitext.of_lines(*zip(*rows, strict=True))


def linked(model, rows, way=""):
    links = align(model, own := bitext(rows), Monitor(), way)
    return list(zip(own.source.spelt.strings(links.source), own.target.spelt.strings(links.target), strict=True))


def given(rows, links):
    """Return an alignment that has these links for each pair."""
    made = bitext(rows)
    firsts = np.stack([made.source.words.sentences, made.target.words.sentences], axis=1)
    source, target = np.array(
        [firsts[pair] + link for pair, own in enumerate(links) for link in sorted(own)], np.int32
    ).T
    return Alignment(made, Links(source, target, np.ones(len(source)), np.cumsum([0, *map(len, links)])), None)


@pytest.fixture(scope="module")
def model():
    return learn_aligner(bitext(pairs()), AlignSettings(), Monitor())


def test_a_saved_model_links_new_sentences_however_long(model, tmp_path):
    save_model(model, tmp_path / "a.model")
    saved, new = load_model(tmp_path / "a.model"), pairs(200, seed=1)
    right = [(word, WORDS.get(word, ".")) for source, _ in new for word in source.split() if word != "the"]
    for way in "posterior", "grow-diag-final-and", "intersection":
        assert linked(saved, new, way) == right
    assert sorted(linked(saved, [pair[::-1] for pair in new])) == sorted(link[::-1] for link in right)
    whole = linked(saved, [tuple(map(" ".join, zip(*new, strict=True))), ("dog", "waru " * 400)])
    assert sum(WORDS.get(one, ".") == other for one, other in whole) > 0.9 * len(right)


def test_spelling_links_names_numbers_and_new_forms(model):
    found = linked(model, [("the Zoë 1,250 follows dogs .", "aru waru 1250 ZOE .")])
    assert {("Zoë", "ZOE"), ("1,250", "1250"), ("follows", "aru")} <= set(found)
    assert ("canoes", "paopao") in linked(model, [("canoes stones", "toka paopao")])


def test_the_result_is_the_same_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr("kugiri.learning.ibm_grids._CELLS_AT_ONCE", 300)
    models = []
    for threads in "13":
        monkeypatch.setenv("KUGIRI_THREADS", threads)
        models.append(learn_aligner(bitext(pairs(9)), AlignSettings(), Monitor(), more=bitext(pairs(60, seed=2))))
    assert models[0].arrays["frequencies"].sum() > 600
    assert all(np.array_equal(array, models[1].arrays[name]) for name, array in models[0].arrays.items())


def test_empty_sides_are_counted_and_bad_models_refused(model):
    made = bitext([("dog", "waru"), ("", "ika"), ("bird", " "), ("fish", "ika")])
    assert (made.rows.tolist(), made.left_out, made.swapped().source.sentence(1)) == ([0, 3], 2, ["ika"])
    assert linked(model, [("", "ika")]) == []
    with pytest.raises(InputError, match="nothing to align"):
        learn_aligner(bitext([("dog", "")]), AlignSettings(), Monitor())
    for name, array in model.arrays.items():
        for damaged in array[..., 1:], -array - 1, array.astype(float) + 2**40:
            with pytest.raises(InputError, match="damaged"):
                align(replace(model, arrays={**model.arrays, name: damaged}), made, Monitor())


def test_growing_takes_neighbours_and_then_links_of_two_new_words():
    sides = [Sequences(np.arange(5, dtype=np.int32), np.array([0, 5], np.int32))] * 2
    posteriors = np.zeros((5, 5, 2), np.float32)
    for link in (0, 0, 0), (0, 0, 1), (0, 1, 1), (1, 2, 0), (3, 4, 1), (4, 0, 0):
        posteriors[link] = 0.8
    posteriors[2, 3, 0] = 0.4  # less likely than no link

    def kept(way):
        return [
            divmod(cell, 5) for cell in kept_cells(Grids.of(*sides, Monitor()), 0, 1, posteriors.reshape(-1, 2), way)
        ]

    assert kept("intersection") == kept("posterior") == [(0, 0)]
    assert kept("grow-diag-final-and") == [(0, 0), (0, 1), (1, 2), (3, 4)]
    assert kept("union") == [(0, 0), (0, 1), (1, 2), (3, 4), (4, 0)]


def test_the_concordance_finds_either_side_with_its_counterpart():
    rows = [("I go into it", "それ に 入 る"), ("in to GO", "行 く こと に ついて 今 入 る"), ("ago", "前 に")]
    alignment = given(rows, [[(1, 2), (1, 3), (2, 1)], [(0, 3), (2, 0), (2, 1), (2, 6)], []])

    def found(text, whole=True, back=False, selected=(1, 1, 1)):
        return ParallelLines.found(alignment, text, np.array(selected, bool), in_translation=back, whole=whole)

    assert list(found("go").table()) == [
        (1, "I", "go", "into it", "それ に", "入 る", ""),
        (2, "in to", "GO", "", "", "行 く", "こと に ついて 今 入 る"),
    ]
    assert found("go", whole=False).table()["counterpart"] == ["入 る", "行 く", ""]
    assert [found(text).table()["pair"] for text in ("into", "in  to", "it in", "", "x")] == [[1], [2], [], [], []]
    assert list(found("入る", back=True).translations()) == [("go", 2, 1.0)]
    assert found("に", back=True, selected=(0, 1, 1)).table()["counterpart"] == ["in", ""]
    assert found("go").table().containing("ついて")["pair"] == [2]


@pytest.mark.parametrize("word_for_word", [True, False])
def test_the_glossary_agrees_with_trying_every_pair_of_runs(word_for_word):
    generator = random.Random(0)
    rows = [[generator.choices(words, k=generator.randint(1, 5)) for words in ("aab,", "xxy.")] for _ in range(60)]
    links = [{tuple(generator.randrange(len(side)) for side in row) for _ in range(3)} for row in rows]
    selected, counts, totals = np.arange(60) % 5 > 0, Counter(), Counter()
    for row, own in itertools.compress(zip(rows, links, strict=True), selected):
        runs = [
            {range(*ends): " ".join(side[slice(*ends)]) for ends in itertools.combinations(range(len(side) + 1), 2)}
            for side in row
        ]
        totals.update(text for side in runs for text in side.values())
        tight = [
            (one, other)
            for one, other in itertools.product(*runs)
            if all((i in one) == (j in other) for i, j in own)
            and all({run[0], run[-1]} <= {link[side] for link in own} for side, run in enumerate((one, other)))
        ]
        for one, other in tight:
            texts = runs[0][one], runs[1][other]
            divisible = any(
                part[0] == one[0] and len(part) < len(one) and (inner[0] == other[0] or inner[-1] == other[-1])
                for part, inner in tight
            )
            if (
                max(len(one), len(other)) <= 3
                and not {",", "."} & set("".join(texts))
                and (word_for_word or not divisible)
            ):
                counts[texts] += 1
    alignment = given([list(map(" ".join, row)) for row in rows], links)
    glossary = Glossary.of(alignment, selected, GlossarySettings(word_for_word=word_for_word), Monitor())
    table = glossary.table()
    assert {row[:2]: row[2:5] for row in table} == {
        texts: pytest.approx((count, *(count / totals[text] for text in texts)), abs=1e-3)
        for texts, count in counts.items()
    }
    assert glossary.lines(table.rows[0]).table()["match"] == table["source"][:1] * max(counts.values())
