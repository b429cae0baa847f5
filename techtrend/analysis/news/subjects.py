"""What a company is in the news for: its technology, trouble such as a scandal or an outage, or something else."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from techtrend.analysis.news.technology import OTHER, SECURITY, TECHNOLOGY, closeness_shares
from techtrend.core.interfaces import Encoder

# These take the place of `SECURITY`: a vulnerability is a technical theme, but trouble for the company that has it.
_ADVANCES = (
    "unveils a new product",
    "releases a new model with better performance",
    "how the technology works, a technical deep dive",
    "encryption and authentication protocols",
)
_TROUBLE = (
    "hacked and customers' data is stolen in a breach",
    "spyware, ransomware and cyber attack",
    "security flaw exposes users' passwords",
    "service is down in an outage",
    "a faulty update or defect breaks devices",
    "recalls an unsafe product",
    "fatal crash, fire or explosion is investigated",
    "sued, lawsuit, court ruling and settlement",
    "regulators investigate and fine",
    "government bans or sanctions",
    "fraud, scam, crime and arrests",
    "accused of lying, spying or cheating",
    "scandal, harassment, controversy and apology",
    "angry users protest and boycott, backlash",
    "censorship, accounts suspended and blocked",
    "chief executive is fired, layoffs and bankruptcy",
)
# The encoder hears the subject of "flaw found in processors" more than the event. These words name the event.
_TROUBLE_WORDS = re.compile(
    r"\b(?:hacked|hackers|breach\w*|cyber ?attack\w*|ransomware|spyware|malware|backdoor\w*|compromised?|stolen?|"
    r"vulnerab\w+|flaws?|exploit(?:s|ed)?|outages?|(?:is|was|goes|went|are) down|incidents?|recall(?:s|ed)|faulty|"
    r"defects?|crash\w*|accidents?|fatal\w*|death|sue[sd]|suing|lawsuits?|court|judge|antitrust|fined|probes?|"
    r"investigat\w+|bans?|banned|sanctions?|fraud\w*|scam\w*|scandals?|arrest\w*|accus\w+|alleg\w+|admits?|"
    r"apolog\w+|whistleblow\w+|boycott\w*|backlash|censor\w*|layoffs?|fired|bankrupt\w*)\b",
    re.IGNORECASE,
)


def headline_subjects(titles: Sequence[str], companies: Sequence[str], encoder: Encoder) -> pd.DataFrame:
    """Per headline and the company that it names, the chances that it is about `technology` and about `trouble`."""
    # A name would be judged too, and one such as "SolarWinds" sounds like energy technology whatever has happened.
    texts = [
        re.sub(rf"\b{re.escape(company)}\b", "the company", title, flags=re.IGNORECASE)
        for title, company in zip(titles, companies, strict=True)
    ]
    technologies = (*(text for text in TECHNOLOGY if text != SECURITY), *_ADVANCES)
    technology, trouble, _ = closeness_shares(encoder(texts), (technologies, _TROUBLE, OTHER), encoder)
    named = np.array([bool(_TROUBLE_WORDS.search(text)) for text in texts], dtype=bool)
    return pd.DataFrame({"technology": np.where(named, 0, technology), "trouble": np.where(named, 1, trouble)})
