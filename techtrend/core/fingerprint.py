"""Hashes that say whether a stored result, a saved model or a cached value still holds."""

import hashlib
import json
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
from pydantic_core import to_jsonable_python


def fingerprint(*parts: Any) -> str:
    """A short hash of frames, numeric arrays, settings, dates and anything that JSON can hold."""
    combined = hashlib.sha256()
    for part in parts:
        combined.update(hashlib.sha256(_as_bytes(part)).digest())
    return combined.hexdigest()[:16]


@cache
def code_fingerprint(*paths: str) -> str:
    """Of files or folders inside the package, such as "analysis/phrases".

    A key that holds it changes with the code and its word lists, so no version number has to be raised by hand.
    """
    contents = []
    for path in paths:
        place = files("techtrend").joinpath(path)
        found = sorted(place.iterdir(), key=lambda file: file.name) if place.is_dir() else [place]
        contents += [hashlib.sha256(file.read_bytes()).hexdigest() for file in found if not file.is_dir()]
    return fingerprint(contents)


def _as_bytes(part: Any) -> bytes:
    if isinstance(part, pd.DataFrame | pd.Series):
        part = pd.util.hash_pandas_object(part, index=False).to_numpy()
    if isinstance(part, np.ndarray):
        return part.tobytes()
    return json.dumps(part, sort_keys=True, default=lambda value: to_jsonable_python(value, fallback=str)).encode()
