"""The brief as a workbook."""

import pandas as pd

from techtrend.core.tables import trends as trend_tables
from techtrend.core.tables.findings import FINDING_DOCUMENTS, FINDING_SERIES, SUBTOPICS
from techtrend.core.tables.organisations import COUNTRIES, ORGANISATIONS, SCOPE
from techtrend.report import notes
from techtrend.report.office.brief import Brief
from techtrend.report.office.columns import (
    countries_sheet,
    documents_sheet,
    finding_columns,
    labelled,
    period_columns,
    years_sheet,
)
from techtrend.report.office.sheets import About, Cell, Column, Sheet, write_workbook
from techtrend.report.results import Results
from techtrend.report.wording import capital

_DETAILS = ["abstract", "dated_by_year", "cited_by", "family_size", "legal_status"]


def render_workbook(results: Results, loaded: pd.DataFrame) -> bytes:
    """`loaded` is the `documents` view on the results' date, which has the abstracts."""
    brief = Brief.of(results)
    about = About(
        brief.summary.title(),
        results.run.as_of,
        brief.headline.text(),
        [brief.headline.standfirst(), " ".join(brief.ages + brief.summary.provenance())],
        brief.warnings,
        brief.cautions,
        brief.credits,
    )
    return write_workbook(about, _Sheets(brief).all(loaded) if brief.trends.all else [_themes(brief)])


def _themes(brief: Brief) -> Sheet:
    columns = [Column("name", "Technology"), Column("sentence", "In words", widest=90)]
    return Sheet("In the news", "The technologies that lead the news.", pd.DataFrame(brief.leading_themes), columns)


