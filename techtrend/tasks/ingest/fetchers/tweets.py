"""Tweets: from X, only when asked for, and within a monthly sum."""

from collections.abc import Iterator

from techtrend.core.notice import Notice
from techtrend.sources.http import Http
from techtrend.sources.services import x
from techtrend.tasks.ingest.jobs import Fetch, Job, Probe
from techtrend.tasks.prices.tickers import followed_tickers


def jobs(fetch: Fetch) -> Iterator[Job]:
    context, settings, now = fetch.context, fetch.context.settings.sentiment, fetch.until
    token = context.home.secret("X_BEARER_TOKEN")
    marks = {ticker: fetch.mark(f"x {ticker}") for ticker in followed_tickers(context) if x.is_cashtag(ticker)}
    monthly_posts = int(round(settings.x_monthly_dollars / settings.x_dollars_per_post, 6))
    allowance = x.Allowance(monthly_posts, now, fetch.mark(f"x posts read in {now:%Y-%m}"))
    if not (settings.x_monthly_dollars and token):
        reason = "X charges for every post. To fetch, set sentiment.x_monthly_dollars and put X_BEARER_TOKEN in .env."
    elif not context.run.live:
        reason = "X searches only the last seven days, so a replay fetches nothing."
    elif not marks:
        reason = "There is no US ticker to search X for. Name some in next_day.tickers."
    elif allowance.left_today < x.FEWEST_POSTS:
        reason = f"This month's ${settings.x_monthly_dollars:g} for X is spent up to today. More is released each day."
    else:
        http = _client(fetch, token)
        # Longest unfetched first, so that a small allowance goes round.
        for done, ticker in enumerate(sorted(marks, key=lambda ticker: marks[ticker].value or "")):
            yield Job(
                x.NAME, ticker, x.search(http, settings.x_url, ticker, marks[ticker], now, allowance, len(marks) - done)
            )
        return
    fetch.notices.append(Notice("info", None, reason))


def probes(fetch: Fetch) -> Iterator[Probe]:
    home, settings = fetch.context.home, fetch.context.settings.sentiment
    if not settings.x_monthly_dollars:
        return
    if token := home.secret("X_BEARER_TOKEN"):
        yield Probe(x.NAME, lambda: x.count_posts(_client(fetch, token), settings.x_url))
    else:
        yield Probe(x.NAME, missing_key=f"Set X_BEARER_TOKEN in {home.secrets_file}.")


def _client(fetch: Fetch, token: str) -> Http:
    return fetch.http(x.NAME, secrets=[token], headers={"Authorization": f"Bearer {token}"}, judge=x.judge)
