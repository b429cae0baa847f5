"""Synthetic patents, laid out as a Lens CSV export."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from random import Random

import pandas as pd

from techtrend.sources.sample.world import Firm, Technology, World, fill, vocabulary

_FAMILIES = 1800
_DAYS = 7 * 365
_PRIORITY_TO_PUBLICATION = timedelta(days=548)
# Codes that ISO 3166 leaves to private use, so that no number belongs to a real patent.
_OFFICES = ("XA", "XB", "XC")


def lens_export(world: World, random: Random, today: date) -> pd.DataFrame:
    appetite = {
        technology.name: [random.random() ** 2 + (0.4 if firm.bursting else 0) for firm in world.firms]
        for technology in world.technologies
    }
    rows: list[dict[str, str]] = []
    for serial in range(_FAMILIES):
        # The square root tilts filings toward recent years, so counts rise even where shares do not.
        progress = random.uniform(0.2, 1) ** 0.5 * 1.81 - 0.81
        published = today - timedelta(days=round((1 - progress) * _DAYS) + 3)
        [technology] = random.choices(world.technologies, _shares(world, progress))
        [firm] = random.choices(world.firms, appetite[technology.name])
        rows += _family(serial, technology, firm, published, today, random)
    export = pd.DataFrame(rows).sort_values("Publication Date", ascending=False, kind="stable")
    export.insert(0, "#", range(1, len(export) + 1))
    return export


def _shares(world: World, progress: float) -> list[float]:
    """What one gains the other loses, so every other share stays flat."""
    moved = 0.26 * progress**3
    planted = {world.rising.name: 0.02 + moved, world.fading.name: 0.275 - moved, world.big.name: 0.3}
    rest = (1 - sum(planted.values())) / (len(world.technologies) - len(planted))
    return [planted.get(technology.name, rest) for technology in world.technologies]


def _family(
    serial: int, technology: Technology, firm: Firm, published: date, today: date, random: Random
) -> Iterator[dict[str, str]]:
    title, abstract = _text(technology, random)
    priority = published - _PRIORITY_TO_PUBLICATION
    classes = ";;".join(random.sample(technology.cpc, k=random.randint(1, len(technology.cpc))))
    for member, office in enumerate(_OFFICES[: random.choice((1, 1, 2, 3))]):
        if published > today:
            return
        number, kind = f"{7_000_000 + serial * 10 + member}", "B2" if member == 2 else "A1"
        yield {
            "Jurisdiction": office,
            "Kind": kind,
            "Display Key": f"{office} {number} {kind}",
            "Lens ID": f"000-000-00{member}-{serial // 1000:03}-{serial % 1000:03}",
            "Publication Date": published.isoformat(),
            "Publication Year": str(published.year),
            "Priority Numbers": f"XA {priority.year}{serial:06} A",
            "Earliest Priority Date": priority.isoformat(),
            "Title": title.upper() if member == 1 else title,
            "Abstract": "" if member and random.random() < 0.3 else abstract,
            "Applicants": f"{firm.name.upper()} {random.choice(('INC', 'INC', 'CO LTD', 'CORP'))}",
            "Owners": "",
            "URL": f"https://example.org/synthetic-patent/{office}{number}{kind}",
            "Document Type": "Granted Patent" if kind == "B2" else "Patent Application",
            "CPC Classifications": classes,
        }
        published += timedelta(days=random.randint(60, 500))


def _text(technology: Technology, random: Random) -> tuple[str, str]:
    """One invention speaks of a few of its field's parts, among words that any patent might use."""
    words = vocabulary()["patents"]
    slots = {
        "device": [random.choice(technology.devices)],
        "part": random.sample(technology.parts, k=4),
        "quantity": random.sample(technology.quantities, k=3),
        "action": technology.actions,
        "generic": words["generic_parts"],
        "relation": words["relations"],
    }
    body = random.sample(words["bodies"], k=random.randint(2, 4))
    closing = random.sample(words["closings"], k=random.randint(0, 1))
    templates = [random.choice(words["titles"]), random.choice(words["openings"]), *body, *closing]
    title, *sentences = (
        re.sub(r"\b([Aa]) (?=[aeio]|un[^i]|up)", r"\1n ", fill(template, random, **slots)) for template in templates
    )
    return title, " ".join(sentences)
