from dataclasses import dataclass

import numpy as np
import pytest

from kugiri.errors import InputError
from kugiri.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class Example(Settings):
    size: int = setting(2, "Size", "How many.", minimum=1, maximum=5)
    rate: float = setting(0.5, "Rate", "How fast.")
    way: str = setting("a", "Way", "How.", choices={"a": "A", "b": "B"})


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"size": 0}, "size is at least 1, not 0"),
        ({"size": 6}, "size is at most 5, not 6"),
        ({"size": 1.5}, "size cannot be 1.5"),
        ({"rate": float("nan")}, "rate cannot be nan"),
        ({"way": "c"}, "way is one of a, b, not c"),
    ],
)
def test_a_bad_value_is_refused_by_name(values, message):
    with pytest.raises(InputError, match=message):
        Example(**values)


def test_other_names_in_a_mapping_are_left_and_numpy_numbers_pass():
    assert Example.from_mapping({"size": np.int32(3), "rate": 1, "other": 0}) == Example(size=3, rate=1.0)
