from dataclasses import replace

import numpy as np
import pytest

from kugiri.corpus.layer import Layer
from kugiri.corpus.tag_scores import compare_tags, same_words, score_tags
from kugiri.errors import InputError
from kugiri.labels import Labels
from tests.texts import cut_text


def tagged_text(text, **columns):
    return replace(cut_text(text)[1], columns={name: Labels.of(tags.split(" ")) for name, tags in columns.items()})


@pytest.mark.parametrize(
    ("gold", "classes", "expected"),
    [
        ("aabb", "2211", (1, 1, 1, 1)),
        ("aabb", "1123", (1, 1, 2 / 3, 0.8)),
        ("aabb", "1212", (0.5, 0, 0, 0)),
        ("aabb", "1111", (0.5, 0, 1, 0)),
        ("aaabbb", "112233", (5 / 6, 2 / 3, 0.4206, 0.5158)),
    ],
)
def test_known_values(gold, classes, expected):
    scores = compare_tags(Labels.of(gold), Labels.of(classes))
    found = scores.many_to_one, scores.homogeneity, scores.completeness, scores.v_measure
    assert found == pytest.approx(expected, abs=1e-4)
    assert dict(scores.table())["accuracy"] is None


def test_only_tagged_words_cut_alike_count_and_the_column_and_level_can_be_chosen():
    gold = tagged_text("海|が|青|い|ね|よ", xpos="N-a P-a A-a A-b P-b ", upos="N P A A X X")
    predicted = tagged_text("海|が|青い|ね|よ", **{"class": "N-a P-a A-a P-a P-a"})
    assert (score_tags(gold, predicted).words, score_tags(gold, predicted).accuracy) == (3, 2 / 3)
    assert score_tags(gold, predicted, top_level=True).accuracy == 1
    assert score_tags(gold, predicted, column="UPOS").many_to_one == 3 / 4
    assert score_tags(gold, gold, column="upos").accuracy == 1


def test_words_that_share_a_span_pair_off_in_order():
    one, other = (Layer(np.array(s), np.array(s) + 1, np.array([0, len(s)])) for s in ([0, 1, 1, 1, 3], [1, 1, 2, 3]))
    assert [part.tolist() for part in same_words(one, other)] == [[1, 2, 4], [0, 1, 3]]


def test_no_shared_word_gives_undefined_scores_and_no_tags_an_error():
    gold = tagged_text("海|が", xpos="N P")
    assert score_tags(gold, tagged_text("海が", xpos="N")).table()["value"] == [None] * 5 + [0]
    with pytest.raises(InputError, match="no tags"):
        score_tags(gold, tagged_text("海|が"))
    with pytest.raises(InputError, match="column upos"):
        score_tags(gold, gold, column="upos")
