"""Synthetic findings and sub-topics for the sample's documents, with counts that follow from those documents."""

from datetime import date

import pandas as pd

from techtrend.core.tables import attention, findings
from techtrend.core.tables import trends as trend_tables

# Name, kind, direction, confidence and trend; then which of that trend's documents it counts, in each period.
FINDINGS = [
    ("flash lidar", "phrase", "gained", "clear", "t0", slice(2), slice(8)),
    ("plasma displays", "trend", "lost", "clear", "t-last", slice(None), slice(1)),
    ("hard carbon anodes", "subtopic", "gained", "possible", "t1", slice(1), slice(4)),
]


def with_findings(frames, day, text, url, document_kind):
    """Adds the tables of findings to a sample's `frames`, and the measured columns to its other tables."""
    members, trends = frames[trend_tables.TREND_PATENTS], frames[trend_tables.TRENDS]
    middle = frames[trend_tables.TREND_WINDOWS].recent_start[0]
    members["period"] = (members.publication_date >= middle).map({True: "recent", False: "before"})
    members["subtopic_id"] = pd.Series([f"s{row % 12 // 6}" for row in members.index]).where(members.trend_id == "t1")
    totals = members.period.value_counts()
    for period, total in totals.items():
        counts = trends.trend_id.map(members.trend_id[members.period == period].value_counts()).fillna(0).astype(int)
        trends[f"documents_{period}"], trends[f"share_{period}"] = counts, counts / total
    trends["mixed"] = trends.trend_id == "t2"
    frames[trend_tables.TREND_WINDOWS] = frames[trend_tables.TREND_WINDOWS].assign(
        document_kind=document_kind,
        period_before_start=middle - pd.Timedelta(days=1096),
        period_recent_start=middle,
        period_end=day,
        documents_before=totals["before"],
        documents_recent=totals["recent"],
        overall_growth=0.4,
    )

    rows, counted = [], []
    for rank, (name, kind, direction, confidence, trend, *slices) in enumerate(FINDINGS, 1):
        row = {"finding_id": f"f{rank}", "rank": rank, "name": text(name), "kind": kind, "direction": direction}
        row |= {"confidence": confidence, "trend_id": trends.trend_id.iloc[-1] if trend == "t-last" else trend}
        for period, part in zip(("before", "recent"), slices, strict=True):
            own = members.family_id[(members.trend_id == row["trend_id"]) & (members.period == period)].iloc[part]
            counted += [{"finding_id": f"f{rank}", "document_id": document, "period": period} for document in own]
            row |= {f"documents_{period}": len(own), f"share_{period}": len(own) / totals[period]}
        words = {"sentence": text(f"The share of {name} changed."), "description": text(f"This is work on {name}.")}
        rows.append(row | words | {"key_phrases": [text(name), text("pulsed emitter")]})
    years = [
        {"finding_id": row["finding_id"], "period_start": date(year, 1, 1), "period_end": date(year, 12, 31)}
        | {"documents": step, "all_documents": 40, "share": step / 40, "complete": year < day.year}
        for row in rows
        for step, year in enumerate(range(day.year - 5, day.year + 1))
    ]
    parts = members.groupby("subtopic_id").period.value_counts().unstack(fill_value=0)
    parts = parts.reindex(columns=["before", "recent"], fill_value=0).add_prefix("documents_").reset_index()
    story = {"published_at": pd.Timestamp(day), "title": text("Flash lidar ships"), "url": url}
    return frames | {
        findings.FINDINGS: pd.DataFrame(rows),
        findings.FINDING_DOCUMENTS: pd.DataFrame(counted),
        findings.FINDING_SERIES: pd.DataFrame(years),
        findings.SUBTOPICS: parts.assign(trend_id="t1", name=[text(f"anodes of type {key}") for key in parts.index]),
        attention.FINDING_NEWS: pd.DataFrame([{"finding_id": "f1", "headlines": 1}]),
        attention.FINDING_HEADLINES: pd.DataFrame([{"finding_id": "f1", **story}]),
    }
