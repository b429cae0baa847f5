"""The brief's size and load time with 100,000 synthetic families behind it: python -m benchmarks.brief [FAMILIES]."""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from techtrend.core.home import Home
from techtrend.tasks.brief.page import write_brief
from tests.brief.sample import store_results

TRENDS = 200


def time_in_browser(path):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        page.goto(path.as_uri(), wait_until="commit")
        page.locator("#document-list").wait_for()
        ready = page.evaluate("performance.now()")
        painted = page.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime")
        print(f"first screen painted   {painted / 1000:.2f} s")
        print(f"all of it usable       {ready / 1000:.2f} s (limit 2)")
        status = page.locator("#document-list [role=status]")
        print(f"families in the file   {status.inner_text().split()[-1]}")
        started = time.perf_counter()
        page.fill("#word", "sodium")
        expect(status).to_contain_text("match")
        print(f"first search           {time.perf_counter() - started:.2f} s")


def main(families=100_000):
    with tempfile.TemporaryDirectory() as folder:
        context = store_results(Home(Path(folder)), families=int(families), trends=TRENDS)
        started = time.process_time()
        path = write_brief(context).path
        print(f"written in             {time.process_time() - started:.1f} s of CPU")
        print(f"size                   {path.stat().st_size / 1e6:.1f} MB (limit 10)")
        time_in_browser(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
