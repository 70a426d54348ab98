"""Keys act one at a time and in the order pressed, even when one has to wait for a job or a dialog."""

from collections import deque
from collections.abc import Callable

from kugiri.errors import InputError

Action = Callable[[], object]


class Turns:
    def __init__(self, refused: Callable[[str], object]) -> None:
        """`refused` hears why an action failed. Those behind it are dropped, since they counted on it."""
        self._refused, self._waiting = refused, deque[Action]()
        self._paused = self._acting = False

    def take(self, action: Action) -> None:
        self._waiting.append(action)
        self._act()

    def pause(self, then: Action | None = None) -> None:
        """Let actions wait until `resume`, with `then` ahead of them all."""
        self._paused = True
        if then:
            self._waiting.appendleft(then)

    def resume(self) -> None:
        self._paused = False
        self._act()

    def drop(self) -> None:
        self._waiting.clear()
        self._paused = False

    def _act(self) -> None:
        if self._acting:
            return
        self._acting = True
        try:
            while self._waiting and not self._paused:
                self._waiting.popleft()()
        except InputError as error:
            self.drop()
            self._refused(str(error))
        except BaseException:
            self.drop()
            raise
        finally:
            self._acting = False
