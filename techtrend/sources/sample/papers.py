"""Synthetic papers, as a plain table. They have titles alone, which take a tenth of the time to read."""

from datetime import date
from random import Random

import pandas as pd

from techtrend.sources.sample.world import World, fill, vocabulary

_YEARS, _PAPERS_A_YEAR = 7, 90
_FROM_FIRMS = 0.2


def paper_table(world: World, random: Random, today: date) -> pd.DataFrame:
    """The rising technology rises here first, and one subject rises that no patent has."""
    words = vocabulary()["papers"]
    rows: list[dict[str, object]] = []
    for age in range(_YEARS, 0, -1):
        planted = {world.rising.name: 0.3 if age <= 5 else 0.02, world.fading.name: 0.2 if age > 4 else 0.02}
        rest = (1 - sum(planted.values())) / (len(world.technologies) - len(planted))
        shares = [planted.get(technology.name, rest) for technology in world.technologies]
        for technology in random.choices(world.technologies, shares, k=_PAPERS_A_YEAR):
            slots = {"device": technology.devices, "part": technology.parts, "quantity": technology.quantities}
            if age <= 3 and random.random() < 0.12:
                slots = words["unpatented"]
            bodies = [firm.name for firm in world.firms] if random.random() < _FROM_FIRMS else words["universities"]
            rows.append(
                {
                    "paper_id": f"synthetic-{len(rows) + 1}",
                    "title": fill(random.choice(words["titles"]), random, **slots),
                    "published": today.year - age,
                    "affiliations": random.choice(bodies),
                }
            )
    return pd.DataFrame(rows)
