"""A seeded, synthetic sample in the real file formats. Nothing outside this package knows what is planted in it."""

from datetime import date
from random import Random

import tomlkit

from techtrend.core.home import Home
from techtrend.sources.sample.news import headlines
from techtrend.sources.sample.papers import paper_table
from techtrend.sources.sample.patents import lens_export
from techtrend.sources.sample.prices import yahoo_history
from techtrend.sources.sample.world import World, draw_world


def write_sample(home: Home, seed: int, today: date) -> World:
    """Fill the home's inbox and write its settings. The world is returned for tests to check results against."""
    random = Random(seed)
    world = draw_world(random)
    files = {
        ("news", "synthetic-headlines"): headlines(world, random, today),
        ("patents", "synthetic-lens-export"): lens_export(world, random, today),
    }
    for firm in world.firms:
        if firm.ticker:
            files["prices", firm.ticker] = yahoo_history(random, today)
    files["papers", "synthetic-papers"] = paper_table(world, random, today)
    for (kind, name), rows in files.items():
        home.inbox(kind).mkdir(parents=True, exist_ok=True)
        rows.to_csv(home.inbox(kind) / f"{name}.csv", index=False)
    # The firms are only made known, as the shipped list does for real ones: the news must still select them.
    known = [
        {"name": firm.name, "aliases": [firm.short_name], "always": False}
        | ({"ticker": firm.ticker} if firm.ticker else {})
        for firm in world.firms
    ]
    settings = {"synthetic": True, "offline": True, "seed": seed, "watchlist": known}
    home.settings_file.write_text("# A synthetic sample: every company is fictional.\n" + tomlkit.dumps(settings))
    return world
