"""Our side of `make bench`, each from files to an answer in one process. It takes WORK FOLDER [ARGUMENT]."""

import json
import sys
from pathlib import Path

import techtrend


def trends(folder):
    techtrend.ingest("patents", folder / "patents.parquet", home=folder / "home")
    techtrend.trends(all=True, home=folder / "home")


def phrases(folder):
    from techtrend.analysis.phrases.key_phrases import Shortlist
    from techtrend.analysis.phrases.records import make_records
    from techtrend.core.settings import Settings
    from techtrend.pretrained.static import embed_static

    listed = json.loads((folder / "shortlists.json").read_text())
    for start in range(0, len(listed), 500):
        texts, shortlists = zip(*((text, Shortlist(*own)) for text, *own in listed[start : start + 500]), strict=True)
        make_records(texts, shortlists, embed_static, Settings().patents)


def outlook(folder, trials, as_of):
    techtrend.ingest("prices", folder / "prices.parquet", home=folder / "home")
    techtrend.forecast(trials=int(trials), as_of=as_of, home=folder / "home")


if __name__ == "__main__":
    work = {function.__name__: function for function in (trends, phrases, outlook)}[sys.argv[1]]
    work(Path(sys.argv[2]), *sys.argv[3:])
