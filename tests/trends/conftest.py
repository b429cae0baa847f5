from itertools import count

import pytest

import techtrend
from techtrend.core.home import Home


@pytest.fixture(scope="session")
def new_home(tmp_path_factory):
    """Makes homes that share one cache, so that a text is embedded once for all these tests."""
    cache = tmp_path_factory.mktemp("cache")

    def make():
        home = Home(tmp_path_factory.mktemp("home"))
        home.cache.symlink_to(cache)
        return home

    return make


@pytest.fixture
def home(new_home):
    return new_home()


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """Loads each frame as a file of its own."""
    folder, numbers = tmp_path_factory.mktemp("files"), count()

    def load_frames(home, *frames, kind="patents"):
        paths = [folder / f"export-{next(numbers)}.parquet" for _ in frames]
        for frame, path in zip(frames, paths, strict=True):
            frame.to_parquet(path, index=False)
        techtrend.ingest(kind, *paths, home=home.root)
        return home.root

    return load_frames
