"""Companies ranked by their bursts, with who is selected and why."""

from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np
import pandas as pd

from techtrend.analysis.news.bursts import LEAST_INTEREST, Bursts
from techtrend.analysis.news.corpus import Corpus, day_numbers, to_dates
from techtrend.analysis.news.subjects import headline_subjects
from techtrend.analysis.news.terms import Occurrences
from techtrend.analysis.news.timeline import Timeline
from techtrend.analysis.news.tokens import Ints, Mask
from techtrend.core.companies import Company
from techtrend.core.interfaces import Encoder
from techtrend.core.settings.news import NewsSettings

_PRIOR_STORIES = 50
_WEEKLY_SWING = 1 / 3
# Only so many times the number wanted are judged, so that no slight burst is selected for its subject alone.
_JUDGED = 3
_HEADLINES_JUDGED = 20
_TROUBLE_COST = 0.5
_CHARTED_COMPANIES, _CHARTED_WEEKS = 30, 156


def rank_companies(
    corpus: Corpus,
    bursts: Bursts,
    mentions: Occurrences,
    companies: Sequence[Company],
    since: date | None,
    settings: NewsSettings,
    encoder: Encoder | None = None,
) -> pd.DataFrame:
    """The companies that burst, the heaviest first, with `selected` and `reason` as the news alone has them.

    Given an `encoder`, selection goes by the part of that weight which is about technology, less half of the part
    about trouble, so a heavy scandal or outage comes last. The order of the rows stays.
    """
    own = bursts.table.dropna(subset="company").reset_index()
    own["score"] = _company_weights(mentions, own) * own.interest
    main = own.sort_values("score", ascending=False, kind="stable").drop_duplicates("company").set_index("company")
    first_story = bursts.evidence.drop_duplicates("burst_id").set_index("burst_id").story
    recent = own[(own.interest >= LEAST_INTEREST) | (since is not None)]
    ranked = main[["burst_id"]].assign(
        burst_weight=own.groupby("company").score.sum(),
        state=own.sort_values("end_date").groupby("company").state.last(),
        stories=recent.groupby("company").stories.sum().reindex(main.index, fill_value=0),
        headline=corpus.stories.title.iloc[first_story[main.burst_id]].to_numpy(),
    )
    ranked = ranked.sort_values("burst_weight", ascending=False, kind="stable")
    candidates = ranked.index[ranked.stories > 0]
    heaviest = candidates[: settings.companies]
    if encoder and settings.prefer_technology and len(candidates) > settings.companies > 0:
        judged = candidates[: _JUDGED * settings.companies]
        subjects = _subjects(corpus, bursts, recent[recent.company.isin(judged)], encoder)
        net = (subjects.technology - _TROUBLE_COST * subjects.trouble)[judged]
        candidates = (ranked.burst_weight[judged] * net).sort_values(ascending=False, kind="stable").index
    ranked["selected"] = ranked.index.isin(candidates[: settings.companies])

    def reason(company: str, selected: bool, stories: int) -> str:
        burst = main.loc[company]
        uses = mentions.position[burst.first_row : burst.stop_row]
        spelled = corpus.tokens.spellings[np.bincount(corpus.tokens.spelling[uses]).argmax()].rstrip("-")
        alias = "" if spelled.casefold() in company.casefold() else _alias(spelled, companies[burst.term_id])
        facts = (
            f"{burst.stories} stories{alias} from {burst.start_date:%Y-%m-%d} to {burst.end_date:%Y-%m-%d}, "
            f"{burst.stories / burst.expected_stories:.1f} times its usual share"
        )
        if selected:
            return f"Burst in the news: {facts}."
        if not stories:
            return f"Its burst is too long ago: {facts}."
        if company in heaviest:
            return f"In the news, but less than others for its technology: {facts}."
        return f"Outside the {settings.companies} most bursting (news.companies): {facts}."

    ranked["reason"] = list(map(reason, ranked.index, ranked.selected, ranked.stories, strict=True))
    return ranked.reset_index()


def _subjects(corpus: Corpus, bursts: Bursts, own: pd.DataFrame, encoder: Encoder) -> pd.DataFrame:
    """Per company, the mean `headline_subjects` of its bursts' typical headlines, each burst by its score."""
    own = own.set_index("burst_id")
    typical = bursts.evidence[bursts.evidence.burst_id.isin(own.index)].groupby("burst_id").head(_HEADLINES_JUDGED)
    titles, named = corpus.stories.title.iloc[typical.story].tolist(), own.company[typical.burst_id].tolist()
    by_burst = headline_subjects(titles, named, encoder).groupby(typical.burst_id.to_numpy()).mean()
    weights = own.score + 1e-12
    return by_burst.mul(weights / weights.groupby(own.company).transform("sum"), axis=0).groupby(own.company).sum()


