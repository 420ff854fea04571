"""A context's library side: its own, or one that the pickled copies in a process share."""

import os
import threading
from typing import TypeAlias

from k1batch import _native

# Those of _native.Context.
Settings: TypeAlias = tuple[int, int, int, int, int, int, int]

# They last as long as the process, since a worker's next task would open them again.
_shared: dict[Settings, _native.Context] = {}
_opening = threading.Lock()


def _forget_the_parents() -> None:
    global _opening
    _opening = threading.Lock()
    _shared.clear()


os.register_at_fork(after_in_child=_forget_the_parents)


class Handle:
    def __init__(self, settings: Settings, *, is_copy: bool) -> None:
        self.settings = settings
        self._own = None if is_copy else _native.Context(*settings)
        self._is_closed = False

    def get(self) -> _native.Context:
        if self._is_closed:
            raise ValueError("the context is closed")
        if self._own is not None:
            return self._own
        with _opening:
            if self.settings not in _shared:
                _shared[self.settings] = _native.Context(*self.settings)
            return _shared[self.settings]

    def close(self) -> None:
        self._is_closed = True
        if self._own is not None:
            self._own.close()
