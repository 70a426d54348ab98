import random
from datetime import datetime, timedelta

import numpy as np
import pytest

from kugiri.corpus.ordering import value_ranks


def ordered(values):
    return [values[at] for at in np.argsort(value_ranks(values))]


@pytest.mark.parametrize(
    "expected",
    [
        ["1", "2", "10"],
        ["-10", "−2", "△1", ".5", "007", "1e2", "９９９", "1,234.5", "12,345,678"],
        ["-1,5", "0,25", "0,5", "12,5", "1.234,5", "2 000"],
        ["(1,200)", "-$5", "$3.50", "$20", "$1,000"],
        ["(1)", "(2)", "(10)"],
        ["2.5%", "10%", "100 %"],
        ["9007199254740992", "9007199254740993"],
        ["1", "2", "10", "other", "NA", ""],
        ["９代", "１０代", "２０代", "７０代以上", "NA"],
        ["第2章", "第10章"],
        ["1_02", "1_10", "2_01"],
        ["apple", "Banana", "école", "item2", "item10", "zebra"],
        ["31.12.2023", "1.2.2024", "13.02.2024"],
        ["12/31/23", "1/2/24", "2/13/24"],
        ["2023年12月1日(金)", "２０２４年２月", "2024/2/3", "2024-10-01"],
        ["昭和64年1月7日", "平成元年1月8日", "H30.4.1", "令和2年5月1日"],
        ["31 Dec 2023", "January 5th, 2024", "2-Feb-24", "Mon, 01 Apr 2024 10:00:00 GMT"],
        ["January", "Feb", "March", "April"],
        ["2024/1/5 12:30 AM", "2024/1/5 9:00 AM", "2024/1/5 午後1:00", "2024/1/5 14:00"],
        ["2024-01-05T09:00:00+09:00", "2024-01-05T01:00:00Z", "2024-01-04T23:00:00-05:00"],
        ["9:05 am", "10:00 am", "1:00 pm"],
        [],
    ],
    ids=lambda values: " ".join(values[:2]),
)
def test_any_order_of_appearance_sorts_alike(expected):
    for seed in range(5):
        assert ordered(random.Random(seed).sample(expected, len(expected))) == expected


@pytest.mark.parametrize("values", [["一", "二", "三", "九"], ["03/01/2024", "01/02/2024", "02/01/2024"]])
def test_kanji_and_ambiguous_dates_stay_as_they_came(values):
    assert ordered(values) == values


def test_ambiguous_dates_sort_where_both_readings_agree():
    assert ordered(["01/02/2024", "03/04/2022"]) == ["03/04/2022", "01/02/2024"]


@pytest.mark.parametrize(
    "spelling", ["%d/%m/%Y", "%m/%d/%Y %I:%M %p", "%d %b %Y", "%Y年%m月%d日", "%B %d, %Y", "%Y%m%d"]
)
def test_dates_agree_with_the_calendar(spelling):
    days = random.Random(0).sample(range(20_000), 500)
    spelled = {day: (datetime(1970, 1, 1) + timedelta(day, 997 * day % 86400)).strftime(spelling) for day in days}
    assert ordered(list(spelled.values())) == [spelled[day] for day in sorted(days)]


def test_more_values_than_are_sorted_at_once_come_in_natural_order():
    numbers = random.Random(0).sample(range(20_000), 20_000)
    assert ordered([f"row {number}" for number in numbers]) == [f"row {number}" for number in range(20_000)]


def test_any_values_get_distinct_ranks():
    rng = random.Random(0)
    pieces = [*"0123456789-/.,: e(年٣²", "2024", "jan", "pm", "令和", "9" * 5000]
    for _ in range(2000):
        values = list(dict.fromkeys("".join(rng.choices(pieces, k=rng.randrange(7))) for _ in range(3)))
        assert sorted(value_ranks(values)) == list(range(len(values)))
