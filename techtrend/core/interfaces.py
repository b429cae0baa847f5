"""What a task hands to analysis, which may not load models or start workers itself."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Encoder(Protocol):
    def __call__(self, texts: Sequence[str], /) -> Vectors:
        """One unit-length row per text."""


class Map(Protocol):
    def __call__(self, function: Callable[[Any], Any], items: Iterable[Any], /) -> Iterable[Any]:
        """Like the built-in `map`. The call may run on another machine, so it must be pure and picklable."""
