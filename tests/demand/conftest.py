from datetime import date

import pytest

from techtrend.core.step import Step
from techtrend.storage.inputs import read_input
from techtrend.storage.warehouse import Warehouse
from techtrend.tasks.demand.series import read_data_sets
from techtrend.tasks.runtime.context import open_run


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setenv("TECHTREND_DEMAND__TRIALS", "2")


@pytest.fixture(autouse=True)
def quick_start(with_warehouse):
    """Nearly every test here loads posts."""


@pytest.fixture
def view(home):
    return lambda name, as_of=date.max: read_input(Warehouse(home), name, as_of)


@pytest.fixture
def data_sets(home):
    def read(as_of=None, **settings):
        with open_run("test", {"demand": settings}, home=home.root, as_of=as_of) as context:
            return read_data_sets(context, Step("test"))

    return read
