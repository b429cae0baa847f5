"""A simulated month of `serve` with a dead default feed, a rate limit, an outage, a settings typo and a kill.

python -m benchmarks.month

It stops at the first night on which a run's state, an alert or `status` is untrue, and fails at the end if a story was
lost or a change was reported. The data is synthetic, and only loopback servers are contacted.
"""

import os
import tempfile

import techtrend
from techtrend.core.home import Home
from tests.flows.month import serving

NIGHTS = 31
MISHAPS = {6: "rate limit", 12: "outage", 18: "typo", 28: "kill"}


def main():
    with tempfile.TemporaryDirectory() as folder, serving(home := Home.locate(folder), NIGHTS) as month:
        for night, mishap in month.live(NIGHTS, MISHAPS, hours_between_reads=4):
            print(f"night {night + 1}: {mishap or 'quiet'}", flush=True)
        [(stories, runs)] = techtrend.sql("SELECT (SELECT count(*) FROM news), count(*) FROM runs", home=home.root).rows
        print(
            f"All {stories} stories are stored, by {runs} runs. {len(month.alerts.requests)} alerts, none of a change."
        )
    print(f"{sum(os.times()[:4]):.0f} CPU seconds")


if __name__ == "__main__":
    main()
