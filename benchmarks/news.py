"""Measures the news step on the public headlines in $TECHTREND_TEST_DATA/news.

python -m benchmarks.news [study cases shuffle changes themes selection matching speed scale]  # all but scale
python -m benchmarks.news scale --titles 5000000
"""

import argparse
import hashlib
import os
import tempfile
import time
from collections import Counter
from datetime import date
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import techtrend
from benchmarks.cost import cost
from techtrend.analysis.news.bursts import collect_bursts
from techtrend.analysis.news.corpus import Corpus
from techtrend.analysis.news.detection import detect_bursts
from techtrend.analysis.news.mentions import company_mentions, find_mentions
from techtrend.analysis.news.pipeline import bursting_companies
from techtrend.analysis.news.terms import FEWEST_STORIES, LONGEST_PHRASE
from techtrend.core.companies import shipped_companies
from techtrend.core.settings.news import NewsSettings
from techtrend.tasks.runtime.context import reading

HACKER_NEWS = ("hn-2016-2020", "hn-2020-2022", "hn-2022-2026")
STUDY = ("Samsung", "Huawei", "Intel", "Uber", "Tesla", "Apple", "Meta")
CASES = (
    ("Samsung", "2016-10-05", "a replacement Note 7 catches fire on a plane"),
    ("Uber", "2017-06-06", "twenty are fired after the harassment inquiry"),
    ("Intel", "2018-01-02", "Meltdown is first reported"),
    ("Facebook", "2018-03-17", "the Cambridge Analytica reports"),
    ("Huawei", "2019-05-15", "it is put on the Entity List"),
    ("NFT", "2021-03-11", "the Beeple auction"),
    ("ChatGPT", "2023-03-14", "GPT-4 is released"),
    ("DeepSeek", "2025-01-20", "R1 is released"),
)
DEFAULT, PLAIN = NewsSettings(), NewsSettings(**NewsSettings.PAPER)


@cache
def scratch():
    return tempfile.TemporaryDirectory(prefix="techtrend-news-")


@cache
def home_with(*names):
    home = Path(scratch().name) / "+".join(names)
    folder = Path(os.environ["TECHTREND_TEST_DATA"]) / "news"
    techtrend.ingest("news", *(folder / f"{name}.parquet" for name in names), home=home)
    return home


@cache
def stories_of(*names):
    return techtrend.sql("SELECT published_at, title, url, source FROM news", home=home_with(*names)).to_frame()


def until(stories, day):
    return stories[stories.published_at < pd.Timestamp(day) + pd.Timedelta(days=1)]


def bursts_of(stories, settings=DEFAULT):
    corpus = Corpus.of(stories, settings)
    mentions = find_mentions(corpus.tokens, corpus.terms.headline, shipped_companies())
    return collect_bursts(corpus, mentions, shipped_companies(), None, settings).table


def study():
    """The published study's companies, 2016 to January 2020, beside a ranking by number of stories."""
    stories = until(stories_of(*HACKER_NEWS), "2020-01-31")
    ranked = bursting_companies(stories, shipped_companies(), DEFAULT, date(2016, 1, 1)).set_index("company")["rank"]
    sizes = company_mentions(stories.title, shipped_companies()).company.value_counts()
    by_size = sizes.rank(ascending=False, method="first").astype(int)
    print("top 15:", ", ".join(ranked.index[:15]))
    print("the study's seven:", {name: int(ranked[name]) if name in ranked else None for name in STUDY})
    print("the five largest:", {name: int(ranked[name]) if name in ranked else None for name in by_size.index[:5]})
    print("the top five's ranks by size:", by_size[ranked.index[:5]].to_dict())


