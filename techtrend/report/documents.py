"""Every document that was analysed, compressed for the page's script to search and list.

Muted trends' documents are included, since they count in every share and in each company's total.
"""

import base64
import gzip
import json

import pandas as pd
import pyarrow as pa

from techtrend.core.tables.findings import FINDING_DOCUMENTS
from techtrend.core.text import printable
from techtrend.report.findings import Findings
from techtrend.report.results import Results
from techtrend.report.trends import Trends
from techtrend.report.wording import document_address

_READ = ("trend_id", "subtopic_id", "period", "family_id", "patent_id", "title", "url", "companies", "cpc")
# Where the list must be cut, a finding's document outlasts others of a quarter its depth in their trend.
_FINDING_DEPTH = 0.25


def pack_documents(results: Results, trends: Trends, findings: Findings, room: int) -> str:
    """Base64 of at most `room` bytes. If they do not all fit, each trend keeps its most typical documents."""
    members = results.documents
    typicality = members.groupby("trend_id").closeness.rank(method="first", ascending=False, na_option="bottom")
    depth = (typicality - 1) / members.groupby("trend_id").trend_id.transform("size")
    depth = depth.mask(members.family_id.isin(results[FINDING_DOCUMENTS].document_id), depth * _FINDING_DEPTH)
    kept = 1.0
    while True:
        packed = _pack(members[depth < kept], trends, findings)
        if len(packed) <= room or not kept:
            return packed
        kept *= 0.95 * room / len(packed) if room > 1000 else 0


def _pack(members: pd.DataFrame, trends: Trends, findings: Findings) -> str:
    # Like beside like compresses best: one list for each column, and a trend's documents together.
    members = members.sort_values(["trend_id", "family_id"], ignore_index=True)
    rows = {name: pa.array(members[name], from_pandas=True).to_pylist() for name in _READ}
    addresses = zip(rows["url"], rows["patent_id"], strict=True)
    columns = {
        "trend": rows["trend_id"],
        "subtopic": rows["subtopic_id"],
        "period": rows["period"],
        "number": members.patent_id.fillna(members.family_id).tolist(),
        "title": [printable(title or "") for title in rows["title"]],
        "published": members.publication_date.dt.strftime("%Y-%m-%d").fillna("").tolist(),
        "url": [document_address(url, number, trends.results.real_patents) or "" for url, number in addresses],
        "companies": [[printable(name) for name in names or ()] for names in rows["companies"]],
        "cpc": [list(dict.fromkeys(symbol.partition("/")[0] for symbol in codes or ())) for codes in rows["cpc"]],
        "phrases": [trends.document_phrases[document] for document in rows["family_id"]],
    }
    places = pd.DataFrame({"document_id": members.family_id, "place": members.index})
    counted = trends.results[FINDING_DOCUMENTS].merge(places).groupby(["finding_id", "period"]).place.agg(sorted)
    packed = {
        "columns": columns,
        "trends": {key: {"name": printable(row["name"]), "anchor": row["anchor"]} for key, row in trends.by_id.items()},
        "subtopics": {part["subtopic_id"]: printable(part["name"]) for row in trends.all for part in row["subtopics"]},
        "findings": {
            row["finding_id"]: {"name": printable(row["name"])}
            | {period: counted.get((row["finding_id"], period), []) for period in ("before", "recent")}
            for row in findings.all
        },
    }
    text = json.dumps(packed, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
