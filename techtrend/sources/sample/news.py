"""Synthetic headlines, as a plain table."""

from datetime import date, datetime, time, timedelta
from random import Random

import pandas as pd

from techtrend.sources.sample.world import World, fill, vocabulary

_DAYS = 2 * 365
_EVERYDAY_STORIES = 14


def headlines(world: World, random: Random, today: date) -> pd.DataFrame:
    words = vocabulary()["news"]
    everyday_slots = {slot: words[slot] for slot in ("subject", "place", "group", "angle")}
    stories: list[tuple[datetime, str]] = []

    def publish(days_ago: int, templates: list[str], **slots: list[str]) -> None:
        moment = datetime.combine(today - timedelta(days=days_ago), time()) + timedelta(minutes=random.randrange(1440))
        title = fill(random.choice(templates), random, **everyday_slots, **slots)
        stories.append((moment, title + random.choice(words["tails"]).format(number=random.randint(3, 97))))

    for days_ago in range(1, _DAYS):
        for _ in range(random.randint(_EVERYDAY_STORIES - 4, _EVERYDAY_STORIES + 4)):
            publish(days_ago, words["everyday"])
        if random.random() < 0.8:
            publish(days_ago, words["firm"], firm=[random.choice(world.firms).short_name])
        if random.random() < 0.6:
            publish(days_ago, words["technology"], device=random.choice(world.technologies).devices)
        if random.random() < 0.9 * (1 - days_ago / _DAYS) ** 4:
            publish(days_ago, words["technology"], device=world.rising.devices)

    for firm in (firm for firm in world.firms if firm.bursting):
        ended = random.choice((1, 1, 8, 20))
        for _ in range(random.randint(45, 90)):
            publish(ended + random.randrange(28), words["firm"], firm=[firm.short_name])
    for _ in range(90):
        publish(random.randint(1, 45), words["technology"], device=words["unpatented"])

    table = pd.DataFrame(sorted(stories), columns=["published_at", "title"])
    return table.assign(url=[f"https://example.org/synthetic-story/{n}" for n in table.index], source="Synthetic Wire")
