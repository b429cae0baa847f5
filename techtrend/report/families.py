"""Every patent family behind the trends, compressed for the page's script to search and list."""

import base64
import gzip
import json

import pandas as pd
import pyarrow as pa

from techtrend.core.tables import trends as trend_tables
from techtrend.core.text import printable
from techtrend.report.results import Results
from techtrend.report.trends import Trends
from techtrend.report.wording import patent_address

_READ = ("trend_id", "family_id", "patent_id", "title", "url", "companies", "cpc")


def pack_families(results: Results, trends: Trends, room: int) -> str:
    """Base64 of at most `room` bytes. If they do not all fit, each trend keeps its most typical families."""
    members = results[trend_tables.TREND_PATENTS]
    members = members[members.trend_id.isin(trends.by_id)]
    typicality = members.groupby("trend_id").closeness.rank(method="first", ascending=False, na_option="bottom")
    depth = (typicality - 1) / members.groupby("trend_id").trend_id.transform("size")
    kept = 1.0
    while True:
        packed = _pack(members[depth < kept], trends)
        if len(packed) <= room or not kept:
            return packed
        kept *= 0.95 * room / len(packed) if room > 1000 else 0


def _pack(members: pd.DataFrame, trends: Trends) -> str:
    # Like beside like compresses best: one list for each column, and a trend's families together.
    ranks = members.trend_id.map({key: trend["rank"] for key, trend in trends.by_id.items()})
    order = {"rank": True, "publication_date": False, "family_id": True}
    members = members.assign(rank=ranks).sort_values(list(order), ascending=list(order.values()))
    rows = {name: pa.array(members[name], from_pandas=True).to_pylist() for name in _READ}
    addresses = zip(rows["url"], rows["patent_id"], strict=True)
    columns = {
        "trend": rows["trend_id"],
        "number": members.patent_id.fillna(members.family_id).tolist(),
        "title": [printable(title or "") for title in rows["title"]],
        "published": members.publication_date.dt.strftime("%Y-%m-%d").fillna("").tolist(),
        "url": [patent_address(url, number, trends.results.synthetic) or "" for url, number in addresses],
        "companies": [[printable(name) for name in names or ()] for names in rows["companies"]],
        "cpc": [list(dict.fromkeys(symbol.partition("/")[0] for symbol in codes or ())) for codes in rows["cpc"]],
        "phrases": [trends.family_phrases[family] for family in rows["family_id"]],
    }
    names = {key: {"name": printable(row["name"]), "anchor": row["anchor"]} for key, row in trends.by_id.items()}
    text = json.dumps({"trends": names, "columns": columns}, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
