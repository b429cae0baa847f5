"""Whether a day's keyless sample of a field gives the findings of its whole history.

    python -m benchmarks.papers [HISTORY...]

A loopback OpenAlex, with the keyless quota, answers every search with one real history. The first five findings from
its sample are compared with those from all of the history, loaded as a file. Two findings agree if they have one
direction, and most of the papers of one of them are the other's too.
"""

import os
import sys
import tempfile
import time
from datetime import date
from pathlib import Path

import pandas as pd

import techtrend
from tests.services.loopback import Services
from tests.services.papers import Paper

HISTORIES = {
    "robotics-icra-iros": ("robots and robotics", 2023),
    "vision-cvpr-iccv": ("computer vision and image recognition", 2025),
    "ml-neurips": ("machine learning and neural networks", 2024),
    "nlp-acl": ("natural language processing", 2023),
}
COMPARED = 5


def as_papers(history):
    rows = history.fillna({"abstract": ""}).itertuples()
    return [Paper(row.Index, row.published, row.title, row.abstract, tuple(row.affiliations)) for row in rows]


def findings_of(home, about, as_of, file=None):
    """Each finding's name, direction and the titles of its papers."""
    techtrend.init(field="mine", about=about, home=home)
    if cache := os.environ.get("BENCHMARK_CACHE"):
        (home / "cache").symlink_to(cache)
    techtrend.ingest("papers", *([file] if file else []), home=home)
    found = techtrend.trends(field=None if file else "mine", all=True, as_of=as_of, home=home, offline=True)
    titles = dict(techtrend.sql("SELECT paper_id, title FROM papers", home=home).rows)
    papers = found.finding_documents["document_id"].map(titles).groupby(found.finding_documents["finding_id"]).agg(set)
    return found.findings.assign(papers=found.findings["finding_id"].map(papers)), set(titles.values())


def place_among(finding, whole, sampled):
    for other in whole.itertuples():
        shared, seen = len(finding.papers & other.papers), len(other.papers & sampled)
        if other.direction == finding.direction and shared > min(len(finding.papers), seen) / 2:
            return other.rank
    return None


def main():
    folder = Path(os.environ["TECHTREND_TEST_DATA"]) / "histories" / "papers"
    for name in sys.argv[1:] or HISTORIES:
        (about, last_year), file = HISTORIES[name], folder / f"{name}.parquet"
        as_of, started = date(last_year, 12, 31), time.process_time()
        with tempfile.TemporaryDirectory() as scratch, Services() as services:
            # As many years as a user would get who ran it just after the history's end.
            os.environ.update(
                services.environment, TECHTREND_SOURCES__PAPER_YEARS=str(date.today().year - last_year + 9)
            )
            history = pd.read_parquet(file)
            services.openalex.papers = as_papers(history[history["published"] <= as_of])
            services.openalex.all_match = True
            sample, sampled = findings_of(Path(scratch, "sample"), about, as_of)
            seconds = time.process_time() - started
            whole, every = findings_of(Path(scratch, "whole"), about, as_of, file)
        places = [place_among(finding, whole, sampled) for finding in sample.head(COMPARED).itertuples()]
        agreeing = len({place for place in places if place and place <= COMPARED})
        print(f"{name}: {len(sampled):,} of {len(every):,} papers, {seconds:.0f} CPU s; {agreeing} of {COMPARED} agree")
        print("  sample:", *(f"{own} ({place});" for own, place in zip(sample["name"], places, strict=False)))
        print("  whole: ", "; ".join(whole["name"].head(2 * COMPARED)), flush=True)


if __name__ == "__main__":
    main()
