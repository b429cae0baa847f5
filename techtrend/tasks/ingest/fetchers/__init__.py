"""One module for each kind of input that can be fetched, named after it.

Each has `jobs(fetch: Fetch) -> Iterable[Job]`, which says what to ask of which source and asks for nothing itself, and
`probes(fetch: Fetch) -> Iterable[Probe]`, with one probe for each source that the settings turn on. That is also how
a source is known to have left the settings. It may have `review(context: Context) -> Iterable[Notice]`, on what is
stored after a fetch.
"""

import importlib
import pkgutil
from types import ModuleType


def kinds() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


def fetcher(kind: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{kind}")
