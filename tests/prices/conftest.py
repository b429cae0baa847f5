from itertools import count

import pytest

import techtrend


@pytest.fixture
def load(home, tmp_path, with_warehouse):
    """Ingests a frame of prices as a plain table."""
    numbers = count()

    def ingest(prices, into=home.root):
        path = tmp_path / f"prices-{next(numbers)}.parquet"
        prices.to_parquet(path)
        techtrend.ingest("prices", path, home=into)

    return ingest