def cases():
    """Whether a burst covers each story, and how many days after it broke a nightly run first shows a live one."""
    stories = stories_of(*HACKER_NEWS)
    for label, settings in (("default", DEFAULT), ("plain Kleinberg, weekly", PLAIN)):
        hindsight, delays = bursts_of(stories, settings), []
        for term, broke, event in CASES:
            broke = pd.Timestamp(broke)
            for delay in range(30):
                own = _about(bursts_of(until(stories, broke + pd.Timedelta(days=delay)), settings), term)
                if (own.end_date >= broke).any():
                    break
            delays.append(delay)
            shown = f"shown on day {delay}, as begun on {own.start_date.max():%Y-%m-%d}"
            print(f"{label}: {term} ({event}): covered {covered(hindsight, term, broke)}, {shown}")
        print(f"{label}: median {np.median(delays)} days")


def covered(bursts, term, day):
    own, month = _about(bursts, term), day.to_period("M")
    return ((own.start_date <= month.end_time) & (own.end_date >= month.start_time)).any()


def shuffled(stories):
    return stories.sample(frac=1, random_state=0).assign(published_at=stories.published_at.to_numpy())


def _about(bursts, term):
    return bursts[bursts.term.str.fullmatch(f"{term}s?", case=False)]


def shuffle():
    """Bursts found once the titles are dealt out over the same dates at random."""
    for names, last in (
        (HACKER_NEWS, "2020-01-31"),
        (("slashdot-2022-2026",), "2026-12-31"),
        (HACKER_NEWS, "2026-12-31"),
    ):
        stories = until(stories_of(*names), last)
        for label, settings in (("default", DEFAULT), ("macd", NewsSettings(method="macd")), ("plain", PLAIN)):
            real, chance = len(bursts_of(stories, settings)), len(bursts_of(shuffled(stories), settings))
            print(f"{names[0]} to {last}, {label}: {chance} of {real} = {chance / real:.1%}")


