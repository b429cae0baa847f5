"""Saved models and Optuna studies: one safetensors file each, with its details as JSON in the header.

They lie under models/<live or replay>/<task>/<settings>/<cut-off>_<inputs>/. A file appears by atomic rename and is
decided by its key, so two runs at once can only write the same thing twice.
"""

import json
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from techtrend.core.checkpoint import Checkpoint
from techtrend.core.errors import StorageError
from techtrend.core.files import replacing
from techtrend.core.fingerprint import fingerprint
from techtrend.core.home import Home
from techtrend.core.progress import log
from techtrend.core.run import Run

_LIVE_FOLDERS_KEPT = 5


def _checksum(arrays: dict[str, np.ndarray], details: str) -> str:
    return fingerprint(details, sorted(arrays), *(arrays[name] for name in sorted(arrays)))


@dataclass(frozen=True)
class CheckpointFolder:
    folder: Path

    def get(self, name: str) -> Checkpoint | None:
        """None if it is absent or damaged: either way the caller trains it again."""
        path = self._path(name)
        try:
            with safe_open(path, framework="numpy") as file:
                arrays, header = {key: file.get_tensor(key) for key in file.keys()}, file.metadata() or {}  # noqa: SIM118
            if header.get("checksum") == _checksum(arrays, header.get("details", "")):
                return Checkpoint(arrays, json.loads(header["details"]))
        except FileNotFoundError:
            return None
        except SafetensorError, OSError:
            pass
        log.warning("%s is damaged, so it is trained again.", path)
        return None

    def __setitem__(self, name: str, checkpoint: Checkpoint) -> None:
        arrays = {key: np.asarray(array, order="C") for key, array in checkpoint.arrays.items()}
        details = json.dumps(checkpoint.details)
        try:
            with replacing(self._path(name)) as draft:
                draft.write_bytes(save(arrays, {"details": details, "checksum": _checksum(arrays, details)}))
        except OSError as error:
            raise StorageError(f"Cannot save a model in {self.folder}: {error.strerror}. Check the disk.") from error

    def _path(self, name: str) -> Path:
        return self.folder / f"{quote(name, safe='')}.safetensors"


class ModelStore:
    """One task's checkpoints. `settings` must hold all that shapes the model: options, seed and `code_fingerprint`."""

    def __init__(self, home: Home, run: Run, task: str, settings: Any) -> None:
        self._run = run
        self._folder = home.models / ("live" if run.live else "replay") / task / fingerprint(settings)

    def checkpoints(self, cutoff: date, *inputs: Any) -> CheckpointFolder:
        """For what is learned from exactly these inputs, whose last day is `cutoff`."""
        if self._run.live:
            for outdated in self._newest_first()[_LIVE_FOLDERS_KEPT:]:
                shutil.rmtree(outdated, ignore_errors=True)
        return CheckpointFolder(self._folder / f"{cutoff:%Y-%m-%d}_{fingerprint(*inputs)}")

    def newest(self, name: str) -> Checkpoint | None:
        """The one trained last, on any inputs up to this run's date. A replay starts cold and gets none."""
        if not self._run.live:
            return None
        past = (folder for folder in self._newest_first() if folder.name[:10] <= self._run.as_of.isoformat())
        return next(filter(None, (CheckpointFolder(folder).get(name) for folder in past)), None)

    def _newest_first(self) -> list[Path]:
        found = []
        for folder in self._folder.glob("????-??-??_*"):
            # Another run may be clearing it away.
            with suppress(FileNotFoundError):
                found.append((folder.name[:10], folder.stat().st_mtime, folder))
        return [folder for *_, folder in sorted(found, reverse=True)]
