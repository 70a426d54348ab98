import numpy as np
import pytest

from kugiri.errors import InputError
from kugiri.marks.constraints import Constraint, parse_constraints, satisfied
from tests.kugiri.marks.made_up import marked, spans_of

LABELS = ["PER", "LOC", "NP", "NNP", "NNPS", "IN", "name", "noun phrase", "proper noun", ",", "人名", "名詞-固有名詞"]


@pytest.mark.parametrize(
    ("text", "inner", "outer", "inside"),
    [
        ("PER, LOC inside NP", {"PER", "LOC"}, {"NP"}, True),
        ("a name lies inside one noun phrase", {"name"}, {"noun phrase"}, True),
        ("Every proper noun is in a name  # as Daumé has it", {"proper noun"}, {"name"}, True),
        ("every nnp* in per or loc", {"NNP", "NNPS"}, {"PER", "LOC"}, True),
        ('no IN, "," in PER', {"IN", ","}, {"PER"}, False),
        ("PER IN NP", {"PER"}, {"NP"}, True),
        ("IN must not be within PER;", {"IN"}, {"PER"}, False),
        ("PER outside of LOC", {"PER"}, {"LOC"}, False),
        ("名詞-固有* in 人名、LOC", {"名詞-固有名詞"}, {"人名", "LOC"}, True),
    ],
)
def test_constraints_are_read_as_people_write_them(text, inner, outer, inside):
    assert parse_constraints(text, LABELS) == [Constraint(frozenset(inner), frozenset(outer), inside)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("PER in NP\nLOC in NP; PERS in NP", "line 2, column 12: there is no label PERS. Did you mean PER?"),
        ("PER in zzz", "column 8: there is no label zzz. The labels are ,, IN, LOC"),
        ("  PER NP", "column 3: say where the spans lie"),
        ("every inside NP", "column 7: name a label on each side of inside"),
        ("NN* in NNP", "NNP is on both sides"),
        ("# nothing", "needs a constraint"),
    ],
)
def test_an_error_points_at_its_place(text, message):
    with pytest.raises(InputError) as error:
        parse_constraints(text, LABELS)
    assert message in str(error.value)


@pytest.mark.parametrize("inside", [True, False])
def test_sentences_are_judged_as_a_plain_scan_judges_them(inside):
    generator, text = np.random.default_rng(1), marked(["a b c d e"] * 300)
    rows = [
        (10 * sentence + 2 * first, 10 * sentence + 2 * last + 1, generator.choice(["A", "B", "C"]))
        for sentence in generator.integers(300, size=1200).tolist()
        for first, last in [sorted(generator.integers(5, size=2).tolist())]
    ]
    expected = np.ones(300, bool)
    for start, end, _label in (row for row in rows if row[2] == "A"):
        outer = [row for row in rows if row[2] == "B"]
        within, touching = (
            any(a <= start and end <= b for a, b, _ in outer),
            any(a < end and start < b for a, b, _ in outer),
        )
        expected[start // 10] &= within if inside else not touching
    constraint = Constraint(frozenset("A"), frozenset("B"), inside)
    assert np.array_equal(satisfied([constraint], text.words, [spans_of(rows[:500]), spans_of(rows[500:])]), expected)
