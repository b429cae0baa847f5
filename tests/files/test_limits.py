"""Input past a limit is refused quickly, in a process whose memory and CPU time are capped."""

import gzip
import json
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook

from techtrend.core import limits
from techtrend.core.errors import InputError

CAPPED_READER = """
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**30, 3 * 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from techtrend.core.errors import InputError
from techtrend.sources.files.reader import find_kind, read_files
from techtrend.sources.files.sheet import Hints
causes = {}
for reading in read_files(find_kind("news"), sorted(pathlib.Path(sys.argv[1]).iterdir()), Hints()):
    try:
        causes[reading.path.name] = f"{len(list(reading.batches))} batches"
    except InputError as error:
        causes[reading.path.name] = str(error)
print(json.dumps(causes))
"""
HEADER = "published_at,title\n"
LAUGHS = (
    '<!DOCTYPE rss [<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12)) + "]>"
)
FEED = "<rss version='2.0'><channel><item><title>{}</title></item></channel></rss>"
TOO_LONG = "x" * (limits.MAX_FIELD_CHARACTERS + 1)


def write_oversized_files(folder):
    (folder / "bomb.csv.gz").write_bytes(gzip.compress(b"a" * 8 * limits.MIB, mtime=0) * 1000)
    with zipfile.ZipFile(folder / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", b"a" * 2 * limits.EXPANSION_ALLOWANCE_BYTES)
    with (folder / "huge.csv").open("w") as sparse:
        sparse.write(HEADER)
        sparse.truncate(limits.MAX_FILE_BYTES + 1)
    titles = pa.DictionaryArray.from_arrays(pa.array([0] * 100_000), ["x" * 200_000])
    table = pa.table({"published_at": ["2024-01-01"] * 100_000, "title": titles})
    pq.write_table(table, folder / "bomb.parquet", store_schema=False, write_statistics=False)
    pq.write_table(table, folder / "categories.parquet", write_statistics=False)
    book = Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(folder / "far.xlsx")
    texts = {
        "field.csv": f"{HEADER}2024-01-01,{TOO_LONG}\n",
        "field.json": json.dumps([{"published_at": "2024-01-01", "title": TOO_LONG}]),
        "wide.csv": "," * (limits.MAX_COLUMNS + 1),
        "quotes.csv": HEADER + 'x","y\n' * 50_000,
        "deep.json": "[" * (limits.MAX_NESTING + 1) + "]" * (limits.MAX_NESTING + 1),
        "deeper.json": "[" * 1_000_000,
        "deep.xml": FEED.format("Title").replace("</item>", "<a>" * 100_000),
        "laughs.xml": LAUGHS + FEED.format("&a12;"),
        "laughs-after-a-comment.xml": "<!-- <a> -->" + LAUGHS + FEED.format("&a12;"),
    }
    for name, text in texts.items():
        (folder / name).write_text(text)


def test_oversized_input_is_refused_within_the_caps(tmp_path):
    write_oversized_files(tmp_path)
    done = subprocess.run([sys.executable, "-c", CAPPED_READER, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    expected = {
        **dict.fromkeys(["bomb.csv.gz", "bomb.zip", "bomb.parquet", "categories.parquet"], "200 times its size"),
        **dict.fromkeys(["field.csv", "field.json"], "4,000,000 characters"),
        **dict.fromkeys(["deep.json", "deeper.json", "deep.xml"], "100 levels"),
        **dict.fromkeys(["laughs.xml", "laughs-after-a-comment.xml"], "XML entities"),
        "huge.csv": "2,048 MiB",
        "far.xlsx": "50,000,000 cells",
        "wide.csv": "16,384 columns",
        "quotes.csv": "do not pair up",
    }
    causes = json.loads(done.stdout)
    assert causes.keys() == expected.keys()
    assert {name: cause for name, cause in causes.items() if expected[name] not in cause} == {}


def test_the_limit_on_size_applies_after_decompression(parse, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    with pytest.raises(InputError, match="limit for one file"):
        parse("news", gzip.compress((HEADER + "2024-01-01,Title\n" * 100).encode()), "a.csv.gz")


def test_input_at_the_limits_loads(parse):
    title = "x" * limits.MAX_FIELD_CHARACTERS
    assert parse("news", f"{HEADER}2024-01-01,{title}\n").rows["title"].item() == title
    extra = json.loads("[" * (limits.MAX_NESTING - 1) + "]" * (limits.MAX_NESTING - 1))
    assert len(parse("news", json.dumps({"published_at": "2024-01-01", "title": "T", "extra": extra})).rows) == 1
