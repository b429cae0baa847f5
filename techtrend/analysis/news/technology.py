"""How much a group of headlines concerns a technology, judged by which descriptions it is closest to in meaning."""

from collections.abc import Sequence

import numpy as np

from techtrend.analysis.news.tokens import Floats
from techtrend.core.interfaces import Encoder, Vectors

SECURITY = "encryption, authentication, malware and security vulnerabilities"
TECHNOLOGY = (
    "artificial intelligence, machine learning and neural network models",
    "natural language processing, speech recognition and computer vision",
    "semiconductor chips, processors, memory and their fabrication",
    "software, programming languages, compilers and open source tools",
    "databases, servers and cloud computing",
    "operating systems, web browsers and apps",
    SECURITY,
    "wireless networks, antennas and communication protocols",
    "smartphones, laptops, wearables and other consumer devices",
    "displays, cameras, sensors, lasers and optics",
    "virtual and augmented reality headsets",
    "robots, drones and self-driving vehicles",
    "batteries, electric vehicles and charging",
    "solar, nuclear, hydrogen and other energy technology",
    "new materials, nanotechnology, 3D printing and manufacturing processes",
    "quantum computing and experimental physics",
    "biotechnology, gene editing, new drugs, implants and medical devices",
    "rockets, satellites and spacecraft",
    "blockchain, cryptocurrency protocols and digital payments",
    "engineers demonstrate a prototype of a new technology",
)
OTHER = (
    "politics, elections, presidents and parliaments",
    "war, military attack, terrorism and protests",
    "lawsuit, court ruling, trial and judge",
    "fraud, crime, police and arrests",
    "government ban, regulation, antitrust fine and sanctions",
    "chief executive is fired or resigns, board of directors",
    "layoffs, jobs, workers, unions and strikes",
    "company acquisition, merger, funding and bankruptcy",
    "stock market, banks, inflation, tariffs and the economy",
    "prices, subscription fees, deals and discounts",
    "scandal, harassment, controversy and apology",
    "social media users, moderation, censorship and boycott",
    "personal data leaked, hackers breach a company",
    "service outage, website is down",
    "pandemic, virus outbreak, lockdown and hospitals",
    "earthquake, fire, storm, crash and other accidents",
    "a famous person has died, obituary",
    "sports, football match and championship",
    "films, television, music, books and celebrities",
    "video game trailer, characters and gameplay",
    "schools, housing, food, travel and everyday life",
    "airlines, passengers and flight safety investigations",
    "trade war, export ban and espionage between countries",
    "prizes, awards, anniversaries and history",
    "climate, weather, wildlife and the night sky",
)
_SHARPNESS = 20


def technology_scores(meaning: Vectors, encoder: Encoder) -> Floats:
    """0..1 per unit-length row."""
    return closeness_shares(meaning, (TECHNOLOGY, OTHER), encoder)[0]


def closeness_shares(meaning: Vectors, groups: Sequence[Sequence[str]], encoder: Encoder) -> Floats:
    """Groups of descriptions by rows of `meaning`: a softmax of cosine similarity, summed over each group."""
    closeness = np.array([np.exp(_SHARPNESS * meaning @ encoder(group).T).sum(axis=1) for group in groups])
    return closeness / closeness.sum(axis=0)
