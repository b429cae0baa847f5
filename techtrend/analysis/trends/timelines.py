"""One finding in patents, papers and headlines, year by year, and which of them changed first."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from techtrend.analysis.phrases.candidates import phrase_key
from techtrend.analysis.phrases.matching import holds
from techtrend.analysis.phrases.vocabulary import FUNCTION_WORDS

YEARS = 12
_FEWEST_IN_YEAR, _FEWEST_MATCHES = 30, 8
_PHRASES_OF_A_TREND = 3
_ABSTRACTS_CHANGE = 0.3
_BEYOND_CHANCE = 2.5
"""Standard errors. More than the usual two, since the year of the change is chosen from the same counts."""


class Lead(NamedTuple):
    leader: str | None
    lead_years: int | None
    sentence: str


def search_terms(finding: Any) -> list[str]:
    """A phrase's spellings and initials. A trend has no one phrase, so its first few stand for it."""
    if finding.kind != "phrase":
        return [finding.name, *[phrase for phrase in finding.key_phrases if " " in phrase][:_PHRASES_OF_A_TREND]]

    def letters(phrase: str) -> set[str]:
        words = phrase_key(phrase).lower().replace("-", " ").split()
        return {"".join(words), "".join(word[0] for word in words) if len(words) > 2 else phrase}

    return [finding.name, *(phrase for phrase in finding.key_phrases if letters(phrase) & letters(finding.name))]


def is_named_in(texts: pd.Series, terms: Sequence[str]) -> bool:
    """Also where one text has a term's words apart, since patents seldom word a thing as papers do."""
    for term in terms:
        left = texts
        for word in set(term.lower().replace("-", " ").split()) - FUNCTION_WORDS:
            left = left[holds(left, [word])]
        if len(left):
            return True
    return bool(holds(texts, terms).any())


def comparable_texts(documents: pd.DataFrame, last_whole_year: int) -> pd.DataFrame:
    """The `year`, `text` and `weight` of documents, such that one year's share can be compared with another's."""
    years = documents["publication_date"].dt.year
    with_abstract = documents["abstract"].notna().groupby(years).agg(["mean", "size"])
    with_abstract = with_abstract[with_abstract["size"] >= _FEWEST_IN_YEAR]["mean"].tail(YEARS)
    titles_only = with_abstract.max() - with_abstract.min() > _ABSTRACTS_CHANGE
    texts = documents[["weight"]].assign(year=years, text=documents["title" if titles_only else "text"])
    # The running year lacks the papers that are dated by their year alone.
    return texts[years <= last_whole_year] if documents["dated_by_year"].any() else texts


def yearly_shares(texts: pd.DataFrame, matching: pd.Index) -> pd.DataFrame:
    """`texts` have a year and a weight. Gives year, matches, total and share."""
    every, own = (rows.groupby("year")["weight"].agg(["size", "sum"]) for rows in (texts, texts.loc[matching]))
    own = own.reindex(every.index, fill_value=0)
    return pd.DataFrame(
        {"matches": own["size"], "total": every["size"], "share": own["sum"] / every["sum"]}
    ).reset_index()


def shown_years(timeline: pd.DataFrame) -> pd.DataFrame:
    """Without the years in which a source has only just begun, whose few texts would make chance peaks."""
    usual = timeline.groupby("source")["total"].transform("median")
    enough = timeline[timeline["total"] >= np.maximum(_FEWEST_IN_YEAR, usual / 10)]
    return enough[enough["year"] > enough["year"].max() - YEARS]


def turning_year(years: pd.DataFrame, *, gained: bool) -> int | None:
    """The year from which the share stayed above half of its peak until that peak or, for a loss, below it for good.

    None unless the shares on the two sides of that year differ by more than chance.
    """
    share, peak = years["share"].to_numpy(), int(np.argmax(years["share"]))
    high = share >= share[peak] / 2
    if years["matches"].sum() < _FEWEST_MATCHES or (high[: peak + 1].all() if gained else high[-1]):
        return None
    turn = np.flatnonzero(~high[:peak])[-1] + 1 if gained else np.flatnonzero(high)[-1] + 1
    # What came after a peak says nothing of the rise, nor what came before it of the fall.
    larger, smaller = (years[turn : peak + 1], years[:turn]) if gained else (years[peak:turn], years[turn:])
    matches, totals = ([side[name].sum() for side in (larger, smaller)] for name in ("matches", "total"))
    chance = totals[0] / sum(totals)
    excess = (matches[0] - 0.5 - sum(matches) * chance) / np.sqrt(sum(matches) * chance * (1 - chance))
    return int(years["year"].iloc[turn]) if excess >= _BEYOND_CHANCE else None


def which_leads(timeline: pd.DataFrame, *, gained: bool) -> Lead:
    """`timeline` is one finding's rows of `finding_timelines`."""
    sources = {str(source): years.sort_values("year") for source, years in timeline.groupby("source", sort=False)}
    turns = {source: year for source, years in sources.items() if (year := turning_year(years, gained=gained))}
    order, moved = sorted(turns, key=turns.__getitem__), "rose" if gained else "fell"
    first, second, *_ = (*order, None, None)
    # A source whose data start later may have changed earlier, unseen.
    gap = turns[second] - turns[first] if first and second and sources[second]["year"].min() <= turns[first] else None
    sentences = [f"{first.capitalize()} led by {gap} year{'s' * (gap > 1)}."] if first and gap else []
    sentences += [f"It {moved} in {', and in '.join(f'{source} in {turns[source]}' for source in order)}."] * bool(
        order
    )
    rare = [source for source, years in sources.items() if years["matches"].sum() < _FEWEST_MATCHES]
    if level := [source for source in sources if source not in (*turns, *rare)]:
        sentences.append(f"No one year shows a clear {'rise' if gained else 'fall'} in {' or '.join(level)}.")
    if rare:
        sentences.append(f"Too few {' or '.join(rare)} name it to tell.")
    return Lead(first if gap else None, gap, " ".join(sentences))
