"""The news themes, each joined to its bursts and headlines."""

from datetime import timedelta

import pandas as pd

from techtrend.core.tables import news
from techtrend.core.tables import trends as trend_tables
from techtrend.report.holders import holders
from techtrend.report.plot import Axis, date_axis
from techtrend.report.results import Results, Row, grouped, records, top_of_each
from techtrend.report.trends import Trends
from techtrend.report.wording import capital, counted, day

_TECHNOLOGY_THEMES, _OTHER_THEMES = 40, 20
_LEADERS = 10
_LONGEST_TIMELINE = timedelta(days=6 * 365)


class News:
    def __init__(self, results: Results, trends: Trends) -> None:
        self.results = results
        themes = results[news.THEMES].sort_values("rank")
        self.unpatented = results.rows(trend_tables.NEWS_ONLY_THEMES, "rank")
        if results.narrowed and not results.asked_for(news.THEMES):
            themes, self.unpatented = themes[_bearing_on(themes, results, trends)], []
        self.count = len(themes)
        cited = themes.theme_id.isin([row["theme_id"] for row in self.unpatented])
        technical = themes.technology_rank <= _TECHNOLOGY_THEMES
        other = themes.technology_rank.isna()
        shown = themes[cited | technical.fillna(False) | (other & (other.cumsum() <= _OTHER_THEMES))]
        self.themes = records(shown.sort_values(["technology_rank", "rank"]))
        bursts = bursts_with_stories(results, "theme_id", shown.theme_id)
        for theme in self.themes:
            theme.update(name=capital(theme["name"]), anchor=f"theme-{theme['theme_id']}")
            theme.update(bursts=bursts[theme["theme_id"]], sentence=_sentence(theme))
        # Ids last only within a run, so a theme is linked only if its terms agree too.
        by_id = {theme["theme_id"]: theme for theme in self.themes}
        for row in self.unpatented:
            source = by_id.get(row["theme_id"], {"terms": ()})
            terms = {term.casefold() for term in (row["name"], *(row["terms"] or ()))}
            same = not terms.isdisjoint(term.casefold() for term in source["terms"])
            row.update(name=capital(row["name"]), anchor=source["anchor"] if same else None)

    @property
    def technical(self) -> list[Row]:
        return [theme for theme in self.themes if theme["technology_rank"]]

    def ahead_of_documents(self, owner: str | None) -> list[Row]:
        """For the first screen. One organisation's documents, or grants alone, cannot show that a subject has none."""
        window = self.results.window
        return self.unpatented[:4] if window and not (owner or window["grants_only"]) else []

    def timeline(self) -> Axis:
        last = max(theme["end_date"] for theme in self.themes) + timedelta(days=1)
        first = min(theme["start_date"] for theme in self.themes)
        return date_axis(max(first, last - _LONGEST_TIMELINE), last)


def _bearing_on(themes: pd.DataFrame, results: Results, trends: Trends) -> pd.Series:
    """Whether each theme has a trend's phrase among its terms, or is mainly about a leading holder of the documents."""
    leaders = {name for name, _ in holders(results.documents)[:_LEADERS]}
    phrases = {phrase.casefold() for trend in trends.all for phrase in (trend["name"], *(trend["key_phrases"] or ()))}
    bearing = [
        not leaders.isdisjoint((row["companies"] or ())[:1])
        or not phrases.isdisjoint(term.casefold() for term in row["terms"] or ())
        for row in records(themes)
    ]
    return pd.Series(bearing, themes.index, dtype=bool)


def _sentence(theme: Row) -> str:
    stories, start = counted(theme["stories"], "story", "stories"), day(theme["start_date"])
    if theme["state"] == "over":
        return f"{stories} from {start} to {day(theme['end_date'])}. The burst is over."
    return f"{stories} since {start}. The burst is {theme['state']}."


def bursts_with_stories(results: Results, key: str, wanted: pd.Series) -> dict[object, list[Row]]:
    """The main bursts of each wanted theme or company, each with its most typical headlines, none of them twice."""
    bursts = results[news.BURSTS]
    bursts = bursts[bursts[key].isin(wanted)]
    # A company's story is told from its latest burst; a theme's from its heaviest.
    bursts = bursts.sort_values("end_date" if key == "company" else "weight", ascending=False, kind="stable")
    bursts = bursts.groupby(key).head(6)
    stories = results[news.BURST_HEADLINES]
    stories = stories[stories.burst_id.isin(bursts.burst_id)].sort_values(["rank", "burst_id"])
    typical = top_of_each(stories.drop_duplicates([key, "title"]), "burst_id", 5)
    return grouped(({**burst, "headlines": typical[burst["burst_id"]]} for burst in records(bursts)), key)
