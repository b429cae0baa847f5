"""All the services of the main chain on one loopback port, and the environment that points techtrend at them."""

import json
from datetime import timedelta
from random import Random

import pandas as pd

from techtrend.core.run import utc_now
from techtrend.sources.sample.news import headlines
from techtrend.sources.sample.patents import lens_export
from techtrend.sources.sample.world import draw_world
from tests.services.news import Feed, HackerNews, WordPress
from tests.services.papers import Arxiv, OpenAlex
from tests.services.patents import Epo, Lens, Patent
from tests.services.server import Server
from tests.services.yahoo import Share, Yahoo


class Services(Server):
    """Empty until they are filled. Use it in a `with` block."""

    def __init__(self):
        self.rss, self.atom, self.hacker_news, self.wordpress = Feed(), Feed(atom=True), HackerNews(), WordPress()
        self.yahoo, self.lens, self.epo = Yahoo(), Lens(), Epo()
        self.openalex, self.arxiv = OpenAlex(), Arxiv()
        super().__init__(**vars(self))
        self.world, self.reference, self.watchlist = None, [], []

    @property
    def environment(self):
        sources = {
            "FEEDS": json.dumps([self.rss.url, self.atom.url]),
            "WORDPRESS": json.dumps([self.wordpress.url]),
            "REFERENCE_TICKERS": json.dumps(self.reference),
            "HACKER_NEWS_URL": self.hacker_news.url,
            "YAHOO_URL": self.yahoo.url,
            "LENS_URL": self.lens.url,
            "EPO_URL": self.epo.url,
            "OPENALEX_URL": self.openalex.url,
            "ARXIV_URL": self.arxiv.url,
        }
        known = {"TECHTREND_WATCHLIST": json.dumps(self.watchlist)} if self.watchlist else {}
        settings = {f"TECHTREND_SOURCES__{name}": value for name, value in sources.items()}
        return settings | known | {"LENS_TOKEN": self.lens.token}

    def fill(self, seed=0):
        """With the synthetic sample, up to yesterday. `world` then says what is planted in it."""
        random, today = Random(seed), utc_now().date()
        self.world = draw_world(random)
        stories = headlines(self.world, random, today)
        for number, story in enumerate(zip(stories["published_at"].dt.to_pydatetime(), stories["title"], strict=True)):
            {0: self.rss, 1: self.atom, 2: self.wordpress}.get(number % 40, self.hacker_news).stories.append(story)
        export = lens_export(self.world, random, today).query("Jurisdiction == 'XA'")
        columns = ["Publication Date", "Applicants", "Title", "Abstract", "CPC Classifications"]
        self.lens.patents = self.epo.patents = [
            Patent(number, pd.Timestamp(day).date(), applicant, title, abstract, tuple(classes.split(";;")))
            for number, (day, applicant, title, abstract, classes) in enumerate(export[columns].values)
        ]
        self.reference = [firm.ticker for firm in self.world.firms if firm.ticker]
        self.yahoo.shares = {ticker: Share.synthetic(ticker, today - timedelta(days=1)) for ticker in self.reference}
        self.watchlist = [
            {"name": firm.name, "aliases": [firm.short_name], "ticker": firm.ticker, "always": False}
            for firm in self.world.firms
        ]
        return self
