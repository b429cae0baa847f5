"""What stands behind each trend: who files, since when, in which classes, and how far to believe it.

`members` is a corpus's documents with each one's `label`, `stratum`, `closeness` and `recent`.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.typing import SeriesGroupBy
from scipy.sparse import csr_array

from techtrend.analysis.findings.periods import covered_spans, weights_of
from techtrend.analysis.findings.status import FEWEST_TO_JUDGE
from techtrend.analysis.trends.growth import level_shares
from techtrend.analysis.trends.ranking import TOO_LITTLE, window_start
from techtrend.analysis.trends.space import one_hot
from techtrend.core.documents import DocumentKind

_LISTED = 5
_NEARLY_ALL = 0.9
_SERIES_YEARS = 15


def describe_trends(members: pd.DataFrame) -> pd.DataFrame:
    """By label: first_seen, filers, companies and top_classes."""
    # Every document joins some trend, so an old one at its edge is no sign that the technology existed then.
    core = members["closeness"] >= members.groupby("label")["closeness"].transform("median")
    first_seen = members["publication_date"][core].groupby(members["label"]).min()
    filings = members[["label", "companies", "recent"]].explode("companies")
    filers = filings.groupby(["label", "companies"])["recent"].agg(["sum", "size"]).reset_index()
    filers = filers.sort_values(["sum", "size"], ascending=False, kind="stable").groupby("label")["companies"]
    groups = _classes_by(members["label"].to_numpy(), members["classes"], main_groups=True).groupby("by")["class"]

    def leading(names: SeriesGroupBy) -> list[list[str]]:
        listed = {label: own.iloc[:_LISTED].tolist() for label, own in names}
        return [listed.get(label, []) for label in first_seen.index]

    counts = filers.size().reindex(first_seen.index, fill_value=0)
    return pd.DataFrame(
        {"first_seen": first_seen, "filers": counts, "companies": leading(filers), "top_classes": leading(groups)}
    )


def weigh_evidence(
    trends: pd.DataFrame, members: pd.DataFrame, origins: Mapping[int, str], kind: DocumentKind
) -> pd.DataFrame:
    """By label: evidence and caveat."""
    several_sources, rows = members["stratum"].nunique() > 1, []
    # In one company's portfolio, resting on that company is no doubt.
    [(_, by_leader)] = commonest(members["companies"][members["recent"]], 1) or [(None, 0)]
    several_filers = by_leader < _NEARLY_ALL * members["recent"].sum()
    recent = dict(
        list(members.loc[members["recent"], ["label", "load_ids", "counted", "companies", "abstract"]].groupby("label"))
    )
    for label, trend in trends.iterrows():
        own, doubts = recent.get(label, members[:0]), []
        if len(own) < 3 * FEWEST_TO_JUDGE and trend["status"] != "fading":
            doubts.append(f"It has only {kind.counted(len(own))} in the recent window.")
        if several_sources and len(own):
            [(load, held)] = commonest(own["load_ids"], 1)
            if held >= _NEARLY_ALL * len(own):
                doubts.append(f"It rests on one load: {held} of {len(own)} recent {kind.many} are in {origins[load]}.")
        if left_out := (~own["counted"]).sum():
            doubts.append(f"A search by subject supplies {left_out} of its recent {kind.many}; its growth omits them.")
        for company, held in commonest(own["companies"], 1):
            if several_filers and held >= _NEARLY_ALL * len(own):
                doubts.append(f"Nearly all its recent {kind.many} are {company}'s.")
        if trend["mixed"]:
            doubts.append(f"It is mixed: no one name fits most of its recent {kind.many}.")
        if len(own) and own["abstract"].isna().mean() > 0.5:
            doubts.append(f"Most of its recent {kind.many} have only a title.")
        if trend["status"] == "unclear":
            doubts.append("Chance alone could explain its change.")
        strength = "weak" if trend["status"] == TOO_LITTLE or len(doubts) > 2 else "moderate" if doubts else "strong"
        rows.append((strength, " ".join(doubts) or None))
    return pd.DataFrame(rows, columns=["evidence", "caveat"])


def share_series(members: pd.DataFrame, end: pd.Timestamp) -> pd.DataFrame:
    """Rows of `trend_series`, by label."""
    first_year = max(members["publication_date"].min().year, end.year - _SERIES_YEARS + 1)
    shown = members.filter(["label", "stratum", "publication_date", "weight"])
    shown = shown[shown["publication_date"].dt.year.between(first_year, end.year)]
    years = np.arange(first_year, end.year + 1)
    counts, weighted = np.zeros((2, members["label"].max() + 1, members["stratum"].max() + 1, len(years)))
    cells = (shown["label"], shown["stratum"], shown["publication_date"].dt.year - first_year)
    np.add.at(counts, cells, 1)
    np.add.at(weighted, cells, weights_of(shown))
    starts = pd.to_datetime([f"{year}-01-01" for year in years])
    ends = starts + pd.offsets.YearEnd()

    # A year is whole if no large stratum begins or ends inside it. Documents come out weekly, hence the slack.
    spans = covered_spans(members).reindex(range(counts.shape[1]))
    slack, totals = pd.Timedelta(days=14), counts.sum(axis=0)
    begins_late = spans["min"].to_numpy()[:, None] > (starts + slack).to_numpy()
    stops_early = np.minimum(spans["max"].to_numpy(), end.to_numpy())[:, None] < (ends - slack).to_numpy()
    complete = (totals * (begins_late | stops_early)).sum(axis=0) <= 0.2 * totals.sum(axis=0)

    periods = pd.DataFrame({"period_start": starts, "period_end": ends, "all_documents": totals.sum(axis=0)})
    series = pd.DataFrame({"label": range(len(counts))}).merge(periods.assign(complete=complete), how="cross")
    return series.assign(documents=counts.sum(axis=1).ravel(), share=level_shares(weighted).ravel())


def company_trends(members: pd.DataFrame, end: pd.Timestamp) -> pd.DataFrame:
    """Rows of `company_trends`, by label."""
    before = ~members["recent"] & (members["publication_date"] >= window_start(end, 2))
    filings = members[["companies", "label", "publication_date", "recent"]].assign(before=before).explode("companies")
    table = filings.groupby(["companies", "label"]).agg(
        documents=("recent", "size"),
        recent_documents=("recent", "sum"),
        before=("before", "sum"),
        first_seen=("publication_date", "min"),
    )
    windows = table[["recent_documents", "before"]]
    shares = windows / windows.groupby("companies").transform("sum")
    table = table.assign(
        portfolio_share=shares["recent_documents"], share_change=shares["recent_documents"] - shares["before"]
    )
    return table.drop(columns="before").reset_index(names=["company", "label"])


def top_classes(documents: pd.DataFrame) -> pd.DataFrame:
    counted = _classes_by(np.zeros(len(documents), int), documents["classes"], main_groups=False)
    return counted[["class", "documents"]].head(20)


def _classes_by(by: NDArray, classes: pd.Series, *, main_groups: bool) -> pd.DataFrame:
    """For each value of `by` and each class, the number of documents; the commonest first."""
    listed = classes.reset_index(drop=True).explode().dropna()
    codes, symbols = pd.factorize(listed)
    shown, names = pd.factorize(
        pd.Series([own.partition("/")[0] if main_groups else own for own in symbols]), sort=True
    )
    holding = csr_array((np.ones(len(codes)), (listed.index, shown[codes])), shape=(len(classes), len(names))).sign()
    counts = (one_hot(by) @ holding).tocoo()
    order = np.lexsort((counts.col, -counts.data))
    return pd.DataFrame(
        {"by": counts.row[order], "class": names[counts.col[order]], "documents": counts.data[order].astype(int)}
    )


def commonest(groups: Iterable[Iterable], count: int | None = None) -> list[tuple]:
    """Each item of the groups with its number, the commonest first: the first `count`, or all."""
    tally = Counter(item for group in groups for item in group)
    return sorted(tally.items(), key=lambda pair: (-pair[1], pair[0]))[:count]
