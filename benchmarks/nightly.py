"""What a night with 1% new data costs beside a home's first run. The target is a fifth at most.

    TECHTREND_TEST_DATA=... python -m benchmarks.nightly

A home with an empty cache gets the oldest 99% of each input through its inbox, and `serve` runs `nightly`, which in a
new home does the whole chain. The other 1% (of prices, the last day) goes into the inbox, and `nightly` runs again.
Scheduled runs are as of today, so the rows are cut at a day on which all three inputs are current, and moved forward by
whole weeks.
"""

import os
import tempfile
from pathlib import Path

import pandas as pd

import techtrend
from techtrend.core.home import Home
from tests.flows.service import Service

DATA = Path(os.environ["TECHTREND_TEST_DATA"])
LAST_DAY = pd.Timestamp("2024-03-08")
INPUTS = {
    "news": (["published_at"], ["news/hn-2020-2022.parquet", "news/hn-2022-2026.parquet"]),
    "prices": (["date"], ["prices/tech"]),
    "patents": (["publication_date", "priority_date", "filing_date"], ["patents/nvidia.parquet", "patents/lens"]),
}


def current_rows(staging, kind):
    dates, paths = INPUTS[kind]
    techtrend.ingest(kind, *(DATA / path for path in paths), home=staging)
    query = f"SELECT * FROM {kind} WHERE {dates[0]} <= '{LAST_DAY}' ORDER BY {dates[0]}"
    rows = techtrend.sql(query, home=staging).to_frame().drop(columns="load_ids", errors="ignore")
    shift = pd.Timedelta(weeks=(pd.Timestamp.now() - LAST_DAY - pd.Timedelta(days=1)).days // 7)
    return rows.assign(**{name: pd.to_datetime(rows[name]) + shift for name in dates})


def night(service, name, inputs):
    """The seconds of each step, and the processor time of the run's whole process, imports included."""
    for kind, rows in inputs.items():
        service.home.inbox(kind).mkdir(parents=True, exist_ok=True)
        rows.to_parquet(service.home.inbox(kind) / f"{name}.parquet")
    before = sum(service.process.cpu_times()[2:4])
    state = service.finished(service.trigger("nightly"), seconds=3600)
    assert state.is_completed(), state.message
    query = "SELECT step, seconds FROM steps WHERE run_id = (SELECT max(run_id) FROM runs) ORDER BY finished_at"
    steps = dict(techtrend.sql(query, home=service.home.root).rows)
    processor = sum(service.process.cpu_times()[2:4]) - before
    return pd.Series(steps | {"all steps": sum(steps.values()), "processor time": processor}, name=name)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        inputs = {kind: current_rows(Path(scratch, "staging"), kind) for kind in INPUTS}
        old = {kind: rows.iloc[: len(rows) * 99 // 100] for kind, rows in inputs.items()}
        # 1% of the prices is ten weeks. That far behind they count as stale, and the first run would forecast nothing.
        old["prices"] = inputs["prices"].query("date < date.max()")
        new = {kind: rows.iloc[len(old[kind]) :] for kind, rows in inputs.items()}
        print(", ".join(f"{kind}: {len(old[kind]):,} + {len(new[kind]):,} rows" for kind in INPUTS))
        service = Service(Home(Path(scratch, "home")), TECHTREND_OFFLINE="1", TECHTREND_SCHEDULES__NIGHTLY="0 0 29 2 *")
        try:
            seconds = pd.concat([night(service, "first", old), night(service, "next", new)], axis=1)
        finally:
            service.stop()
    print(seconds.assign(ratio=seconds["next"] / seconds["first"]).round(2).to_string(na_rep=""))


if __name__ == "__main__":
    main()
