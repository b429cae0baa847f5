"""Tagging and embedding the documents' texts, each once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from techtrend.analysis.findings.periods import abstracts_start_or_stop, choose_periods
from techtrend.analysis.phrases.key_phrases import Shortlist, shortlists
from techtrend.analysis.phrases.texts import title_of
from techtrend.analysis.trends.corpus import READING_CODE, Corpus, assemble, read_texts
from techtrend.analysis.trends.ranking import data_end
from techtrend.core.documents import DocumentKind
from techtrend.core.fingerprint import code_fingerprint, fingerprint
from techtrend.core.progress import track
from techtrend.core.settings.patents import PatentSettings
from techtrend.pretrained.cache import TextCache
from techtrend.tasks.runtime.context import Context

_TAGGED_PER_CALL, _READ_AT_ONCE = 500, 5_000


def read_corpus(context: Context, kind: DocumentKind, documents: pd.DataFrame, stop_phrases: Sequence[str]) -> Corpus:
    """Where abstracts start or stop, only titles are read, or the break would look like a change of subject."""
    periods = choose_periods(documents, data_end(documents["publication_date"]))
    if titles_only := abstracts_start_or_stop(documents, periods):
        documents = documents.assign(abstract=None, text=[title_of(text) for text in documents["text"]])
    corpus = assemble(kind, documents, read_records(context, documents["text"].tolist()), stop_phrases)
    return replace(corpus, titles_only=titles_only)


def read_records(context: Context, texts: Sequence[str]) -> list[bytes]:
    """Each text is tagged and embedded once. With nothing new, no model is even imported."""
    settings = context.settings
    reading = settings.patents.model_dump(include={"phrase_rule", "phrases", "diversity"})
    key = fingerprint(
        settings.tagger, settings.encoder, settings.encoder_device, reading, code_fingerprint(*READING_CODE)
    )

    def compute(new: list[str]) -> Iterator[bytes]:
        for batch in _chunks(new, _READ_AT_ONCE):
            chunks = _chunks(batch, _TAGGED_PER_CALL)
            tagged = context.map(partial(_tag, settings.tagger, settings.patents), chunks)
            found = [one for chunk in track(tagged, f"Reading {len(batch):,} texts", len(chunks)) for one in chunk]
            yield from read_texts(batch, found, context.encoder, settings.patents)

    return TextCache(context.home.cache, f"phrases {key}").get_or_compute(texts, compute)


def _tag(tagger: Path | None, settings: PatentSettings, texts: list[str]) -> list[Shortlist]:
    from techtrend.pretrained.tagger import load_tagger

    return shortlists(texts, load_tagger(tagger), settings)


def _chunks(texts: list[str], size: int) -> list[list[str]]:
    return [texts[start : start + size] for start in range(0, len(texts), size)]
