"""The base of every group of settings."""

from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A docstring under a key is its description, and becomes its comment in the file that `init` writes."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    PAPER: ClassVar[dict[str, Any]] = {}
    """What `--preset paper` sets in this section."""
