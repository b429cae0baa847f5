"""The shares whose data is fetched."""

from collections.abc import Iterable

from techtrend.analysis.prices.signals import companies_to_forecast
from techtrend.core.companies import find_company, known_companies
from techtrend.core.tables.news import COMPANY_SIGNALS
from techtrend.tasks.runtime.context import Context


def selected_tickers(context: Context) -> list[str]:
    """Those of the selected and the watched companies."""
    watched = [company.ticker for company in known_companies(context.settings) if company.always]
    return _distinct([*companies_to_forecast(context.results(COMPANY_SIGNALS))["ticker"].dropna(), *watched])


def named_tickers(context: Context) -> list[str]:
    """Those of `next_day.tickers`, which may name companies too."""
    names, companies = context.settings.next_day.tickers, known_companies(context.settings)
    return _distinct(company.ticker if (company := find_company(companies, name)) else name for name in names)


def followed_tickers(context: Context) -> list[str]:
    """Those whose tweets and earnings are fetched: the ones set, else the selected."""
    return named_tickers(context) if context.settings.next_day.tickers else selected_tickers(context)


def _distinct(tickers: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(ticker.upper() for ticker in tickers if ticker))
