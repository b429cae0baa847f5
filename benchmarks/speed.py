"""Times techtrend beside its peers and its last release: whole processes, in turn, on the same input and cores.

    make bench                             # everything, in over an hour
    make bench PARTS="trends refresh"

It needs TECHTREND_TEST_DATA, and an otherwise idle machine.
"""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score, mean_pinball_loss

import techtrend
from techtrend.analysis.phrases.key_phrases import shortlists
from techtrend.core.settings import Settings
from techtrend.pretrained.embedding import MINILM, embed, embed_reference
from techtrend.pretrained.tagger import locate_tagger
from techtrend.pretrained.window_tagger import tag_words

HERE, DATA = Path(__file__).resolve().parent, Path(os.environ["TECHTREND_TEST_DATA"])
TRIALS, PRICES_AS_OF = 10, "2022-12-30"
UNSEEN = ["patents/nvidia.parquet", "patents/lens"] + [
    f"histories/patents/{name}.parquet"
    for name in ("baseball", "drones-derwent", "energy-recovery", "neural-network", "nuclear-g21")
]
MONTHS_AHEAD = {21: 1, 63: 3, 250: 12}


def seconds(*command, cwd=HERE.parent):
    """`cwd` also decides whose code `-m techtrend` runs, in this process and in those that it starts."""
    started, environment = time.perf_counter(), os.environ | {"PYTHONPATH": str(cwd)}
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=cwd, env=environment)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - started


def ours(work, folder, *arguments):
    return seconds(sys.executable, "-m", "benchmarks.peers.ours", work, folder, *arguments)


def command(code, home, *arguments):
    return seconds(sys.executable, "-m", "techtrend", "--home", home, *arguments, cwd=code)


def beside_the_release(work, folder, prepare, *arguments, repeats=1):
    """The least time of each for one command, always on a new copy of the home that `prepare(run)` has made."""
    times = {}
    for name, code in {"own": HERE.parent, "released": options.released}.items():
        home, copy = folder / name, folder / "copy"
        prepare(partial(command, code, home))
        for _ in range(repeats):
            shutil.copytree(home, copy)
            times[name] = min(command(code, copy, *arguments), times.get(name, np.inf))
            shutil.rmtree(copy)
        shutil.rmtree(home)
    show(work, times["own"], "the release", times["released"])


def theirs(work, folder, *arguments):
    return seconds(options.peers, HERE / "peers/theirs.py", work, folder, *arguments, cwd=folder)


def show(work, own, peer, other, quality=""):
    print(f"{work}: {own:.2f} s; {peer}: {other:.2f} s; {other / own:.1f}x. {quality}", flush=True)


def abstracts(folder, sources, count):
    """The newest `count` families with distinct English abstracts, as a plain table."""
    techtrend.ingest("patents", *(DATA / source for source in sources), home=folder / "source")
    query = f"""FROM (
        SELECT DISTINCT ON (abstract) patent_id, title, abstract, publication_date, applicants, cpc FROM families
        WHERE abstract IS NOT NULL AND english_title AND NOT design AND len(cpc) > 0 ORDER BY abstract, patent_id
    ) ORDER BY publication_date DESC, patent_id LIMIT {count}"""
    return techtrend.sql(query, home=folder / "source").to_frame()


@cache
def many_abstracts():
    """The newest first. The static vectors were fitted on the random grants, so those only make up the number."""
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        unseen = abstracts(Path(one), UNSEEN, 20_200)
        rest = abstracts(Path(other), ["histories/patents/uspto-random-10k.parquet"], 20_200 - len(unseen))
    return pd.concat([unseen, rest], ignore_index=True)


def trends(folder):
    theirs("distil", folder)
    many_abstracts()[:500].to_parquet(folder / "patents.parquet")
    # Once before the clock starts, so that Numba and Python have compiled what they keep.
    theirs("bertopic", folder, "static")
    for count in options.sizes or (2_000, 20_000):
        (patents := many_abstracts()[:count]).to_parquet(folder / "patents.parquet")
        truth = [codes[0].partition("/")[0] for codes in patents["cpc"]]
        own = ours("trends", folder)
        query = "SELECT unnest(patent_ids), trend_id FROM families JOIN trend_patents USING (family_id)"
        labels = patents["patent_id"].map(dict(techtrend.sql(query, home=folder / "home").rows)).fillna("none")
        shutil.rmtree(folder / "home")
        for model in options.models:
            other, topics = theirs("bertopic", folder, model), json.loads((folder / "theirs.json").read_text())
            agreement = (adjusted_mutual_info_score(truth, found) for found in (labels, topics))
            quality = "AMI with CPC {:.3f} against {:.3f}".format(*agreement)
            show(f"Trends, {count:,} abstracts", own, f"BERTopic, {model}", other, quality)