class _Sheets:
    def __init__(self, brief: Brief) -> None:
        self.brief, self.results, self.kind = brief, brief.results, brief.results.kind
        self.periods = period_columns(brief.trends.periods, self.kind)
        self.in_all = Column("documents", f"{capital(self.kind.many)} in all", Cell.COUNT)
        self.trend_names = _distinct({trend["trend_id"]: trend["name"] for trend in brief.trends.by_size})
        self.findings = [] if self.results.ranked_by_size else brief.findings.gains + brief.findings.losses
        self.finding_names = {finding["finding_id"]: finding["name"] for finding in self.findings}
        self.members = trend_tables.TREND_PATENTS.as_analysed(self.results.documents)

    def all(self, loaded: pd.DataFrame) -> list[Sheet]:
        trend_years = trend_tables.TREND_SERIES.as_analysed(self.results[trend_tables.TREND_SERIES])
        finding_years = _named(self.results[FINDING_SERIES].sort_values("period_start"), "finding", self.finding_names)
        trend_years = _named(trend_years.sort_values("period_start"), "trend", self.trend_names)
        return [
            self._findings(),
            years_sheet("Findings by year", finding_years, [Column("finding", "Technology")], self.kind),
            self._trends(),
            years_sheet("Trends by year", trend_years, [Column("trend", "Trend")], self.kind),
            self._subtopics(),
            self._forecast(),
            self._organisations(),
            self._organisations_by_trend(),
            self._countries(),
            self._documents(loaded),
        ]

    def _findings(self) -> Sheet:
        about = f"What gained and lost. {notes.on_findings(self.findings, self.kind)}"
        columns = finding_columns(self.brief.trends.periods, self.kind)
        return Sheet("Findings", about, labelled(pd.DataFrame(self.findings)), columns)

    def _trends(self) -> Sheet:
        rows = labelled(pd.DataFrame(self.brief.trends.by_size))
        columns = [
            Column("trend", "Trend", widest=34),
            *[Column("status", "Direction")] * (not self.results.ranked_by_size),
            *self.periods,
            self.in_all,
            Column("filers", "Organisations", Cell.COUNT),
            Column("companies", "Led by", widest=60),
            Column("first_seen", "First seen", Cell.DATE),
            Column("mixed", "Mixed"),
            Column("key_phrases", "Key phrases", widest=70),
            Column("caveat", "Read with care", widest=50),
        ]
        about = f"All the {self.kind.name}, grouped by subject, the largest first."
        about += f" {notes.on_trend_sizes(self.kind)} {notes.on_mixed(self.kind)}"
        rows = rows.assign(trend=rows["trend_id"].map(self.trend_names), documents=rows["families"])
        return Sheet("Trends", about, rows, columns)

    def _subtopics(self) -> Sheet:
        parts = labelled(self.results[SUBTOPICS].sort_values("documents_recent", ascending=False, kind="stable"))
        columns = [Column("name", "Sub-topic"), Column("trend", "Trend"), *self.periods, Column("mixed", "Mixed")]
        return Sheet("Sub-topics", "The parts of the large trends.", _named(parts, "trend", self.trend_names), columns)

    def _forecast(self) -> Sheet:
        forecasts = self.brief.trends.forecasts
        rows = pd.DataFrame([trend | {"trend": self.trend_names[trend["trend_id"]]} for trend in forecasts])
        columns = [
            Column("trend", "Trend"),
            Column("rank", "Rank", Cell.COUNT),
            Column("share", "Share, last 3 years", Cell.SHARE),
            Column("p_new_high", "Chance of a new high", Cell.SHARE),
            Column("growth", "Forecast change of share", Cell.CHANGE),
            Column("growth_low", "Low", Cell.CHANGE),
            Column("growth_high", "High", Cell.CHANGE),
            Column("mixed", "Mixed"),
        ]
        about = [
            "The next three years against the last three.",
            self.brief.summary.forecast_note(),
            notes.on_forecast(forecasts),
        ]
        return Sheet("Forecast", " ".join(about), rows, columns)

    def _counts(self, *keys: str) -> pd.DataFrame:
        """Each organisation's documents by `keys`, and their share of all those of the same keys and period."""
        members = self.members[["companies", "trend_id"]].assign(documents=1, everything=1)
        periods = ["before", "recent"] if self.brief.trends.periods else ["recent"]
        members = members.assign(**{f"documents_{name}": self.members["period"] == name for name in periods})
        counted, keys = ["documents", *(f"documents_{name}" for name in periods)], keys or ("everything",)
        totals = members.groupby(list(keys))[counted].sum()
        rows = members.explode("companies").groupby([*keys, "companies"])[counted].sum()
        shares = {f"share_{name}": rows[f"documents_{name}"] / totals[f"documents_{name}"] for name in periods}
        return (
            rows.assign(**shares)
            .reset_index()
            .sort_values(["documents_recent", "documents"], ascending=False, kind="stable")
        )

    def _organisations(self) -> Sheet:
        known = labelled(self.results[ORGANISATIONS], ["kind"]).set_index("name")[["kind", "country", "spellings"]]
        columns = [
            Column("companies", "Organisation"),
            Column("kind", "Kind"),
            Column("country", "Home"),
            *self.periods,
            self.in_all,
            Column("spellings", "Written as", widest=70),
        ]
        about = f"With spellings and subsidiaries joined. A joint {self.kind.one} counts for each of its organisations."
        return Sheet("Organisations", about, self._counts().join(known, on="companies"), columns)

    def _organisations_by_trend(self) -> Sheet:
        columns = [Column("trend", "Trend"), Column("companies", "Organisation", widest=50), *self.periods, self.in_all]
        about = f"Who is behind each trend. Shares are of the trend's {self.kind.name} in that period."
        return Sheet(
            "Organisations by trend", about, _named(self._counts("trend_id"), "trend", self.trend_names), columns
        )

    def _countries(self) -> Sheet:
        rows = self.results[COUNTRIES]
        rows = rows[rows["subject_id"] == SCOPE]
        rows = labelled(rows.sort_values(["role", "documents"], ascending=[True, False], kind="stable"))
        return countries_sheet(rows, [*self.periods, self.in_all])

    def _documents(self, loaded: pd.DataFrame) -> Sheet:
        members = self.members.sort_values(["publication_date", "document_id"], ascending=False)
        counted = _named(self.results[FINDING_DOCUMENTS], "finding", self.finding_names)
        findings = (
            (counted["finding"].astype("str") + "; ").groupby(counted["document_id"]).sum().astype("str").str[:-2]
        )
        muted = {trend["trend_id"]: "(muted)" for trend in self.brief.trends.muted}
        subtopics = labelled(self.results[SUBTOPICS]).set_index("subtopic_id")["name"]
        periods = self.brief.trends.periods
        rows = members.assign(
            **_details(members, loaded),
            trend=members["trend_id"].map(self.trend_names | muted),
            subtopic=members["subtopic_id"].map(subtopics),
            findings=members["document_id"].map(findings),
            period=members["period"].map(
                {"before": str(periods.before), "recent": str(periods.recent)} if periods else {}
            ),
        )
        own = [
            Column("trend", "Trend", widest=26),
            Column("subtopic", "Sub-topic", widest=26),
            Column("findings", "Counted in the findings", widest=26),
            Column("period", "Compared in"),
        ]
        about = f"Every {self.kind.one} that was analysed, the newest first. Filter it to check any count."
        return documents_sheet("Documents", about, rows, own, self.kind, synthetic=self.results.synthetic)


def _named(rows: pd.DataFrame, subject: str, names: dict[str, str]) -> pd.DataFrame:
    """The rows of the trends or findings in `names`, in that order, with the name in a column called `subject`."""
    order = pd.DataFrame({f"{subject}_id": list(names), subject: list(names.values())}, dtype="str")
    return order.merge(rows.astype({f"{subject}_id": "str"}), on=f"{subject}_id")


def _distinct(names: dict[str, str]) -> dict[str, str]:
    """Sheets are joined and filtered by name, so a second trend of the same name is numbered."""
    own = pd.Series(names)
    copies = own.groupby(own.str.casefold()).cumcount()
    return {key: f"{name} ({copies[key] + 1})" if copies[key] else name for key, name in names.items()}


def _details(members: pd.DataFrame, loaded: pd.DataFrame) -> dict[str, pd.Series]:
    """Found by the record that was read, since a later load may have joined its family to another."""
    records = loaded["source_ids"].explode().dropna().drop_duplicates()
    by_record = members["source_id"].map(pd.Series(records.index, records))
    places = by_record.fillna(members["document_id"].map(pd.Series(loaded.index, loaded["document_id"])))
    found = loaded.reindex(index=places, columns=_DETAILS).set_axis(members.index)
    return {name: found[name] for name in _DETAILS}
