"""Synthetic patents and papers in any number, for measuring time and memory. They say nothing about quality.

    TECHTREND_TEST_DATA=... python -m benchmarks.synthetic patents 1000000 million.parquet    # or .csv

A document joins the first half of one real title and abstract to the second half of another on a nearby subject, so
that the texts have real words, real lengths and subjects to cluster. No two abstracts are the same. The date, moved by
up to half a year, the organisations and the classes are those of the first.
"""

import os
import sys
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

NEIGHBOURS = 400
"""The second half comes from one of this many next documents, in order of subject."""
_LAST_DAY = pd.Timestamp("2024-12-31")
_REAL = {
    "patents": """
        SELECT title, abstract, publication_date::DATE AS day, applicants, cpc, cpc[1] AS subject
        FROM read_parquet([$data || '/histories/patents/*', $data || '/patents/nvidia.parquet'], union_by_name = true)
        WHERE len(cpc) > 0 AND len(applicants) > 0
    """,
    "papers": """
        SELECT title, abstract, published::DATE AS day, affiliations, venue, venue AS subject
        FROM read_parquet($data || '/histories/papers/*', union_by_name = true)
    """,
}
_HALVES = """
    SELECT * EXCLUDE (title, abstract, titled, words),
        array_to_string(titled[:len(titled) // 2 + 1], ' ') AS title_start,
        array_to_string(titled[len(titled) // 2 + 1:], ' ') AS title_end,
        array_to_string(words[:len(words) // 2], ' ') AS start,
        array_to_string(words[len(words) // 2 + 1:], ' ') AS ending
    FROM (SELECT *, string_split(title, ' ') AS titled, string_split(abstract, ' ') AS words FROM ({}))
    WHERE len(words) BETWEEN 40 AND 400 AND abstract LIKE '% the %' AND year(day) BETWEEN 2005 AND 2024
    ORDER BY subject, day, start, ending
"""


def documents(kind, count, seed=0):
    """A plain table of "patents" or "papers", in random order. A smaller count gives the first rows of a larger."""
    real = duckdb.execute(_HALVES.format(_REAL[kind]), {"data": os.environ["TECHTREND_TEST_DATA"]}).df()
    real = real.drop_duplicates("start").drop_duplicates("ending")
    pairs = np.random.default_rng(seed).permutation(len(real) * NEIGHBOURS)[:count]
    if len(pairs) < count:
        raise ValueError(f"The real {kind} give only {len(pairs):,} distinct texts.")
    own, step = np.divmod(pairs, NEIGHBOURS)
    first = real.iloc[own].reset_index(drop=True)
    second = real[["title_end", "ending"]].iloc[(own + step + 1) % len(real)].reset_index(drop=True)
    texts = {"title": first["title_start"] + " " + second["title_end"]}
    texts["abstract"] = first["start"] + " " + second["ending"]
    days = (first["day"] + pd.to_timedelta(pairs * 7919 % 365 - 182, unit="D")).clip(upper=_LAST_DAY).dt.date
    numbers = pd.Series(pairs + 90_000_000).astype("str")
    if kind == "patents":
        table = {"patent_id": "US" + numbers + "B2", **texts, "publication_date": days}
        return pd.DataFrame(table).join(first[["applicants", "cpc"]])
    table = {"paper_id": "synthetic-" + numbers, **texts, "published": days, "doi": "10.5555/" + numbers}
    return pd.DataFrame(table).join(first[["venue", "affiliations"]])


def save(table, path):
    """As Parquet or, by its suffix, as CSV with semicolons between the items of a list."""
    if Path(path).suffix == ".parquet":
        table.to_parquet(path, index=False, row_group_size=100_000)
    else:
        lists = table.columns.intersection(["applicants", "cpc", "affiliations"])
        joined = ", ".join(f"array_to_string({name}, '; ') AS {name}" for name in lists)
        duckdb.from_df(table).select(f"* REPLACE ({joined})").write_csv(str(path))
    return path


if __name__ == "__main__":
    kind, count, path = sys.argv[1:]
    save(documents(kind, int(count)), path)
