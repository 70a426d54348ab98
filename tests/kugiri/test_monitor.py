import pytest

from kugiri.errors import Cancelled
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel, over_blocks


def test_a_part_reports_within_its_share_under_its_parents_name():
    heard = []
    Monitor(lambda *report: heard.append(report)).part(0.5, 1, "late").part(0, 0.5).progress(0.5)
    assert heard[-1] == (0.625, "late")


def test_parts_share_curves_and_cancellation():
    whole = Monitor()
    part = whole.part(0, 1)
    part.point("loss", 1, 2)
    whole.cancel()
    assert whole.curves == {"loss": [(1, 2)]}
    with pytest.raises(Cancelled):
        part.progress(0.1)


def test_blocks_come_back_in_order():
    assert over_blocks(lambda start, stop: (start, stop), 7, Monitor(), size=3) == [(0, 3), (3, 6), (6, 7)]


def test_an_error_in_one_piece_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        in_parallel(lambda number: 1 / number, [2, 1, 0, 3], Monitor())
