"""spaCy's small English model, which is not on PyPI and so is fetched once from conda-forge."""

import asyncio
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from platformdirs import user_cache_path

from techtrend.core.errors import ModelError
from techtrend.pretrained import PROXY_ADVICE

if TYPE_CHECKING:
    from spacy.language import Language

_MODEL, _VERSION = "en_core_web_sm", "3.8.0"
_CHANNEL, _RETRIES, _DOWNLOAD_SECONDS = "conda-forge", 3, 300
# The entity recogniser embeds tokens itself, so it needs none of the others.
_TAGGING = ["tok2vec", "tagger", "attribute_ruler", "lemmatizer"]


@cache
def load_tagger(folder: Path | None = None, *, entities: bool = False) -> Language:
    import spacy
    from thinc.api import NumpyOps

    try:
        tagger = spacy.load(locate_tagger(folder), exclude=["parser", "senter", *(_TAGGING if entities else ["ner"])])
    except Exception as error:
        raise ModelError(
            f"Cannot load spaCy's model {folder or _MODEL}: {error} Check the connection to conda-forge. {PROXY_ADVICE}"
            f" Or run `python -m spacy download {_MODEL}`, or set `tagger` in techtrend.toml to a folder that holds it."
        ) from error
    # NumPy's matrix product tags twice as fast as the one that spaCy brings.
    ops = NumpyOps(use_blis=False)
    for _, component in tagger.pipeline:
        for layer in model.walk() if (model := getattr(component, "model", None)) else ():
            layer.ops = ops
    return tagger


def locate_tagger(folder: Path | None = None) -> Path | str:
    """The folder that was set, else the installed package, else our own copy, fetched if need be."""
    if folder:
        return folder.expanduser()
    if find_spec(_MODEL):
        return _MODEL
    copy = user_cache_path("techtrend", ensure_exists=True) / f"{_MODEL}-{_VERSION}"
    with FileLock(copy.with_name("tagger.lock")):
        if not copy.exists():
            with tempfile.TemporaryDirectory(dir=copy.parent) as scratch, ThreadPoolExecutor(1) as thread:
                # In a thread of its own, since a notebook or a flow may already run an event loop in this one.
                thread.submit(asyncio.run, _download(Path(scratch))).result()
                next(Path(scratch).rglob("config.cfg")).parent.rename(copy)
    return copy


async def _download(folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.networking import RetryMiddleware
    from rattler.package_streaming import download_and_extract

    package = f"spacy-model-{_MODEL} =={_VERSION}"
    client = Client([RetryMiddleware(_RETRIES)], timeout=_DOWNLOAD_SECONDS)
    [[record, *_]] = await Gateway(client=client).query([_CHANNEL], ["noarch"], [package], recursive=False)
    await download_and_extract(client, record.url, folder, record.sha256)
