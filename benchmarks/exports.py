"""Time to write the workbook and the slides of 100,000 synthetic families: python -m benchmarks.exports [FAMILIES]."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import techtrend
from techtrend.core.batch import Batch
from techtrend.core.home import Home
from techtrend.core.tables.inputs import PATENTS
from techtrend.core.tables.trends import TREND_PATENTS
from techtrend.storage.loads import store_batch
from techtrend.storage.warehouse import Warehouse
from tests.brief.sample import made_up_words, store_results

TRENDS, DISTINCT_ABSTRACTS = 200, 5000


def main(families=100_000):
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        members = store_results(home, families=int(families), trends=TRENDS).results(TREND_PATENTS)
        words = made_up_words(np.random.default_rng(1), DISTINCT_ABSTRACTS, 100)
        abstracts = [f"This is a method for the making of a part which is in the {text}." for text in words]
        patents = members[["patent_id", "title", "publication_date"]].drop_duplicates("patent_id")
        patents["abstract"] = [abstracts[row % DISTINCT_ABSTRACTS] for row in range(len(patents))]
        store_batch(Warehouse(home), Batch(PATENTS, patents, "synthetic", "plain"))
        for suffix in ("xlsx", "pptx"):
            started = time.process_time()
            path = techtrend.brief(home=home.root, format=suffix)
            print(f"{suffix}: {time.process_time() - started:.1f} s of CPU, {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
