"""Text to unit vectors, through a cache."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from techtrend.core.interfaces import Map, Vectors
from techtrend.core.progress import track
from techtrend.pretrained.cache import TextCache
from techtrend.pretrained.embedding import embed, is_minilm, runs_quantised
from techtrend.pretrained.static import embed_static

_TEXTS_PER_CALL = 500


class CachedEncoder:
    def __init__(self, model: str, cache_folder: Path, map: Map = map, device: str = "cpu") -> None:
        self._embed = partial(embed, model, device)
        self._is_default = is_minilm(model)
        self._cache = TextCache(cache_folder, f"{model} int8" if runs_quantised(model, device) else model)
        self._map = map

    def __call__(self, texts: Sequence[str], /) -> Vectors:
        if len(texts) == 0:
            return self(["any text, to learn the width"])[:0]
        stored = self._cache.get_or_compute(list(texts), self._compute)
        return np.frombuffer(bytearray().join(stored), dtype=np.float32).reshape(len(stored), -1)

    def rough(self, texts: Sequence[str], /) -> Vectors:
        return embed_static(texts) if self._is_default else self(texts)

    def _compute(self, texts: list[str]) -> Iterator[bytes]:
        chunks = [texts[start : start + _TEXTS_PER_CALL] for start in range(0, len(texts), _TEXTS_PER_CALL)]
        for vectors in track(self._map(self._embed, chunks), f"Embedding {len(texts):,} texts", len(chunks)):
            yield from (vector.tobytes() for vector in vectors)
