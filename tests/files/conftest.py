from datetime import date

import pandas as pd
import pytest

from techtrend.sources.files.reader import find_kind, read_files
from techtrend.sources.files.sheet import Hints
from techtrend.storage.inputs import read_input
from techtrend.storage.loads import store_batch
from techtrend.storage.warehouse import Warehouse


@pytest.fixture(scope="session")
def read():
    """The batches of some files, without a warehouse."""

    def batches(kind, *paths, **hints):
        return [batch for reading in read_files(find_kind(kind), paths, Hints(**hints)) for batch in reading.batches]

    return batches


@pytest.fixture
def write(tmp_path):
    def saved(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return saved


@pytest.fixture
def parse(read, write):
    """The one batch of a file with this content."""

    def batch(kind, content, name="ACME.csv", encoding="utf-8", **hints):
        [only] = read(kind, write(name, content, encoding), **hints)
        return only

    return batch


@pytest.fixture
def merged(home):
    """Stores the batches, and gives the view of their kind."""
    warehouse = Warehouse(home)

    def view(kind, *batches, as_of=date.max) -> pd.DataFrame:
        for batch in batches:
            store_batch(warehouse, batch)
        return read_input(warehouse, kind, as_of)

    return view
