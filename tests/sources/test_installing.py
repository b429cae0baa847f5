"""Keys reach the container, and the tagger's download survives a bad reply."""

import hashlib
import io
import re
import tarfile
from pathlib import Path

import pytest
import yaml

from techtrend.core.errors import ModelError
from techtrend.core.settings.sources import TOKENS
from techtrend.pretrained import tagger
from techtrend.sources.services import stack_exchange
from tests.services.server import Fake, Response, Server

ROOT = Path(__file__).parents[2]


def test_compose_passes_on_every_key_that_a_fetcher_reads():
    code = "".join(path.read_text() for path in (ROOT / "techtrend/tasks/ingest/fetchers").glob("*.py"))
    keys = {
        *re.findall(r'secret\("(\w+)"', code),
        stack_exchange.KEY,
        *(key for each in TOKENS.values() for key in each),
    }
    environment = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["techtrend"]["environment"]
    assert {key: environment.get(key) for key in keys} == {key: f"${{{key}:-}}" for key in keys}


class Channel(Fake):
    """A conda channel whose one package holds an empty config.cfg."""

    def __init__(self):
        super().__init__()
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w:bz2") as package:
            package.addfile(tarfile.TarInfo("model/config.cfg"))
        self.package = archive.getvalue()

    def answer(self, request):
        if request.path.endswith(".tar.bz2"):
            return Response(self.package)
        if request.path != "/noarch/repodata.json":
            return Response(status=404)
        record = {"name": "spacy-model-en_core_web_sm", "version": "3.8.0", "build": "0", "build_number": 0}
        record |= {"depends": [], "subdir": "noarch", "sha256": hashlib.sha256(self.package).hexdigest()}
        return Response(
            {"info": {"subdir": "noarch"}, "packages": {"spacy-model-en_core_web_sm-3.8.0-0.tar.bz2": record}}
        )


@pytest.fixture
def channel(tmp_path, monkeypatch):
    fake = Channel()
    with Server(channel=fake):
        monkeypatch.setattr(tagger, "_CHANNEL", fake.url)
        monkeypatch.setattr(tagger, "find_spec", lambda name: None)
        monkeypatch.setattr(tagger, "user_cache_path", lambda *names, **options: tmp_path)
        monkeypatch.setenv("RATTLER_CACHE_DIR", str(tmp_path / "rattler"))
        yield fake


def test_the_taggers_download_is_tried_again(channel):
    channel.fail(Response(status=503), times=1, when=lambda request: request.path.endswith(".tar.bz2"))
    assert (tagger.locate_tagger() / "config.cfg").exists()


def test_a_failed_download_names_the_remedy_for_a_proxy(channel):
    channel.fail(Response(status=403))
    with pytest.raises(ModelError, match="SSL_CERT_FILE"):
        tagger.load_tagger.__wrapped__()
