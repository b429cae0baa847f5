"""The organisations of some documents, with the evidence for each merge."""

from collections import defaultdict
from collections.abc import Iterable

import pandas as pd

from techtrend.analysis.organisations.applicants import Filers
from techtrend.analysis.organisations.countries import home_country
from techtrend.core.companies import Company
from techtrend.core.tables.organisations import ORGANISATION_MERGES, ORGANISATIONS


def list_organisations(filers: Filers, documents: pd.DataFrame, known: Iterable[Company]) -> pd.DataFrame:
    """The rows of `organisations`, the largest first. `documents` are those of `filers`, and say which are `used`."""
    organisation, kinds = filers.resolution.organisation, filers.resolution.kinds
    spellings, priorities = defaultdict(list), defaultdict(list)
    for spelling, name in organisation.items():
        spellings[name].append(spelling)
    claimed = documents.reindex(columns=["used", "priority_country"]).itertuples(index=False)
    for names, (used, country) in zip(filers.spellings, claimed, strict=True):
        for name in dict.fromkeys(map(organisation.__getitem__, names)) if used else ():
            priorities[name].append(country)
    listed = {company.name: company.country for company in known}
    rows = [
        (
            name,
            kinds[name].value,
            listed.get(name) or home_country(spellings[name], filter(pd.notna, own)),
            spellings[name],
            len(own),
        )
        for name, own in priorities.items()
    ]
    return pd.DataFrame(sorted(rows, key=lambda row: (-row[-1], row[0])), columns=ORGANISATIONS.column_names)


def list_merges(filers: Filers, organisations: pd.DataFrame) -> pd.DataFrame:
    organisation, wanted = filers.resolution.organisation, set(organisations["name"])
    rows = [(organisation[one], one, other, rule.value) for one, other, rule in filers.resolution.merges]
    return pd.DataFrame(sorted(row for row in rows if row[0] in wanted), columns=ORGANISATION_MERGES.column_names)
