"""The companies: why each is followed or left out, its price outlook, and its documents."""

from datetime import timedelta
from functools import cached_property

import pandas as pd

from techtrend.core.companies import known_companies
from techtrend.core.links import lens_search_link
from techtrend.core.tables import news, prices
from techtrend.core.tables import trends as trend_tables
from techtrend.core.tables.news import WATCHED
from techtrend.core.tables.runs import SCORES
from techtrend.report.holders import holders
from techtrend.report.news import bursts_with_stories
from techtrend.report.plot import date_axis
from techtrend.report.results import Results, Row, grouped, records, top_of_each
from techtrend.report.wording import capital, with_plain_dates

_NO_SIGNAL = "no price signal"
_BY_NAME = "Asked for by name."
_YEAR_AHEAD = 250
_WEEKS_DRAWN = timedelta(weeks=78)


class Companies:
    def __init__(self, results: Results) -> None:
        self.results = results
        self._known = {company.name: company for company in known_companies(results.settings)}
        self.ours = {name for name, company in self._known.items() if company.ours}
        self.watched = {name for name, company in self._known.items() if company.always}
        self.all = results.rows(news.COMPANY_SIGNALS, "rank")
        self.all += self._asked_for_by_name()
        self._add_news()
        self._add_prices()
        self._add_documents()
        followed = [row for row in self.all if row["selected"] and self._in_scope(row)]
        self.followed_count, self.without_documents = len(followed), sum(row["unpatented"] for row in followed)
        hidden = [row for row in self.all if not (self._in_scope(row) and self._has_evidence(row))]
        self.unnamed = {row[key] for row in hidden for key in ("company", "ticker")} - {None}
        """Names and tickers that the page must not show."""
        self.all = [row for row in self.all if row["company"] not in self.unnamed]
        for place, company in enumerate(self.all, 1):
            reason = company["reason"].removeprefix(WATCHED).strip() or _BY_NAME
            company.update(anchor=f"company-{place}", reason=capital(with_plain_dates(reason)))
        self.followed = [company for company in self.all if company["selected"]]
        self.left_out = [company for company in self.all if not company["selected"]]

    def _in_scope(self, company: Row) -> bool:
        """Where the news did not choose whose documents count, a company in the news belongs only if some are its."""
        asked = company["call"] and self.results.asked_for(prices.PRICE_CALLS)
        return bool(not self.results.narrowed or company["patents"] or company["analysed"] or asked)

    def _has_evidence(self, company: Row) -> bool:
        """One that is merely on the watchlist has nothing to show but that it is watched, which is private."""
        shown = company["bursts"] or company["analysed"] or company["forecasts"] or company["closes"]
        return bool(shown) or company["company"] not in self.watched

    def _asked_for_by_name(self) -> list[Row]:
        """`trends --company` and `forecast TICKER` give results for companies that the news step never saw."""
        names = {row["company"] for row in self.all}
        tickers = {row["ticker"] for row in self.all}
        signals = self.results[news.COMPANY_SIGNALS]
        since = signals.run_id.max() if len(signals) else 0
        asked = {
            row["company"]: known.ticker if (known := self._known.get(row["company"])) else None
            for row in self.results.rows(trend_tables.COMPANY_PATENTS)
            if row["run_id"] >= since
        }
        by_ticker = {company.ticker: name for name, company in self._known.items()}
        for call in self.results.rows(prices.PRICE_CALLS):
            if call["run_id"] >= since and call["ticker"] not in tickers:
                asked[by_ticker.get(call["ticker"], call["ticker"])] = call["ticker"]
        blank = dict.fromkeys(news.COMPANY_SIGNALS.column_names)
        return [
            {**blank, "company": name, "ticker": ticker, "selected": True, "reason": _BY_NAME}
            for name, ticker in asked.items()
            if name not in names
        ]

    def _add_news(self) -> None:
        bursts = bursts_with_stories(self.results, "company", pd.Series([row["company"] for row in self.all]))
        attention = self.results[news.COMPANY_ATTENTION].sort_values("week_date", kind="stable")
        self.weeks = None
        if len(attention):
            end = attention.week_date.max() + timedelta(days=7)
            attention = attention[attention.week_date >= end - _WEEKS_DRAWN]
            self.weeks = date_axis(attention.week_date.min(), end)
        weeks = grouped(records(attention), "company")
        for company in self.all:
            company.update(bursts=bursts[company["company"]], weeks=weeks[company["company"]])

    def _add_prices(self) -> None:
        calls = {row["ticker"]: row for row in self.results.rows(prices.PRICE_CALLS)}
        answers = (row for row in self.results.rows(prices.FORECASTS, "horizon_days") if row["model"] == "outlook")
        forecasts = grouped(answers, "ticker")
        closes = grouped(records(self.results.closes.sort_values("date")), "ticker")
        for company in self.all:
            # A company that is no longer followed keeps its last forecast in storage, and that is not today's view.
            ticker = company["ticker"] if company["selected"] or company["outlook"] else None
            call = calls.get(ticker)
            outlook = call["outlook"] if call else company["outlook"]
            if outlook == "not available" or not company["ticker"]:
                outlook = _NO_SIGNAL
            ahead = forecasts[ticker] if call and call["last_date"] and outlook != _NO_SIGNAL else []
            year = next((row for row in ahead if row["horizon_days"] == _YEAR_AHEAD), None)
            company.update(call=call, outlook=outlook, forecasts=ahead, year=year, closes=closes[ticker])

    def _add_documents(self) -> None:
        analysed, kind = dict(holders(self.results.documents)), self.results.kind.name
        holdings = {row["company"]: row for row in self.results.rows(trend_tables.COMPANY_PATENTS)}
        filings = self.results[trend_tables.COMPANY_TRENDS]
        filings = filings[filings.company.isin([row["company"] for row in self.all]) & (filings.recent_families > 0)]
        trends = top_of_each(filings.sort_values("recent_families", ascending=False, kind="stable"), "company", 8)
        for company in self.all:
            name = company["company"]
            applicants = (name, *self._known[name].applicants) if name in self._known else (name,)
            company.update(
                patents=holdings.get(name), trends=trends[name], lens=lens_search_link(applicants=applicants)
            )
            held, company["analysed"] = company["patents"], analysed.get(name, 0)
            company["unpatented"] = not held["families"] if held else kind not in set(self.results.loads.kind)

    @property
    def priced(self) -> bool:
        """Whether share prices bear on any of them."""
        return any(row["forecasts"] or row["closes"] for row in self.all) or self.results.settings.prices.gates

    @property
    def before_gate(self) -> list[Row]:
        return [row for row in self.all if row["selected"] or row["outlook"] == "down"]

    @cached_property
    def with_fans(self) -> list[Row]:
        return [row for row in self.all if row["year"] and row["year"]["return_p10"] is not None]

    def skill(self) -> Row | None:
        weights = self.results.rows(prices.OUTLOOK_WEIGHTS)
        return next((row for row in weights if row["horizon_days"] == _YEAR_AHEAD), None)

    def track_record(self) -> dict[str, dict[str, Row]]:
        """By model, then metric. A full replay, where one was run, says more than the outlook step's own test."""
        scores = self.results[SCORES]
        scores = scores[(scores.subject == f"{_YEAR_AHEAD} days") & scores.value.notna()]
        task = "price backtest" if (scores.task == "price backtest").any() else "price outlook"
        models = grouped(records(scores[scores.task == task]), "model")
        return {model: {row["metric"]: row for row in rows} for model, rows in models.items()}
