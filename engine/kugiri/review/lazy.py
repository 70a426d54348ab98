"""An attribute that is computed on first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_Value = TypeVar("_Value")


class lazy(Generic[_Value]):
    """Like `functools.cached_property`, which before Python 3.12 has one lock for all instances.

    With that lock, a key would wait for whatever retraining was computing of the whole corpus.
    """

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type) -> _Value:
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