def refresh(folder):
    def prepare(run):
        run("ingest", "patents", folder / "old.parquet")
        run("trends", "--all")
        run("ingest", "patents", folder / "new.parquet")

    for count in options.sizes or (5_000, 20_000):
        patents = many_abstracts()[: count + count // 100]
        patents[count // 100 :].to_parquet(folder / "old.parquet")
        patents[: count // 100].to_parquet(folder / "new.parquet")
        beside_the_release(f"Trends after 1% more of {count:,}", folder, prepare, "trends", "--all", repeats=3)


def chain(folder):
    def prepare(run):
        run("ingest", "news", DATA / "news/hn-2020-2022.parquet", DATA / "news/hn-2022-2026.parquet")
        run("ingest", "prices", DATA / "prices/tech")
        run("ingest", "patents", DATA / "patents/nvidia.parquet", DATA / "patents/lens")

    beside_the_release("The whole run", folder, prepare, "run", "--offline", "--as-of", "2024-03-08")


def backtest(folder):
    def load(run):
        run("ingest", "patents", DATA / "patents/nvidia.parquet")

    def load_and_rank(run):
        load(run)
        run("trends", "--all")

    dates = "backtest", "trends", "--since", 2012, "--until", 2021
    beside_the_release("A backtest at ten dates, empty cache", folder, load, *dates)
    beside_the_release("The same after `trends`", folder, load_and_rank, *dates)


def phrases(folder):
    patents = many_abstracts()[:5000]
    texts = (patents["title"] + "\n" + patents["abstract"]).tolist()
    listed = zip(texts, shortlists(texts, tag_words, Settings().patents.phrases), strict=True)
    (folder / "shortlists.json").write_text(json.dumps([[text, *found] for text, found in listed if found.phrases]))
    show("Key phrases, 5,000 abstracts", ours("phrases", folder), "KeyBERT, batched", theirs("keybert", folder))


def recipe(folder):
    abstracts(folder, ["patents/nvidia.parquet"], 1678).to_parquet(folder / "patents.parquet")
    embed(Settings().under("paper").encoder, "cpu", ["Downloaded before the clock starts."])
    own = ours("trends", folder)
    show("Trends, 1,678 abstracts", own, "the published recipe", theirs("recipe", folder, locate_tagger()))


def outlook(folder):
    files = sorted((DATA / "prices/tech").glob("*.csv"))
    prices = pd.concat(pd.read_csv(path).assign(ticker=path.stem) for path in files).reset_index(drop=True)
    past = prices[prices["Date"] <= PRICES_AS_OF]
    past.to_parquet(folder / "prices.parquet")
    days_back = past.groupby("ticker").cumcount(ascending=False)
    months = pd.DataFrame({"unique_id": past["ticker"], "ds": 1000 - days_back // 21, "y": np.log(past["Adj Close"])})
    months[days_back % 21 == 0].to_parquet(folder / "months.parquet")
    own, other = ours("outlook", folder, TRIALS, PRICES_AS_OF), theirs("neuralforecast", folder, TRIALS)

    query = "SELECT ticker, horizon_days, return_p10, return_p50, return_p90 FROM forecasts WHERE model = 'outlook'"
    made, paths = techtrend.sql(query, home=folder / "home").rows, pd.read_parquet(folder / "theirs.parquet")
    closes = prices[prices["Date"] >= PRICES_AS_OF].groupby("ticker")["Adj Close"].agg(list)
    actual = [np.log(closes[ticker][days] / closes[ticker][0]) for ticker, days, *_ in made]
    bands = np.log1p([row[2:] for row in made]), np.array([paths.loc[t, 1000 + MONTHS_AHEAD[d]] for t, d, *_ in made])
    losses = [
        np.mean([mean_pinball_loss(actual, band[:, n], alpha=level) for n, level in enumerate((0.1, 0.5, 0.9))])
        for band in bands
    ]
    quality = "Pinball loss {:.4f} against {:.4f} on {} forecasts".format(*losses, len(made))
    show(f"Outlook, {len(files)} companies, {TRIALS} trials", own, "AutoLSTM", other, quality)


def counting(_folder):
    subprocess.run([sys.executable, "-m", "benchmarks.news", "speed"], check=True, cwd=HERE.parent)


def start(folder):
    techtrend.ingest("news", DATA / "news/hn-2020-2022.parquet", home=folder)
    techtrend.bursts(home=folder)

    def median(*command):
        return np.median([seconds(*command) for _ in range(15)])

    bare, program = median(sys.executable, "-c", "import duckdb"), Path(sys.executable).with_name("techtrend")
    for command in (["--help"], ["status"], ["sql", "FROM bursts LIMIT 10"]):
        own = median(program, "--home", folder, *command)
        print(f"{command[0]}: {own:.3f} s; importing duckdb: {bare:.3f} s; {own / bare:.1f} times as long", flush=True)


PARTS = {part.__name__: part for part in (start, counting, trends, refresh, chain, backtest, phrases, outlook, recipe)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=" ".join(PARTS))
    parser.add_argument("--peers", type=lambda path: Path(path).absolute(), help="the Python that has the peers")
    parser.add_argument("--released", type=lambda path: Path(path).absolute(), help="a copy of the released code")
    parser.add_argument("--sizes", type=int, nargs="+", help="numbers of abstracts, up to 20,000")
    parser.add_argument("--models", nargs="+", default=["static", "MiniLM"], help="of BERTopic")
    options = parser.parse_args()
    # Both sides find their models already downloaded.
    embed(MINILM, "cpu", ["text"])
    embed_reference(MINILM, "cpu", ["text"])
    locate_tagger()
    # And their code compiled, as `pip install` leaves it.
    for code in filter(None, (HERE.parent, options.released)):
        compileall.compile_dir(code / "techtrend", quiet=1)
    for part in options.parts:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[part](Path(scratch))
