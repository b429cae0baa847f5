"""What a profile says of one company."""

import pandas as pd
from markupsafe import Markup

from techtrend.core.documents import PATENTS
from techtrend.core.profile import Profile
from techtrend.report.periods import Periods, years_drawn
from techtrend.report.plot import Axis, Plot, linear_axis
from techtrend.report.results import Row, grouped, records
from techtrend.report.wording import listed, number, percent, phrases_beside

_CORE, _INTO, _OUT_OF, _NEW, _OFFICES, _YEARS = 6, 8, 5, 4, 4, 20
_FORMER = 4
_TONES = {"gained": "rising", "lost": "fading"}


class Portfolio:
    def __init__(self, profile: Profile, row: Row) -> None:
        """`row` is the company's of `profile.companies`."""
        self.row, self.name = row, row["company"]
        self.judged = bool(row["period_end"]) and row["documents_needed"] is None
        self.periods = Periods.of(row) if self.judged else None

        def own(frame: pd.DataFrame) -> list[Row]:
            return records(frame[frame["company"] == self.name])

        series = grouped(own(profile.move_series), "finding_id")
        moves: list[Row] = [
            move | {"series": years_drawn(series[move["finding_id"]], row), "tone": _TONES[move["direction"]]}
            for move in own(profile.moves)
        ]
        for move in moves:
            move["new"] = not move["documents_before"] and all(
                year["recent"] or not year["documents"] for year in move["series"]
            )
        directions = grouped(moves, "direction")
        self.into, self.out_of = directions["gained"][:_INTO], directions["lost"][:_OUT_OF]
        self.technologies = [technology for technology in own(profile.technologies) if not technology["mixed"]]
        self._size = "documents_recent" if self.periods else "documents"
        # A move may count other documents than the cluster of its name. One name has one count on the page.
        counted = {move["name"].casefold(): move for move in (*self.into, *self.out_of)}
        held = [one | counted.get(one["name"].casefold(), {}) for one in self.technologies]
        self.core = sorted((one for one in held if one[self._size]), key=lambda one: -one[self._size])[:_CORE]
        self.former_core = sorted(held, key=lambda one: -one["documents_before"])[:_FORMER] if self.periods else []
        apart = sorted(self.technologies, key=lambda one: -abs(one["share"] - (one["rival_share"] or 0)))
        self.leads, self.gaps = (grouped(apart, "position")[position] for position in ("lead", "gap"))
        shown = {move["name"].casefold() for move in self.into}
        self.new = [subject for subject in own(profile.new) if subject["name"].casefold() not in shown][:_NEW]
        self.newest, self._years = own(profile.newest), own(profile.years)[-_YEARS:]
        self._offices = grouped(own(profile.countries), "role")
        self.offices_known = not row["only_office"] or any(one["by_priority"] for one in self._offices["first filed"])

    @staticmethod
    def plain(subject: Row) -> str:
        """Its name as it is written inside a sentence."""
        phrases = [phrase for phrase in subject["key_phrases"] or () if phrase != subject["name"]]
        return phrases_beside(subject["plural"], phrases)[0]

    @staticmethod
    def beside(subject: Row) -> list[str]:
        """Two phrases that say more than its name."""
        return phrases_beside(subject["name"], subject["key_phrases"] or ())[1][:2]

    def headline(self) -> str:
        gains, losses = ([one for one in moves if one["confidence"] == "clear"] for moves in (self.into, self.out_of))
        # What a company leaves is best said by whole trends, the one that kept least of its share first.
        losses.sort(key=lambda move: (move["kind"] != "trend", move["share_recent"] / move["share_before"]))
        into, out_of = listed([self.plain(one) for one in gains[:3]]), listed([self.plain(one) for one in losses[:3]])
        if into or out_of:
            moves = (into and f"into {into}", out_of and f"away from {out_of}")
            return f"{self.name} is moving {', and '.join(filter(None, moves))}"
        if self.core:
            return f"{self.name} files most on {listed([self.plain(one) for one in self.core[:2]])}"
        return f"{self.name} has {PATENTS.counted(self.row['documents'])} here, too few to group into technologies"

    def no_moves(self) -> str:
        if self.judged:
            return "No technology's share changed by more than chance would give."
        return "There are too few families, or too few years of them, to tell a change."

    def offices(self) -> list[tuple[str, str]]:
        """Where it first files and where it seeks protection, each as a title and a list of shares."""
        first = self._offices["first filed"]
        if not self.offices_known:
            return [
                (
                    "Not known",
                    f"the files hold only {self.row['only_office']} patents, without their priority countries",
                )
            ]
        by_priority = 2 * sum(row["by_priority"] for row in first) >= self.row["documents"]
        # Young families have not reached all their offices, so protection is not compared between the periods.
        lists = {
            "First filed" if by_priority else "First published": self._by_period(first)
            if self.periods
            else self._ever(first),
            "Protection sought": self._ever(self._offices["protected"]),
        }
        return [(title, ", ".join(shares[:_OFFICES])) for title, shares in lists.items() if shares]

    def _ever(self, rows: list[Row]) -> list[str]:
        rows = sorted(rows, key=lambda row: -row["documents"])
        return [f"{row['country_name']} {percent(row['documents'] / self.row['documents'])}" for row in rows]

    @staticmethod
    def _by_period(rows: list[Row]) -> list[str]:
        shares = (
            (row["country_name"], percent(row["share_recent"]), percent(row["share_before"]))
            for row in rows
            if row["documents_recent"]
        )
        return [f"{name} {now}" if now == before else f"{name} {now} ({before} before)" for name, now, before in shares]

    def year_chart(self) -> Markup:
        """A year that the files cover only in part is grey."""
        years = [row["year"] for row in self._years]
        ticks = [(year, str(year)) for year in range(years[-1], years[0] - 1, -max((years[-1] - years[0]) // 4, 1))]
        counts = linear_axis([0, *(row["documents"] for row in self._years)], number, steps=3)
        plot = Plot(Axis(years[0] - 0.5, years[-1] + 0.5, ticks), counts, f"{self.name}: families by year", 90)
        first, last = self.row["covered_from"], self.row["covered_to"]
        for row in self._years:
            year = row["year"]
            whole = (first.year, first.month) <= (year, 1) and (last.year, last.month) >= (year, 12)
            hint = f"{year}: {PATENTS.counted(row['documents'])}"
            plot.bar((year - 0.4, year + 0.4), (0, row["documents"]), "plain" if whole else "incomplete", hint)
        return plot.framed()