def changes():
    """Bursts of half a year or more that begin in the quarter after a feed is added, or after the outage."""

    def report(label, stories, day):
        bursts = bursts_of(stories)
        starts = bursts.start_date[(bursts.end_date - bursts.start_date).dt.days >= 182]
        quarters = ((starts - pd.Timestamp(day)).dt.days // 91).value_counts()
        print(f"{label}: {quarters.get(0, 0)}; the median quarter has {quarters.median():.0f}")

    both = stories_of(*HACKER_NEWS, "slashdot-2022-2026")
    report("without Slashdot", stories_of(*HACKER_NEWS), "2022-06-19")
    report("Slashdot added", both, "2022-06-19")
    report("Slashdot added, with one baseline for both", both.assign(url=None), "2022-06-19")
    report("after the outage", until(stories_of(*HACKER_NEWS), "2020-01-31"), "2017-10-19")


def themes():
    """As of 2024-03-08."""
    found = techtrend.bursts(home=home_with(*HACKER_NEWS[1:]), as_of="2024-03-08")
    print("technology themes:", found.themes.sort_values("technology_rank").name.head(5).tolist())
    print("selected:", ", ".join(found.companies.company[found.companies.selected]))


def selection():
    """What the selected companies are in the news for, on model-labelled dates that were not used in development."""
    sources = {"hn": HACKER_NEWS, "slashdot": ("slashdot-2022-2026",), "outlets": ("outlets-2020-2022",)}
    labels = pd.read_csv(Path(__file__).with_name("news_subjects.csv"), comment="#", keep_default_na=False)
    encoder = reading(home=home_with(*HACKER_NEWS)).encoder
    for label, judge in (("default", encoder), ("by weight alone", None)):
        counts = Counter()
        for case in labels.itertuples():
            stories, settings = (
                until(stories_of(*sources[case.source]), case.as_of),
                NewsSettings(companies=case.companies),
            )
            signals = bursting_companies(stories, shipped_companies(), settings, encoder=judge)
            selected = signals.company[signals.selected]
            counts["selected"] += len(selected)
            for subject in ("technology", "trouble"):
                counts[subject] += int(selected.isin(getattr(case, subject).split("|")).sum())
        print(f"{label}: {dict(counts)}")


def matching_scores(folder):
    """Precision, recall and the number of labels: for the matcher, and for a plain search for the same names."""
    labels = pd.read_csv(Path(__file__).with_name("news_labels.csv"), comment="#", dtype=str, keep_default_na=False)
    truth = {(row.title_sha256, name) for row in labels.itertuples() for name in row.companies.split("|") if name}
    found = {"techtrend": set(), "plain search": set()}
    for file, sample in labels.groupby("file"):
        titles = pd.read_parquet(folder / f"{file}.parquet").title.dropna().reset_index(drop=True)
        hashes = titles.map(lambda title: hashlib.sha256(title.encode()).hexdigest()[:16])
        chosen = hashes[hashes.isin(sample.title_sha256)]
        assert set(chosen) == set(sample.title_sha256)
        mentions = company_mentions(titles, shipped_companies()).query("story in @chosen.index")
        found["techtrend"] |= set(zip(hashes[mentions.story], mentions.company, strict=True))
        for company in shipped_companies():
            pattern = "|".join(rf"\b\Q{name}\E\b" for name in (company.name, *company.aliases))
            named = titles[chosen.index].str.contains(pattern, case=False)
            found["plain search"] |= {(title, company.name) for title in chosen[named]}
    return {
        name: (len(pairs & truth) / len(pairs), len(pairs & truth) / len(truth), len(truth))
        for name, pairs in found.items()
    }


def matching():
    """On 300 model-labelled headlines."""
    for name, (precision, recall, labels) in matching_scores(Path(os.environ["TECHTREND_TEST_DATA"]) / "news").items():
        print(f"{name}: precision {precision:.3f}, recall {recall:.3f} of {labels} labels")


def count_and_detect(stories):
    corpus = Corpus.of(stories, DEFAULT)
    return detect_bursts(corpus.terms.occurrences, corpus.timeline, DEFAULT)


def speed():
    """Counting terms and detecting bursts in 400,000 titles, beside CountVectorizer merely counting. CPU seconds."""
    from sklearn.feature_extraction.text import CountVectorizer

    stories = stories_of(*HACKER_NEWS).head(400_000)[["published_at", "title"]]
    titles = stories.title.tolist()

    def seconds(work):
        started = time.process_time()
        work()
        return time.process_time() - started

    ours = min(seconds(lambda: count_and_detect(stories)) for _ in range(2))
    print(f"techtrend, 1 to {LONGEST_PHRASE} words: {ours:.2f} s")
    for longest in (2, LONGEST_PHRASE):
        peer = CountVectorizer(ngram_range=(1, longest), stop_words="english", min_df=FEWEST_STORIES, binary=True)
        theirs = seconds(lambda peer=peer: peer.fit_transform(titles))
        print(f"CountVectorizer, 1 to {longest} words: {theirs:.2f} s, {theirs / ours:.1f} times as long")


def scale(titles):
    """The whole `bursts` command. Beyond the real titles, each joins halves of two real ones of about the same date,
    which makes many times more bursts than real news has."""
    real, random = stories_of(*HACKER_NEWS), np.random.default_rng(0)
    home = Path(scratch().name) / "scale"
    halves = real.title.str.extract(r"^(\S+(?: \S+){0,3})(.*)$").fillna("")
    for part, size in enumerate(np.diff([*range(0, titles, len(real)), titles])):
        first = np.sort(random.permutation(len(real))[:size])
        second = first if part == 0 else (first + random.integers(-300, 300, size)).clip(0, len(real) - 1)
        title = halves[0].iloc[first].array + halves[1].iloc[second].array
        rows = real.iloc[first].assign(title=title, url=real.url.iloc[first] + f"/{part}")
        rows.to_parquet(file := Path(scratch().name) / "part.parquet")
        techtrend.ingest("news", file, home=home)
    stories = techtrend.sql("SELECT count(*) FROM news", home=home).rows[0][0]
    print(f"{titles:,} titles ({stories:,} stories): {cost('bursts', '--home', home)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "parts", nargs="*", default=["study", "cases", "shuffle", "changes", "themes", "selection", "matching", "speed"]
    )
    parser.add_argument("--titles", type=int, default=1_000_000)
    arguments = parser.parse_args()
    for part in arguments.parts:
        print(f"\n{part}: {globals()[part].__doc__}", flush=True)
        scale(arguments.titles) if part == "scale" else globals()[part]()
