"""Tagging and embedding the documents' texts, each once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from techtrend.analysis.findings.periods import abstracts_start_or_stop, choose_periods
from techtrend.analysis.phrases.glossary import Glossary
from techtrend.analysis.phrases.key_phrases import Shortlist, published_shortlists, shortlists
from techtrend.analysis.phrases.records import READING_CODE, Records, make_records
from techtrend.analysis.phrases.texts import gist, title_of
from techtrend.analysis.trends.corpus import Corpus
from techtrend.analysis.trends.ranking import data_end
from techtrend.analysis.trends.space import in_parts
from techtrend.analysis.trends.vectors import blended, text_vectors
from techtrend.core.documents import DocumentKind
from techtrend.core.fingerprint import code_fingerprint, fingerprint
from techtrend.core.interfaces import Vectors
from techtrend.core.progress import track
from techtrend.core.settings.patents import PatentSettings
from techtrend.pretrained.cache import TextCache
from techtrend.pretrained.embedding import is_minilm
from techtrend.pretrained.static import embed_static
from techtrend.pretrained.window_tagger import tag_words
from techtrend.tasks.runtime.context import Context

_TEXTS_PER_CALL, _READ_AT_ONCE = 500, 50_000
# With fewer new texts, starting a process for each core costs more than it saves.
_WORTH_PROCESSES = 5_000


def read_corpus(context: Context, kind: DocumentKind, documents: pd.DataFrame, stop_phrases: Sequence[str]) -> Corpus:
    """Where abstracts start or stop, only titles are read, or the break would look like a change of subject."""
    periods = choose_periods(documents, data_end(documents["publication_date"]))
    if titles_only := abstracts_start_or_stop(documents, periods):
        documents = documents.assign(abstract=None, text=[title_of(text) for text in documents["text"].tolist()])
    records, vectors = _read(context, documents, context.settings.patents)
    glossary = Glossary(records.definitions.values(), stop_phrases)
    phrases = glossary.merged(records.phrases, records.definitions)
    return Corpus(kind, documents.reset_index(drop=True), blended(vectors, records), phrases, glossary, titles_only)


def read_vectors(context: Context, documents: pd.DataFrame) -> Vectors:
    """The `vectors` that a corpus of these documents has."""
    records, vectors = _read(context, documents, context.settings.patents)
    return blended(vectors, records)


def embed_documents(context: Context, documents: pd.DataFrame) -> Vectors:
    """The vectors of the documents' gists alone, to compare with those of a query."""
    if _has_static(context) and len(documents) > context.settings.patents.fully_embedded:
        return _read(context, documents, context.settings.patents.model_copy(update={"phrase_rule": "technical"}))[1]
    return _embed_gists(context, documents["text"].tolist())


def _read(context: Context, documents: pd.DataFrame, settings: PatentSettings) -> tuple[Records, Vectors]:
    """With nothing new, no model is even imported."""
    static = _has_static(context) and settings.phrase_rule != "published"
    tagger = context.settings.tagger

    def compute(new: list[str]) -> Iterator[bytes]:
        chunks = [new[start : start + _TEXTS_PER_CALL] for start in range(0, len(new), _TEXTS_PER_CALL)]
        work_map = _on_every_core if context.map is map and len(new) >= _WORTH_PROCESSES else context.map
        done = work_map(partial(_static_records, settings) if static else partial(_tag, tagger, settings), chunks)
        for chunk, found in zip(chunks, track(done, f"Reading {len(new):,} texts", len(chunks)), strict=True):
            yield from found if static else make_records(chunk, found, context.encoder, settings)

    reading = settings.model_dump(include={"phrase_rule", "phrases", "diversity"})
    cache = _cache(context, "phrases", READING_CODE, tagger, reading)
    batches = (documents["text"].iloc[part].tolist() for part in in_parts(len(documents), _READ_AT_ONCE))
    records = Records((cache.get_or_compute(texts, compute) for texts in batches), len(documents))
    if not static:
        return records, records.text_vectors()
    return records, text_vectors(documents, records, partial(_embed_gists, context), settings.fully_embedded)


def _embed_gists(context: Context, texts: Sequence[str]) -> Vectors:
    """Cached by the whole text too, since working out a gist takes longer than looking up its vector."""

    def compute(new: list[str]) -> Iterator[bytes]:
        return (vector.tobytes() for vector in context.encoder([gist(text) for text in new]).astype(np.float16))

    code = ("analysis/phrases/texts.py", "analysis/phrases/vocabulary.py")
    stored = _cache(context, "gists", code).get_or_compute(texts, compute)
    return np.frombuffer(b"".join(stored), np.float16).reshape(len(texts), -1).astype(np.float32)


def _cache(context: Context, name: str, code: Sequence[str], *choices: object) -> TextCache:
    key = fingerprint(context.settings.encoder, context.settings.encoder_device, code_fingerprint(*code), choices)
    return TextCache(context.home.cache, f"{name} {key}")


def _has_static(context: Context) -> bool:
    return is_minilm(context.settings.encoder)


def _static_records(settings: PatentSettings, texts: list[str]) -> list[bytes]:
    return make_records(texts, _tag(None, settings, texts), embed_static, settings)


def _tag(tagger: Path | None, settings: PatentSettings, texts: list[str]) -> list[Shortlist]:
    if settings.phrase_rule != "published":
        return shortlists(texts, tag_words, settings.phrases)
    from techtrend.pretrained.tagger import load_tagger

    return published_shortlists(texts, load_tagger(tagger))


def _on_every_core(function: Callable[[Any], Any], items: Iterable[Any], /) -> Iterable[Any]:
    from joblib import Parallel, delayed

    return Parallel(-1, return_as="generator", batch_size=1, idle_worker_timeout=5)(map(delayed(function), items))
