"""Synthetic patents on a few plainly different technologies."""

from datetime import date, timedelta
from random import Random

import pandas as pd

END = date(2023, 12, 31)
PARTS = {
    "lidar sensor": "laser emitter, photon detector, scanning mirror, point cloud, return pulse, beam steering",
    "plasma display": "sustain electrode, phosphor layer, barrier rib, discharge cell, xenon gas, address pulse",
    "wind turbine": "rotor blade, nacelle, yaw drive, pitch bearing, offshore tower, gearbox",
    "surgical robot": "endoscope holder, suture needle, surgeon console, trocar, wrist joint, sterile drape",
    "flash memory": "word line, charge trap, wear leveling, page buffer, erase block, read voltage",
    "insulin pump": "glucose monitor, infusion cannula, bolus dose, drug reservoir, basal rate, skin patch",
}
_CHAIN = "A {0} has a first {1} and a second {2}. In some embodiments the {3} is coupled to a plurality of {1}s."


def filings(technology, dates, applicant="Acme Corp", batch=""):
    """One family a date. Texts repeat, so that few are embedded; each family has an id of its own."""
    random, rows = Random(f"{technology}{applicant}{batch}"), []
    for number, day in enumerate(dates):
        parts = PARTS[technology].split(", ")
        first = random.randrange(len(parts))
        chosen = [parts[(first + step * random.choice([1, 2])) % len(parts)] for step in (0, 1, 2)]
        serial = f"{random.randrange(10**9):09}{number}"
        rows.append(
            {
                "patent_id": f"XA{serial}A1",
                "family_id": f"F{serial}",
                "title": f"{chosen[0].capitalize()} for a {technology}",
                "abstract": _CHAIN.format(technology, *chosen),
                "publication_date": day,
                "applicants": [applicant],
                "cpc": [f"H0{list(PARTS).index(technology)}B1/00"],
            }
        )
    return pd.DataFrame(rows)


def spread(per_year, end=END):
    """Evenly spaced dates, `per_year` of them in each of the years up to `end`, the oldest year first."""
    return [
        end - timedelta(days=round(365.25 * (back + place / count)))
        for back, count in enumerate(reversed(per_year))
        for place in range(count)
    ]


def portfolio(applicant="Acme Corp", end=END):
    """Lidar rises, plasma displays fade, wind turbines are big and flat, and surgical robots small and flat."""
    plan = {
        "lidar sensor": [1, 2, 4, 8, 16, 30],
        "plasma display": [31, 30, 28, 24, 16, 2],
        "wind turbine": [40] * 6,
        "surgical robot": [10] * 6,
    }
    return pd.concat(filings(name, spread(counts, end), applicant) for name, counts in plan.items())


def trend(result, word):
    """The one trend whose name or key phrases hold the word."""
    trends = result.trends
    texts = [" ".join([name, *phrases]).lower() for name, phrases in zip(trends.name, trends.key_phrases, strict=True)]
    [row] = trends[[word in text for text in texts]].itertuples()
    return row
