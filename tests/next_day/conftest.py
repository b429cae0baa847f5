from datetime import date

import pytest

from techtrend.sources.files.sheet import Hints
from techtrend.storage.inputs import read_input
from techtrend.storage.warehouse import Warehouse
from techtrend.tasks.ingest.files import load_files


@pytest.fixture
def load(home, tmp_path):
    """Loads a frame or a text as a file of this name, or else a path. No snapshot is made, which saves time."""

    def loaded(kind, content, name="file.csv"):
        path = content if hasattr(content, "exists") else tmp_path / name
        if path is not content:
            path.write_text(content if isinstance(content, str) else content.to_csv(index=False))
        return load_files(Warehouse(home), kind, [path], Hints())

    return loaded


@pytest.fixture
def view(home):
    return lambda name, as_of="9999-12-31": read_input(Warehouse(home), name, date.fromisoformat(as_of))
