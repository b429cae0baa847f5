"""The time and memory from a file of synthetic patents to their brief, with an empty cache.

python -m benchmarks.million [COUNT ...]    # 100,000 and a million by default, in about a quarter of an hour
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil


def measure(*arguments):
    """Seconds, and the peak gigabytes of the command and its workers together."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "techtrend", *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
        time.sleep(0.1)
    if process.returncode:
        sys.exit(f"{arguments} failed")
    return time.perf_counter() - started, peak / 1e9


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or (100_000, 1_000_000)):
        with tempfile.TemporaryDirectory() as folder:
            file, home, costs = Path(folder, "patents.parquet"), Path(folder, "home"), {}
            subprocess.run([sys.executable, "-m", "benchmarks.synthetic", "patents", str(count), file], check=True)
            for command in (["ingest", "patents", file], ["trends", "--all"], ["report"]):
                costs[command[0]] = measure("--home", home, *command)
            parts = "; ".join(f"{name} {seconds:.0f} s, {peak:.1f} GB" for name, (seconds, peak) in costs.items())
            print(f"{count:,} synthetic patents: {sum(own for own, _ in costs.values()):.0f} s ({parts})", flush=True)
