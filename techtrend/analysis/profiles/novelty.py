"""What is new in a portfolio."""

import pandas as pd

_FEWEST_TITLES = 3
# A subject is new if all but this part of its documents are recent. One stray old patent does not make it old.
_EARLIER = 0.1
COLUMNS = ["name", "documents_recent", "documents_earlier", "first_date", "title", "url", "source_id"]


def new_subjects(members: pd.DataFrame, subtopics: pd.DataFrame, trends: pd.DataFrame) -> pd.DataFrame:
    """The sub-topics, and the trends that have none, that began in the recent period; the largest first.

    Takes the frames of a `Ranking`. Each row has the title of its most typical recent document.
    """
    names = pd.concat([subtopics.set_index("subtopic_id"), trends.set_index("trend_id")])
    names = names["name"][~names["mixed"].astype(bool)]
    start = members["publication_date"][members["period"] == "recent"].min()
    rows = []
    for subject, own in members.groupby(members["subtopic_id"].fillna(members["trend_id"])):
        recent, earlier = own[own["period"] == "recent"], int((own["publication_date"] < start).sum())
        distinct = recent["title"].str.lower().nunique()
        if subject in names and distinct >= _FEWEST_TITLES and earlier <= _EARLIER * len(recent):
            typical = recent.loc[recent["closeness"].idxmax(), ["title", "url", "source_id"]]
            rows.append((names[subject], len(recent), earlier, own["publication_date"].min(), *typical))
    return pd.DataFrame(rows, columns=COLUMNS).sort_values("documents_recent", ascending=False, kind="stable")
