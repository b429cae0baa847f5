"""What the reader should weigh: the age of the evidence, failures, and the warnings that bear on what is shown."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from techtrend.core.documents import Outcome
from techtrend.core.home import KINDS
from techtrend.core.notice import Notice, NoticeCode
from techtrend.core.tables import trends as trend_tables
from techtrend.core.tables.runs import NOTICES
from techtrend.report.companies import Companies
from techtrend.report.notes import OUTDATED
from techtrend.report.privacy import source_name, without_places
from techtrend.report.results import Results, Row, records
from techtrend.report.trends import Trends
from techtrend.report.wording import age, counted, days_between, short_day, with_plain_dates

_LEVELS = ("error", "warning", "info")
_MANY_UNREAD, _MOST = 0.05, 0.5
# The input that a step's notices are about. Where the page shows nothing of it, they are left out too.
_INPUT_OF_STEP = {
    "bursts": "news",
    "outlook": "prices",
    "demand": "posts",
    "sentiment": "tweets",
    "next day": "tweets",
}


@dataclass(frozen=True)
class Evidence:
    kind: str
    state: str
    amiss: bool
    """Stale, or with a source that is failing."""


@dataclass(frozen=True)
class Gap:
    level: str
    text: str


class Caveats:
    def __init__(self, results: Results, trends: Trends, companies: Companies, used: Collection[str]) -> None:
        """`used` are the kinds of input of which the page shows something."""
        self.results, self.trends, self.companies, self.used = results, trends, companies, used
        notices = {(row["subject"], row["message"]): row for row in results.rows(NOTICES) if self._bears(row)}
        self.notices = sorted(notices.values(), key=lambda row: (_LEVELS.index(row["level"]), row["step"] != "trends"))
        for row in self.notices:
            subject = None if row["subject"] in KINDS else row["subject"]
            row["text"] = without_places(Notice(row["level"], subject, row["message"]).sentence)

    def _bears(self, notice: Row) -> bool:
        """Any failure does. Mere notes are for whoever runs the tool, except those on how the trends were measured."""
        if notice["level"] == "error":
            return True
        if notice["subject"] in self.companies.unnamed or (notice["level"] == "info" and notice["step"] != "trends"):
            return False
        about = _INPUT_OF_STEP.get(notice["step"])
        return not (self.trends.all and about) or about in self.used

    def too_little(self) -> str:
        """Why nothing could be judged."""
        return next((row["text"] for row in self.notices if row["code"] == NoticeCode.TOO_LITTLE_EVIDENCE), "")

    def evidence(self) -> list[Evidence]:
        newest = dict(self.results.loads.groupby("kind").last_date.max().dropna())
        if self.trends.window and self.trends.window["data_end"]:
            newest[self.results.kind.name] = self.trends.window["data_end"]
        kinds = (kind for kind in (self.results.kind.name, "news", "prices") if kind in self.used and kind in newest)
        return [self._evidence(kind, newest[kind]) for kind in kinds]

    def _evidence(self, kind: str, newest: datetime) -> Evidence:
        days = days_between(newest, self.results.run.as_of)
        stale = days > self.results.settings.brief.stale_days.get(kind, days)
        sources = self.results.sources[self.results.sources.kind == kind]
        marks = ["stale"] * stale
        for state, words in (("stale", "failing"), ("catching up", "still catching up")):
            if count := int((sources.state == state).sum()):
                marks.append(f"{counted(count, 'source')} {words}")
        state = ": ".join(filter(None, [f"to {short_day(newest)}, {age(days)}", ", ".join(marks)]))
        return Evidence(kind, state, bool(marks))

    def gaps(self) -> list[Gap]:
        """Failures first, then warnings, then what is missing. Too little evidence is the headline's to say."""
        shown = (row for row in self.notices if row["level"] != "info" or row["code"] == NoticeCode.ONLY_PAPERS)
        gaps = [Gap("error", OUTDATED)] * self.results.outdated
        gaps += [
            Gap(row["level"], row["text"] if "`" in row["text"] else with_plain_dates(row["text"]))
            for row in shown
            if row["code"] != NoticeCode.TOO_LITTLE_EVIDENCE
        ]
        return gaps + [Gap("warning", sentence) for sentence in self._missing()]

    def _missing(self) -> list[str]:
        results, kind, sentences = self.results, self.results.kind, []
        if not self.trends.all:
            return []
        outcomes = Counter({row["outcome"]: row["families"] for row in results.rows(trend_tables.FAMILY_ACCOUNTING)})
        by_title, unread = outcomes[Outcome.BY_TITLE], outcomes[Outcome.NO_TEXT]
        read = outcomes[Outcome.IN_TRENDS] + by_title
        if self.trends.window and self.trends.window["titles_only"]:
            sentences.append("Only titles were read, since abstracts start or stop within these years.")
        elif by_title > _MOST * read:
            which = f"None of the {kind.name} has" if by_title == read else f"Most of the {kind.name} lack"
            sentences.append(f"{which} an English abstract, and titles alone miss much of what they are about.")
        if unread > _MANY_UNREAD * (read + unread):
            sentences.append(f"This leaves out {results.counted(unread)} with no usable English text.")
        if lacking := self.companies.without_documents:
            followed = counted(self.companies.followed_count, "followed company", "followed companies")
            sentences.append(f"No {kind.name} are loaded for {lacking} of the {followed}.")
        # Whoever asks for a field or a company means to leave the others out.
        if (others := outcomes[Outcome.OTHER_COMPANY]) and not (results.field or results.run.scope.companies):
            sentences.append(f"This leaves out {results.counted(others)} of companies not followed.")
        return sentences

    def services(self) -> list[Row]:
        """How each service answered, of those that failed or that the page draws on."""
        return [
            {**row, "source": source_name(row["source"]), "problem": without_places(row["problem"] or "")}
            for row in records(self.results.sources)
            if row["kind"] in self.used and row["source"] not in self.companies.unnamed
        ]
