"""Prices: those of the selected companies, then a reference set for the outlook to learn from."""

from collections.abc import Iterator
from datetime import timedelta

from techtrend.core.companies import find_company, known_companies
from techtrend.sources.services.yahoo import NAME, OVERLAP, Yahoo
from techtrend.tasks.ingest.jobs import Fetch, Job, Probe
from techtrend.tasks.prices.tickers import named_tickers, selected_tickers
from techtrend.tasks.runtime.context import Context

_LONGEST_CLOSURE = timedelta(days=10)


def jobs(fetch: Fetch) -> Iterator[Job]:
    context, sources = fetch.context, fetch.context.settings.sources
    selected = [*selected_tickers(context), *named_tickers(context)]
    named = _named(context)
    marks = {ticker: fetch.mark(f"yahoo {ticker}") for ticker in (*selected, *sources.reference_tickers)}
    stored = context.read("prices", ("ticker", "date", "close", "adj_close"), among={"ticker": list(marks)})
    recent = stored[stored["date"] >= stored.groupby("ticker")["date"].transform("max") - OVERLAP]
    yahoo = Yahoo(fetch.http(NAME), sources.yahoo_url)
    fetch.gathered[NAME] = yahoo.updates()
    first = context.run.as_of - timedelta(days=round(365.25 * sources.price_years))
    # Longest unfetched first, so that a fetch that is cut short does not always leave out the same shares.
    for ticker in sorted(marks, key=lambda ticker: (ticker not in selected, marks[ticker].value or "")):
        own = recent[recent["ticker"] == ticker]
        if not context.run.live and (own["date"] > fetch.until - _LONGEST_CLOSURE).any():
            continue
        # The default scope keeps the reference set fresh.
        if context.field and ticker not in selected and (own["date"] > fetch.until - _LONGEST_CLOSURE / 2).any():
            continue
        batches = yahoo.prices(ticker, own, first, fetch.until, marks[ticker])
        chosen = ticker in named or (ticker in sources.reference_tickers and sources.chose("reference_tickers"))
        yield Job(NAME, ticker, batches, optional=ticker not in named, chosen=chosen)


def probes(fetch: Fetch) -> Iterator[Probe]:
    sources = fetch.context.settings.sources
    ticker = next(iter(sources.reference_tickers), "MSFT")
    yield Probe(NAME, lambda: Yahoo(fetch.http(NAME), sources.yahoo_url).last_weeks(ticker, fetch.now))


def _named(context: Context) -> set[str]:
    """The tickers of the companies that the user named, as against those that the news selected."""
    known = known_companies(context.settings)
    in_field = context.settings.fields[context.field].companies if context.field else ()
    companies = [*(company for company in known if company.always), *(find_company(known, name) for name in in_field)]
    return {company.ticker.upper() for company in companies if company and company.ticker} | {*named_tickers(context)}
