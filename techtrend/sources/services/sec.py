"""Earnings per share from the SEC's EDGAR."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import cached_property

from techtrend.core.batch import Batch
from techtrend.core.errors import SourceError
from techtrend.sources.files.documents import dig
from techtrend.sources.files.kinds.earnings import sec_batch
from techtrend.sources.http import Http, Refused, Reply, Unrecognised
from techtrend.sources.marks import Mark

NAME = "SEC"
GAP_SECONDS = 0.15
"""It allows ten requests a second."""


def judge(reply: Reply) -> None:
    if reply.status == 403:
        raise Refused(
            "The SEC refused. It does so when next_day.sec_contact is not a real name and e-mail address, or when it"
            " is asked too often from one network. Check the setting, and try again in ten minutes."
        )


class Edgar:
    def __init__(self, http: Http, facts_url: str, tickers_url: str) -> None:
        self._http, self._facts_url, self._tickers_url = http, facts_url, tickers_url

    def earnings(self, ticker: str, mark: Mark, today: date) -> Iterator[Batch]:
        """Every quarter each time, since a split restates them all. An unchanged history is not stored again."""
        if (number := self._numbers.get(ticker)) is None:
            raise SourceError(f"The SEC lists no company as {ticker}. Load its earnings from a file.")
        # Not `companyconcept`, which is smaller, but answers for some companies with no data.
        reply = self._http.get(f"{self._facts_url}/api/xbrl/companyfacts/CIK{number:010d}.json", accept=(404,))
        if reply.status == 404:
            raise SourceError(f"{ticker} files no earnings per share under US rules. Load them from a file.")
        yield replace(sec_batch(reply.json(), ticker, NAME), watermarks={mark.name: today.isoformat()})

    def first_listed(self, today: date) -> Iterator[Batch]:
        """The earnings of the first company in the SEC's list, which is among the largest, to see that both work."""
        return self.earnings(next(iter(self._numbers)), Mark(NAME, None), today)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        listed = self._http.get_json(f"{self._tickers_url}/files/company_tickers.json")
        companies = listed.values() if isinstance(listed, dict) else ()
        numbers = {str(dig(company, "ticker")): dig(company, "cik_str") for company in companies}
        if not (numbers := {ticker: number for ticker, number in numbers.items() if isinstance(number, int)}):
            raise Unrecognised("The SEC's list of tickers cannot be read. Check next_day.sec_tickers_url.")
        return numbers
