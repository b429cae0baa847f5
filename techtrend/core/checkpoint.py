"""A saved model or study, and the place where analysis may keep one without touching a file itself."""

from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np


@dataclass(frozen=True)
class Checkpoint:
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    """Numbers or booleans."""
    details: dict[str, Any] = field(default_factory=dict)
    """Anything that JSON can hold."""


class CheckpointStore(Protocol):
    """Checkpoints that share one training cut-off, settings and inputs. A plain dict is one that saves nothing."""

    def get(self, name: str, /) -> Checkpoint | None: ...

    def __setitem__(self, name: str, checkpoint: Checkpoint, /) -> None: ...
