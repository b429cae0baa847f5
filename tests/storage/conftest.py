from datetime import date
from pathlib import Path

import pytest

from techtrend.sources.files.sheet import Hints
from techtrend.storage.inputs import read_input
from techtrend.storage.loads import undo_load
from techtrend.storage.warehouse import Warehouse
from techtrend.tasks.ingest.files import load_files


class Store:
    """A real warehouse, without the cost of a snapshot after every load."""

    def __init__(self, home):
        self.folder, self.warehouse = home.root.parent, Warehouse(home)

    def load(self, kind, content, name="export.csv", **hints):
        """`content` is the file's text, or the name of a file in cases/."""
        if "\n" not in content:
            content = (Path(__file__).with_name("cases") / content).read_text()
        (self.folder / name).write_text(content)
        done = load_files(self.warehouse, kind, [self.folder / name], Hints(**hints))
        assert not done.failed
        return done.loads[0]

    def undo(self, load):
        undo_load(self.warehouse, load.load_id)

    def view(self, name, as_of=date.max):
        return read_input(self.warehouse, name, as_of)

    def column(self, name, column, as_of=date.max):
        return self.view(name, as_of)[column].tolist()


@pytest.fixture
def store(home):
    return Store(home)
