import itertools
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.figures.axes import Axis
from kugiri.figures.canvas import Box, Targets
from kugiri.figures.chart import Chart
from kugiri.figures.heat_map import HeatMap
from kugiri.figures.labels import Room, Wanted
from kugiri.figures.scatter import Scatter
from kugiri.figures.svg import as_svg

NAMES = ["<b>&海\0", "a" * 300, ""]
VALUES = np.array([[1, np.nan, -2.5], [0, 0, 1e9]])
SHARED = {"title": "<t>", "details": None, "data": None}


@pytest.mark.parametrize(
    "figure",
    [
        *(
            Chart(**SHARED, categories=NAMES, series=NAMES[:2], values=VALUES, measure="%", lines=lines)
            for lines in (False, True)
        ),
        HeatMap(**SHARED, rows=NAMES[:2], columns=NAMES, shades=VALUES, written=lambda *cell: "1", key=[(1, "all")]),
        Scatter(
            **SHARED,
            points=np.array([[1, 0], [10, 0], [100, 0]]),
            level=Axis.spanning("x", np.array([1, 100]), logarithmic=True),
            upright=Axis.spanning("y", np.zeros(3)),
            label=NAMES.__getitem__,
            landmarks=1,
        ),
    ],
)
def test_any_text_and_number_makes_sound_svg(figure):
    drawing = as_svg(figure)
    assert "<b>&海" in "".join(ElementTree.fromstring(drawing).itertext())
    assert "nan" not in drawing and "a" * 100 not in drawing


@given(st.floats(-1e9, 1e9), st.floats(1e-3, 1e9), st.booleans())
def test_an_axis_has_a_few_ticks_along_it(low, width, logarithmic):
    low = abs(low) + 1 if logarithmic else low
    axis = Axis.spanning("", np.array([low, low + width]), logarithmic=logarithmic)
    fractions = axis.fractions(axis.ticks(6))
    assert 1 <= len(fractions) <= 9 and (abs(fractions - 0.5) < 0.501).all()


@given(st.lists(st.tuples(st.floats(0, 200), st.floats(0, 100), st.floats(5, 80)), max_size=40))
def test_labels_stay_inside_and_never_overlap(labels):
    wanted = [Wanted(item, x, y, 3, width, 14) for item, (x, y, width) in enumerate(labels)]
    boxes = [box for _item, box in Room(Box(0, 0, 200, 100)).place(wanted)]
    assert all(box.left >= 0 and box.top >= 0 and box.right <= 200 and box.bottom <= 100 for box in boxes)
    for one, other in itertools.combinations(boxes, 2):
        assert one.right <= other.left or other.right <= one.left or one.bottom <= other.top or other.bottom <= one.top


def test_items_are_found_by_place_and_by_arrow():
    targets = Targets.around(np.array([7, 8, 9]), np.array([[0.0, 0], [10, 0], [0, 10]]), 6)
    assert [targets.at(*place) for place in [(4, 0), (6, 0), (50, 50)]] == [7, 8, None]
    assert [targets.beside(7, *step) for step in [(1, 0), (0, 1), (-1, 0)]] == [8, 9, 7]
