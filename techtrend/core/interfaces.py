"""What a task hands to analysis, which may not load models or start workers itself."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Embed(Protocol):
    def __call__(self, texts: Sequence[str], /) -> Vectors:
        """One unit-length row per text."""


class Encoder(Embed, Protocol):
    def rough(self, texts: Sequence[str], /) -> Vectors:
        """Nearly the same vectors, at a small part of the cost where the model allows it. For screening many texts."""


class Tagger(Protocol):
    def __call__(self, texts: Sequence[Sequence[str]], /) -> list[list[str]]:
        """The Penn Treebank tag of each word of each text."""


class Map(Protocol):
    def __call__(self, function: Callable[[Any], Any], items: Iterable[Any], /) -> Iterable[Any]:
        """Like the built-in `map`. The call may run on another machine, so it must be pure and picklable."""
