"""The fictional firms, and which technology is to rise, fade or stay big."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any


@dataclass(frozen=True)
class Technology:
    name: str
    role: str
    """The role that it may be drawn for: rising, fading or big. Those not drawn stay small and flat."""
    cpc: list[str]
    devices: list[str]
    parts: list[str]
    quantities: list[str]
    actions: list[str]


@dataclass(frozen=True)
class Firm:
    name: str
    ticker: str | None
    bursting: bool

    @property
    def short_name(self) -> str:
        return self.name.split()[0]


@dataclass(frozen=True)
class World:
    firms: list[Firm]
    technologies: list[Technology]
    rising: Technology
    fading: Technology
    big: Technology


@cache
def vocabulary() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))


def draw_world(random: Random) -> World:
    technologies = [Technology(**entry) for entry in vocabulary()["technologies"]]
    rising, fading, big = (
        random.choice([technology for technology in technologies if technology.role == role])
        for role in ("rising", "fading", "big")
    )
    names = random.sample(vocabulary()["firms"], k=len(vocabulary()["firms"]))
    # The first has no shares, and the first five burst. No exchange has the suffix XX.
    firms = [Firm(name, f"{name[:4].upper()}.XX" if place else None, place < 5) for place, name in enumerate(names)]
    return World(firms, technologies, rising, fading, big)


def fill(template: str, random: Random, **choices: list[str]) -> str:
    """Replace each {slot} by a word drawn from the list of that name. {slot2} draws another from the same list."""
    words = {}
    for slot, options in choices.items():
        for number, word in enumerate(random.sample(options, k=min(3, len(options))), start=1):
            words[f"{slot}{number if number > 1 else ''}"] = word
    text = template.format(**words)
    return text[0].upper() + text[1:]
