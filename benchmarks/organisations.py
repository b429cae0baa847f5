"""How well applicants are resolved into organisations, and people told from them.

    python -m benchmarks.organisations

The rules were developed on other exports than these: the Dutch Lens files, one Google search, two Lens searches, and
the nuclear and drone histories. They were revised twice after the errors on `EXAMINED` had been read, and never for
`HELD_OUT`. The baseline joins names that are equal but for case, punctuation and legal form.
"""

import hashlib
import os
import random
import re
import tempfile
import time
from collections import Counter
from itertools import combinations
from pathlib import Path

import pandas as pd

import techtrend
from techtrend.analysis.organisations.applicants import ApplicantRollup
from techtrend.analysis.organisations.kinds import Kind
from techtrend.core.companies import shipped_companies
from techtrend.core.documents import PATENTS
from techtrend.core.legal_forms import LEGAL_FORMS
from techtrend.tasks.runtime.context import reading

EXAMINED = {
    "lens-taiwan": ["patents/lens/TW-*", "patents/lens/US-digket-2-*"],
    "google-ai": ["patents/google/gp-search-*-102718.csv", "patents/google/gp-search-*-102842.csv"],
    "lens-engines": ["patents/shapes/lens-antontruly.csv", "patents/shapes/lens_autonomous_search.csv"],
    "autonomous-driving": ["histories/patents/autonomous-driving.parquet"],
    "energy-recovery": ["histories/patents/energy-recovery.parquet"],
    "google-2025": ["patents/shapes/google-gp-search-2025*"],
    "lens-and-espacenet": ["patents/shapes/lens-genai.csv", "patents/shapes/biochar*", "patents/shapes/Espacenet*"],
    "pizza": ["histories/patents/pizza*"],
}
HELD_OUT = {
    "other-vendors": [f"patents/shapes/{name}" for name in ("orbit.csv", "patentscope.csv", "patsnap*", "lens-8*")],
    "metal-air": ["patents/shapes/metal-air*"],
}
LEADERS, MANY_NAMES = 20, 100_000


def load(patterns):
    data = Path(os.environ["TECHTREND_TEST_DATA"])
    with tempfile.TemporaryDirectory() as home:
        techtrend.ingest("patents", *(path for pattern in patterns for path in sorted(data.glob(pattern))), home=home)
        return reading(home=home).documents(PATENTS)


def words(name):
    return re.findall(r"\w+", name.casefold().replace(".", ""))


def plain(name):
    return " ".join(word for word in words(name) if word not in LEGAL_FORMS)


def digest(name):
    return hashlib.sha256(name.encode()).hexdigest()[:8]


def pair_counts(labels, organisation):
    """Over all pairs of labelled spellings. Joining two of one group is no error, and is not asked for."""
    counts = Counter()
    for one, other in combinations(labels.itertuples(), 2):
        joined = organisation(one.name) == organisation(other.name)
        counts.update(joined=joined, right=joined and one.group == other.group)
        same = one.organisation == other.organisation
        counts.update(same=same, found=same and joined)
    return counts


def people_counts(documents, is_person):
    """The truth is the inventors column. A person whom it spells otherwise counts, wrongly, as an organisation."""
    checked = documents[documents["inventor_applicants"].notna()]
    names = {name for own in checked["filers"] for name in own}
    inventors = {name for own in checked["inventor_applicants"] for name in own} & names
    return Counter(
        people=len(inventors),
        people_right=sum(map(is_person, inventors)),
        others=len(names - inventors),
        others_right=sum(not is_person(name) for name in names - inventors),
    )


def score(documents, labels):
    rollup = ApplicantRollup(shipped_companies())
    filers, hidden = rollup.resolve(documents), rollup.resolve(documents.drop(columns="inventor_applicants"))
    organisation = filers.resolution.organisation
    labels = labels.assign(name=labels["spelling"].map({digest(name): name for name in organisation})).dropna()

    def is_person(name):
        return hidden.resolution.kinds.get(hidden.resolution.organisation.get(name)) is Kind.PERSON

    def has_no_legal_form(name):
        return LEGAL_FORMS.isdisjoint(words(name))

    leaders = dict(Counter(name for own in filers.organisations for name in own).most_common(LEADERS))
    leading = labels.assign(shown=labels["name"].map(organisation)).loc[lambda rows: rows["shown"].isin(leaders)]
    inventors = {organisation.get(name) for own in documents["inventor_applicants"].dropna() for name in own}
    ours = pair_counts(labels, organisation.get) + people_counts(documents, is_person)
    ours["twice"] = (leading.groupby("organisation")["shown"].nunique() > 1).sum()
    print("  leaders:", ", ".join(f"{name}{' (an inventor)' * (name in inventors)}" for name in leaders))
    return ours, pair_counts(labels, plain) + people_counts(documents, has_no_legal_form)


def describe(counts):
    shares = {"precision": ("right", "joined"), "recall": ("found", "same")}
    shares |= {"people": ("people_right", "people"), "not people": ("others_right", "others")}
    return ", ".join(
        f"{name} {counts[a] / counts[b]:.3f} of {counts[b]}" for name, (a, b) in shares.items() if counts[b]
    )


def seconds_for_many(names):
    """Synthetic names: the first word of one real name before the rest of another."""
    chance, made = random.Random(0), set(names)
    while len(made) < MANY_NAMES:
        made.add(" ".join([chance.choice(names).split()[0], *chance.choice(names).split()[1:]]))
    documents = pd.DataFrame({"filers": [[name] for name in sorted(made)]})
    started = time.process_time()
    ApplicantRollup(shipped_companies()).resolve(documents)
    return time.process_time() - started


def main():
    labels = pd.read_csv(Path(__file__).with_name("organisation_labels.csv"), comment="#", dtype=str)
    names = set()
    for title, sets in {"examined": EXAMINED, "held out": HELD_OUT}.items():
        total, baseline = Counter(), Counter()
        for name, patterns in sets.items():
            print(name)
            documents = load(patterns)
            ours, naive = score(documents, labels[labels["set"] == name])
            print(f"  {describe(ours)}; {ours['twice']} twice among the leaders")
            total, baseline = total + ours, baseline + naive
            names |= {name for own in documents["filers"] for name in own}
        print(f"{title}: {describe(total)}\nits baseline: {describe(baseline)}")
    print(f"{MANY_NAMES:,} distinct names: {seconds_for_many(sorted(names)):.1f} CPU seconds")


if __name__ == "__main__":
    main()
