"""Our side of `make bench`, each from files to an answer in one process: `python ours.py WORK FOLDER [ARGUMENT]`."""

import json
import sys
from pathlib import Path

import techtrend


def trends(folder, file="patents.parquet"):
    techtrend.ingest("patents", folder / file, home=folder / "home")
    techtrend.trends(all=True, home=folder / "home")


def phrases(folder):
    from techtrend.analysis.phrases.key_phrases import Shortlist
    from techtrend.analysis.trends.corpus import read_texts
    from techtrend.core.settings import Settings
    from techtrend.pretrained.encoder import CachedEncoder

    listed, settings = json.loads((folder / "shortlists.json").read_text()), Settings()
    texts, shortlists = [text for text, *_ in listed], [Shortlist(*shortlist) for _, *shortlist in listed]
    read_texts(texts, shortlists, CachedEncoder(settings.encoder, folder / "cache"), settings.patents)


def outlook(folder, trials, as_of):
    techtrend.ingest("prices", folder / "prices.parquet", home=folder / "home")
    techtrend.forecast(trials=int(trials), as_of=as_of, home=folder / "home")


if __name__ == "__main__":
    work = {function.__name__: function for function in (trends, phrases, outlook)}[sys.argv[1]]
    work(Path(sys.argv[2]), *sys.argv[3:])
