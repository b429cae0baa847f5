"""Who leads the scope, a trend or a finding, and where its families are filed."""

from dataclasses import dataclass

from techtrend.core.tables.organisations import CONCENTRATION, COUNTRIES, LEADERS, ORGANISATIONS, SCOPE
from techtrend.report.results import Results, Row, grouped
from techtrend.report.wording import counted, listed, percent


@dataclass(frozen=True)
class Subject:
    """The rows of one subject for the period in which it is described: before, recent, or all if none is compared."""

    period: str
    spread: Row
    """Its row of `concentration`."""
    leaders: list[Row]
    newcomers: list[Row]
    left: list[Row]
    first_filed: list[Row]
    protected: list[Row]

    @property
    def count(self) -> str:
        """The column that counts this period's documents."""
        return "documents" if self.period == "all" else f"documents_{self.period}"

    @property
    def by_priority(self) -> bool:
        """Whether most of the families are placed by their priority, and not by where they were published."""
        return 2 * sum(row["by_priority"] for row in self.first_filed) >= sum(
            row["documents"] for row in self.first_filed
        )


class Organisations:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._leaders, self._countries, self._spreads = (
            grouped(results.rows(table), "subject_id") for table in (LEADERS, COUNTRIES, CONCENTRATION)
        )
        rows = results[ORGANISATIONS].dropna(subset="country")
        self.homes = dict(zip(rows["name"], rows["country"], strict=True))
        self.scope = self.of(SCOPE)

    def of(self, subject_id: str, period: str | None = "recent") -> Subject | None:
        spreads = {row["period"]: row for row in self._spreads[subject_id]}
        if not spreads:
            return None
        period = period if period and period in spreads else "all"
        count = "documents" if period == "all" else f"documents_{period}"
        leaders = sorted(self._leaders[subject_id], key=lambda row: (-row[count], row["rank"]))
        countries = grouped(sorted(self._countries[subject_id], key=lambda row: (-row[count], row["country"])), "role")
        moved = grouped(leaders, "movement")
        left = sorted(moved["left"], key=lambda row: -row["documents_before"])
        holding = [row for row in leaders if row[count]]
        return Subject(
            period, spreads[period], holding, moved["newcomer"], left, countries["first filed"], countries["protected"]
        )

    @property
    def several(self) -> bool:
        """Whether there is more than one organisation to rank."""
        return self.scope is not None and self.scope.spread["organisations"] > 1

    @property
    def international(self) -> bool:
        """An export of one office's patents says nothing about countries."""
        return self.scope is not None and max(len(self.scope.first_filed), len(self.scope.protected)) > 1

    def spread(self, subject: Subject) -> str:
        """Its concentration, and its companies against its universities."""
        row, kind = subject.spread, self._results.kind
        if row["organisations"] < 2:
            return ""
        filed = kind.counted(row["named"] - row["by_people"])
        sentence = f"{counted(row['organisations'], 'organisation')} are behind {filed}"
        if row["organisations"] > 5:
            sentence += f", and the five largest hold {percent(row['top_five_share'])}"
        sorts = {"companies": "companies", "universities": "universities", "government": "public institutes"}
        parts = sorted(((row[f"by_{column}"], words) for column, words in sorts.items()), reverse=True)
        parts.append((row["by_people"], "people in their own names"))
        shares = [f"{words} {percent(count / row['named'])}" for count, words in parts if count]
        joint = ", some jointly" if sum(count for count, _ in parts) > row["named"] else ""
        return f"{sentence}. By kind: {listed(shares)}{joint}." if len(shares) > 1 else f"{sentence}."
