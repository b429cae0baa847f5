"""The long histories of patents and papers in $TECHTREND_TEST_DATA, each read once into a cache."""

import hashlib
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

import techtrend
from benchmarks.trends import data
from techtrend.core.documents import DOCUMENT_KINDS
from techtrend.tasks.documents.selection import Selection, select_documents
from techtrend.tasks.runtime.context import open_run, reading

_MOST_DOCUMENTS = 16_000
# Where abstracts start or stop, titles alone are read throughout.
_WITH_ABSTRACTS = 0.9


@dataclass(frozen=True)
class History:
    path: Path
    kind: str
    set_aside: bool
    cache: Path
    """The product's cache of embeddings. This history's own files go in a folder inside it."""

    @property
    def name(self):
        return self.path.stem

    @property
    def folder(self):
        folder = self.cache / "histories" / self.name
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    @cached_property
    def documents(self):
        """In order of publication."""
        if not (self.folder / "documents.parquet").exists():
            self._load()
        return pd.read_parquet(self.folder / "documents.parquet")

    @cached_property
    def coverage(self):
        return pd.read_parquet(self.folder / "coverage.parquet")

    @cached_property
    def context(self):
        """Of a home that holds nothing but the cache, through which the product reads texts."""
        if not (self.folder / "cache").exists():
            (self.folder / "cache").symlink_to(self.cache)
        return reading(even_if_empty=True, home=self.folder)

    def _load(self):
        rows = pd.read_parquet(self.path)
        if self.kind == "papers" and rows["abstract"].notna().mean() < _WITH_ABSTRACTS:
            rows["abstract"] = None
        with tempfile.TemporaryDirectory() as folder:
            home = Path(folder)
            rows.sample(min(len(rows), _MOST_DOCUMENTS), random_state=0).to_parquet(home / self.path.name)
            techtrend.ingest(self.kind, home / self.path.name, home=home)
            with open_run("benchmark", home=home, offline=True) as context:
                found = select_documents(context, Selection(everyone=True, kind=DOCUMENT_KINDS[self.kind]))
                context.read("coverage").to_parquet(self.folder / "coverage.parquet")
                found[found["used"]].reset_index(drop=True).to_parquet(self.folder / "documents.parquet")


def histories(cache):
    """Two of each kind are set aside: those whose names have the lowest SHA-256. Nvidia is never among them."""
    found = [History(data("patents/nvidia.parquet"), "patents", False, cache)]
    for kind in ("patents", "papers"):
        paths = sorted(data(f"histories/{kind}").glob("*.parquet"))
        aside = sorted(paths, key=lambda path: hashlib.sha256(path.stem.encode()).digest())[:2]
        found += [History(path, kind, path in aside, cache) for path in paths]
    return found
