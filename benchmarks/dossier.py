"""How well `topic` finds a subject's patents, whether its stages agree with history, and how long it takes.

    python -m benchmarks.dossier [retrieval] [stages] [speed]

It needs TECHTREND_TEST_DATA. The matching never reads a class, so the classes are an independent truth.
"""

import os
import resource
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd

import techtrend
from techtrend.analysis.dossier.matching import find_matches, words_of
from techtrend.analysis.phrases.matching import holds
from techtrend.analysis.phrases.texts import document_texts
from techtrend.core.settings.fields import FieldSettings
from techtrend.tasks.documents.selection import Selection, select_documents
from techtrend.tasks.runtime.context import reading

DATA = Path(os.environ["TECHTREND_TEST_DATA"])
SUBJECTS = tomllib.loads(Path(__file__).with_name("dossier_subjects.toml").read_text())
KNOWN_STAGES = (
    ("ml-neurips", "deep learning", 2012, "emerging"),
    ("ml-neurips", "deep learning", 2017, "growing"),
    ("ml-neurips", "support vector machines", 2018, "declining"),
    ("vision-cvpr-iccv", "radiance fields", 2021, "emerging"),
)


def loaded(folder, kind, source):
    home = folder / Path(source).stem
    if not (home / "warehouse.duckdb").exists():
        techtrend.ingest(kind, DATA / source, home=home)
    return home


def scores(families, vectors, subjects, encoder):
    codes = families["classes"].explode().dropna().astype("str")
    # Section Y only tags documents for other purposes. With nothing else, the true class is not in the export.
    graded = families.index.isin(codes.index[~codes.str.startswith("Y")])
    unclassed = families[["title", "english_title", "text"]]
    for subject, classes in subjects.items():
        below = list(filter(FieldSettings(about=subject, cpc=classes).has_class, codes.unique()))
        true = families.index.isin(codes.index[codes.isin(below)])[graded]
        found = {
            "techtrend": find_matches(unclassed, vectors, subject, encoder).inside,
            "all its words": np.logical_and.reduce([holds(families["text"], [word]) for word in words_of(subject)]),
            "the phrase": holds(families["text"], [subject]).to_numpy(),
        }
        for method, inside in found.items():
            right, taken = (inside[graded] & true).sum(), inside[graded].sum()
            yield subject, method, right / max(taken, 1), right / true.sum(), 2 * right / (taken + true.sum())


def show_scores(title, rows):
    table = pd.DataFrame(rows, columns=["subject", "method", "precision", "recall", "F1"])
    print(f"\n{title}\n{table.pivot(index='subject', columns='method', values='F1').round(2)}")
    print(table.groupby("method")[["precision", "recall", "F1"]].mean().round(3))


def retrieval(folder):
    rows = {part: [] for part in SUBJECTS}
    for source in SUBJECTS["scored"]:
        context = reading(home=loaded(folder, "patents", source))
        families = select_documents(context, Selection(everyone=True)).query("used").reset_index(drop=True)
        vectors = context.encoder(document_texts(families))
        for part, subjects in SUBJECTS.items():
            rows[part] += scores(families, vectors, subjects[source], context.encoder)
    for part, own in rows.items():
        show_scores(f"Subjects: {part}", own)


def stages(folder):
    for history, subject, year, known in KNOWN_STAGES:
        home = loaded(folder, "papers", f"histories/papers/{history}.parquet")
        verdict = techtrend.topic(subject, home=home, as_of=f"{year}-12-31").verdicts.iloc[0]
        print(f"\n{history}, {year}: known {known}, found {verdict.stage}.")
        print(verdict.change_sentence, verdict.stage_sentence, verdict.certainty_sentence)


def speed(folder):
    """Whole commands, on the real patents and 10,000 more. The first builds the index, as `trends --all` does."""
    home = folder / "large"
    techtrend.ingest("patents", DATA / "patents", DATA / "histories/patents/uspto-random-10k.parquet", home=home)
    print(f"\n{techtrend.topic('indexing', home=home).window['documents'][0]:,} families")
    time_subjects(home)
    techtrend.ingest("news", DATA / "news", home=home)
    print("With the news")
    time_subjects(home)


def time_subjects(home):
    for subject in ("solid-state batteries", "ray tracing", "autonomous driving", "machine learning"):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [sys.executable, "-m", "techtrend", "topic", subject, "--format", "html", "--home", str(home)]
        subprocess.run(command, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"{subject}: {after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime:.2f} CPU seconds")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (retrieval, stages, speed)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
