"""The figures of docs/demand.md.

TECHTREND_TEST_DATA=... python -m benchmarks.demand [labels] [outlook] [dump]
"""

import argparse
import os
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import techtrend
from benchmarks.cost import cost
from techtrend.core.tables.posts import NONE_OF_THESE

POSTS = Path(os.environ["TECHTREND_TEST_DATA"]) / "posts"


def labels(home):
    titles = pd.read_parquet(POSTS / "titles-20-classes.parquet").set_axis(["title", "tags"], axis=1).astype(str)
    train, test = train_test_split(titles, test_size=0.2, random_state=0, stratify=titles["tags"])
    # Each gets a time of its own, by which its tag is found again. The tag itself is never loaded.
    test = test.assign(created_at=pd.date_range("2020-01-01", periods=len(test), freq="min"))
    train.to_parquet(home / "tagged.parquet")
    test[["created_at", "title"]].to_parquet(home / "untagged.parquet")
    techtrend.ingest("posts", home / "tagged.parquet", home / "untagged.parquet", home=home)
    called = test["created_at"].map(techtrend.demand(home=home).labels.set_index("created_at")["technology"])
    print(f"techtrend: {(called == test['tags']).mean():.4f}; {(called == NONE_OF_THESE).mean():.1%} none of these")
    svm = make_pipeline(TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True), LinearSVC())
    print(f"TF-IDF with an SVM: {svm.fit(train['title'], train['tags']).score(test['title'], test['tags']):.4f}")
    print(f"The commonest tag: {test['tags'].value_counts(normalize=True).max():.4f}")


def outlook(home):
    """The third set had no part in the design: it takes the sites that Hacker News links to for tags."""
    stories = pd.concat(pd.read_parquet(file) for file in sorted(POSTS.parent.glob("news/hn-*.parquet")))
    sites = stories["url"].str.extract(r"://(?:www\.)?([^/]+)")[0]
    pd.DataFrame({"created_at": stories["published_at"], "tags": sites}).dropna().to_parquet(home / "sites.parquet")
    sets = {POSTS / "monthly-languages.csv": 2016, POSTS / "datascience-tags.csv": 2016, home / "sites.parquet": 2019}
    for path, first in sets.items():
        techtrend.ingest("posts", path, home=home / path.stem)
        scores = techtrend.backtest_demand(since=first, until=first + 5, home=home / path.stem).scores
        scores = scores[scores["metric"].isin(["relative_mase", "coverage"])]
        cells = [f"{row.value:.3f} ({row.value_low:.2f} to {row.value_high:.2f})" for row in scores.itertuples()]
        print(scores.assign(cell=cells).pivot(index=["subject", "model", "cases"], columns="metric", values="cell"))


def dump(home):
    """A synthetic Posts.xml of 1 GB, two rows in five of it questions."""
    path, body = home / "Posts.xml", "&lt;p&gt;Synthetic text. " * 40
    with path.open("w") as file:
        file.write('<?xml version="1.0" encoding="utf-8"?>\n<posts>\n')
        for number in range(1_000_000):
            asked = f'Title="Question {number}" Tags="|tag{number % 500}|other{number % 7}|"' * (number % 5 < 2)
            day = f"{2010 + number // 100_000}-{number % 12 + 1:02}-{number % 28 + 1:02}T12:00:00.000"
            file.write(
                f'<row Id="{number}" PostTypeId="{2 - bool(asked)}" CreationDate="{day}" Body="{body}" {asked}/>\n'
            )
        file.write("</posts>\n")
    loaded = cost("ingest", "posts", path, "--home", home)
    posts = techtrend.sql("SELECT count(*) FROM posts", home=home).rows[0][0]
    print(f"{path.stat().st_size / 1e9:.2f} GB, {posts:,} questions: {loaded}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (labels, outlook, dump)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    for name in parser.parse_args().parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
