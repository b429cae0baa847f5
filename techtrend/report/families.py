"""Every patent family behind the trends, compressed for the page's script to search and list."""

import base64
import gzip
import json

import pandas as pd

from techtrend.core.tables import patents
from techtrend.core.text import printable
from techtrend.report.results import Results
from techtrend.report.trends import Trends
from techtrend.report.wording import web_address


def pack_families(results: Results, trends: Trends, room: int) -> str:
    """Base64 of at most `room` bytes. If they do not all fit, each trend keeps its most typical families."""
    members = results[patents.TREND_PATENTS]
    members = members[members.trend_id.isin(trends.by_id)]
    typicality = members.groupby("trend_id").closeness.rank(method="first", ascending=False, na_option="bottom")
    depth = (typicality - 1) / members.groupby("trend_id").trend_id.transform("size")
    phrases: dict[str, list[str]] = {}
    for family, phrase in zip(trends.key_phrases.family_id.tolist(), trends.key_phrases.phrase.tolist(), strict=True):
        phrases.setdefault(family, []).append(phrase)
    kept = 1.0
    while True:
        packed = _pack(members[depth < kept], phrases, trends)
        if len(packed) <= room or not kept:
            return packed
        kept *= 0.95 * room / len(packed) if room > 1000 else 0


def _pack(members: pd.DataFrame, phrases: dict[str, list[str]], trends: Trends) -> str:
    # Like beside like compresses best: one list for each column, and a trend's families together.
    members = members.sort_values(["trend_id", "publication_date", "family_id"], ascending=[True, False, True])
    table = members.astype(object).where(members.notna(), None)
    columns = {
        "trend": table.trend_id.tolist(),
        "number": table.patent_id.fillna(table.family_id).tolist(),
        "title": [printable(title or "") for title in table.title],
        "published": members.publication_date.dt.strftime("%Y-%m-%d").fillna("").tolist(),
        "url": [web_address(url) or "" for url in table.url],
        "companies": [[printable(name) for name in _items(names)] for names in table.companies],
        "cpc": [list(dict.fromkeys(symbol.partition("/")[0] for symbol in _items(codes))) for codes in table.cpc],
        "phrases": [phrases.get(family, []) for family in table.family_id],
    }
    names = {key: {"name": printable(row["name"]), "anchor": row["anchor"]} for key, row in trends.by_id.items()}
    text = json.dumps({"trends": names, "columns": columns}, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def _items(values: "pd.Series | None") -> list[str]:
    return [] if values is None else [value for value in values if value]
