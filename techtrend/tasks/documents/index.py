"""The index that `topic` searches: every loaded document of a kind, read, resolved and embedded once."""

from functools import partial
from pathlib import Path

import pandas as pd

from techtrend.analysis.dossier.index import Index, build_index
from techtrend.analysis.organisations.applicants import ApplicantRollup
from techtrend.analysis.phrases.texts import prose, says_something
from techtrend.core.companies import known_companies
from techtrend.core.documents import DocumentKind
from techtrend.core.edits import load_edits
from techtrend.core.fingerprint import code_fingerprint, fingerprint
from techtrend.core.progress import log
from techtrend.pretrained.index_file import holds_index, read_index, write_index
from techtrend.storage.lookup import public_loads
from techtrend.tasks.documents.reading import embed_documents
from techtrend.tasks.runtime.context import Context

_CODE = ("analysis/dossier/index.py", "analysis/organisations", "analysis/phrases", "analysis/trends/coverage.py")
_CODE_OF_INPUT = ("storage/inputs", "tasks/documents/index.py", "pretrained", "core/legal_forms.py")


def open_index(context: Context, kind: DocumentKind, loads: pd.DataFrame) -> Index | None:
    """`loads` are the kind's `public_loads`. None where it has no document with a usable text."""
    if not loads["rows_public"].any():
        return None
    path, key = _path(context, kind), _key(context, loads)
    if stored := read_index(path, key):
        return Index(*stored)
    log.info("Indexing the %s, which embeds those that are new. The next look-up will be quick.", kind.name)
    return _build(context, context.documents(kind), path, key)


def keep_index(context: Context, kind: DocumentKind) -> None:
    """For a step that has just embedded nearly all of the kind's documents, so that no look-up has to wait."""
    path, key = _path(context, kind), _key(context, public_loads(context.warehouse, kind.name, context.run.as_of))
    if not holds_index(path, key):
        _build(context, context.documents(kind), path, key)


def _build(context: Context, documents: pd.DataFrame, path: Path, key: str) -> Index | None:
    rollup = ApplicantRollup(known_companies(context.settings), load_edits(context.home).organisations)
    filers = rollup.resolve(documents, by_owner=context.settings.patents.by_owner)
    organisations, kinds = filers.organisations, filers.resolution.kinds
    documents = documents.assign(
        companies=pd.Series(organisations, documents.index, dtype=object),
        company=pd.Series([own[0] if own else None for own in organisations], documents.index, dtype="str"),
        company_kinds=pd.Series([[kinds[name].value for name in own] for own in organisations], dtype=object),
        text=prose(documents),
    )
    documents = documents[documents["left_out"].isna() & documents["text"].map(says_something).astype(bool)]
    if documents.empty:
        return None
    index = build_index(documents, context.read("coverage"), partial(embed_documents, context), context.settings.seed)
    write_index(path, key, index.documents, index.vectors)
    return index


def _path(context: Context, kind: DocumentKind) -> Path:
    """A replay has a file of its own, so that it does not displace today's."""
    return context.home.cache / f"index-{kind.name}{'' if context.run.live else '-replay'}.arrow"


def _key(context: Context, loads: pd.DataFrame) -> str:
    settings = context.settings
    patents = settings.patents.model_dump(include={"by_owner", "fully_embedded"})
    chosen = (settings.encoder, settings.encoder_device, settings.seed, patents, settings.watchlist)
    code = code_fingerprint(*_CODE, *_CODE_OF_INPUT, "core/companies.csv")
    return fingerprint(loads, chosen, load_edits(context.home).organisations, code)
