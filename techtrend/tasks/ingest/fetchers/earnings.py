"""Earnings: those of the followed shares, from the SEC."""

from collections.abc import Iterator

from techtrend.core.notice import Notice
from techtrend.sources.services import sec
from techtrend.tasks.ingest.jobs import Fetch, Job, Probe
from techtrend.tasks.prices.tickers import followed_tickers


def jobs(fetch: Fetch) -> Iterator[Job]:
    settings, today = fetch.context.settings.next_day, fetch.until.date()
    # A suffix marks a listing abroad.
    marks = {ticker: fetch.mark(f"sec {ticker}") for ticker in followed_tickers(fetch.context) if "." not in ticker}
    if not (settings.sec_contact and marks):
        message = (
            "To fetch earnings, set next_day.sec_contact to your name and e-mail, and next_day.tickers to US shares."
        )
        fetch.notices.append(Notice("info", None, message))
        return
    edgar = _edgar(fetch)
    for ticker in sorted(marks, key=lambda ticker: marks[ticker].value or ""):
        yield Job(sec.NAME, ticker, edgar.earnings(ticker, marks[ticker], today), optional=not settings.tickers)


def probes(fetch: Fetch) -> Iterator[Probe]:
    if fetch.context.settings.next_day.sec_contact:
        yield Probe(sec.NAME, lambda: _edgar(fetch).first_listed(fetch.now.date()))


def _edgar(fetch: Fetch) -> sec.Edgar:
    settings = fetch.context.settings.next_day
    headers = {"User-Agent": settings.sec_contact}
    http = fetch.http(sec.NAME, headers=headers, judge=sec.judge, gap_seconds=sec.GAP_SECONDS)
    return sec.Edgar(http, settings.sec_url, settings.sec_tickers_url)