def _alias(first_word: str, company: Company) -> str:
    aliases = [alias for alias in company.aliases if alias.casefold().startswith(first_word.casefold())]
    return f' (most often as "{min(aliases, key=len)}")' if aliases else ""


def _company_weights(mentions: Occurrences, own: pd.DataFrame) -> pd.Series:
    """Per company burst: the log-likelihood ratio of its stories against that company's share in quiet times.

    The detector's baseline includes the burst itself, which understates a long rise. And attention swings by a fraction
    even in quiet weeks, which for a company that is always in the news is far more than chance alone allows. So the
    ratio is divided by a negative binomial's excess variance, and size alone does not win.
    """
    stories = np.bincount(mentions.term)[own.term_id] + _PRIOR_STORIES
    in_bursts = own.groupby("term_id")[["stories", "expected_stories"]].transform("sum")
    expected = own.expected_stories * (stories - in_bursts.stories) / (stories - in_bursts.expected_stories)
    weeks = ((own.end_date - own.start_date).dt.days + 1) / 7
    variance = 1 + expected / weeks * _WEEKLY_SWING**2
    return (own.stories * np.log(own.stories / expected) - own.stories + expected) / variance


def _weekly(corpus: Corpus, mentions: Occurrences, bursts: Bursts) -> tuple[Timeline, Ints, Mask]:
    """The weeks, and by company and week the stories and whether it bursts."""
    weeks = Timeline.of(corpus.day, corpus.timeline.feed, corpus.terms.counted, 7)
    counts = np.zeros((mentions.term.max(initial=0) + 1, len(weeks.first_day)), dtype=np.int64)
    np.add.at(counts, (mentions.term, weeks.period[mentions.story]), 1)
    bursting = np.zeros(counts.shape, dtype=bool)
    for burst in bursts.table.dropna(subset="company").itertuples():
        first, last = weeks.period[mentions.story[[burst.first_row, burst.stop_row - 1]]]
        bursting[burst.term_id, first : last + 1] = True
    return weeks, counts, bursting


def add_followed(ranked: pd.DataFrame, companies: Sequence[Company], followed: Mapping[str, str]) -> pd.DataFrame:
    """`followed` companies are selected whatever the news says, for the reason given."""
    names = [*ranked.company, *(name for name in followed if name not in set(ranked.company))]
    signals = ranked.set_index("company").reindex(pd.Index(names, name="company", dtype="str"))
    on_merit = signals.selected.eq(True)
    signals["reason"] = [
        reason if name not in followed else f"{followed[name]} {reason}" if merited else followed[name]
        for name, reason, merited in zip(names, signals.reason, on_merit, strict=True)
    ]
    tickers = {company.name: company.ticker for company in companies}
    return (
        signals.assign(
            ticker=pd.array([tickers.get(name) for name in names], dtype="str"),
            rank=np.arange(1, len(names) + 1),
            burst_weight=signals.burst_weight.astype(float).fillna(0),
            selected=on_merit | signals.index.isin(list(followed)),
        )
        .astype({"burst_id": "Int64", "stories": "Int64"})
        .reset_index()
    )


def weekly_attention(
    corpus: Corpus, bursts: Bursts, mentions: Occurrences, names: list[str], signals: pd.DataFrame, since: date | None
) -> pd.DataFrame:
    """For the selected and the leading companies, over the span asked for or else the last three years."""
    weeks, counts, bursting = _weekly(corpus, mentions, bursts)
    first_day = day_numbers(pd.Series([since]))[0] - 6 if since else corpus.day[-1] - 7 * _CHARTED_WEEKS
    mentioned = {names[number]: number for number in np.unique(mentions.term)}
    charted = signals.company[(signals.selected | (signals["rank"] <= _CHARTED_COMPANIES))]
    charted = charted[charted.isin(mentioned)]
    shown = np.flatnonzero(weeks.first_day >= first_day)
    cells = np.ix_([mentioned[name] for name in charted], shown)
    return pd.DataFrame(
        {
            "company": charted.repeat(len(shown)).array,
            "week_date": np.tile(to_dates(weeks.first_day[shown]), len(charted)),
            "stories": counts[cells].ravel(),
            "share": (counts / weeks.by_feed.sum(axis=0))[cells].ravel(),
            "bursting": bursting[cells].ravel(),
        }
    )
