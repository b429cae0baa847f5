"""A dossier's sentences, which the page, the Markdown and the terminal share."""

from urllib.parse import quote

from techtrend.core.documents import DOCUMENT_KINDS, PATENTS
from techtrend.core.dossier import Stage, Topic
from techtrend.report.periods import Periods
from techtrend.report.results import Results, Row, records
from techtrend.report.wording import capital, counted, document_address, listed, month, percent, unshouted

_STALE_DAYS = 548
_MOSTLY = 0.5
_LONGEST_TITLE = 180
# Without brackets, which would end a link in Markdown.
_KEPT_IN_ADDRESS = "/:?#@!$&*+,;=%"


def as_read(documents: list[Row], results: Results) -> list[Row]:
    """Each with a title that is neither shouted nor endless, and its `address` if it has a safe one."""
    shown = []
    for row in documents:
        title = " ".join((row["title"] or row["source_id"]).split())
        title = title if len(title) <= _LONGEST_TITLE else f"{title[:_LONGEST_TITLE].rsplit(' ', 1)[0]} …"
        address = document_address(row["url"], row["source_id"], results.real_patents)
        title = capital(unshouted(title))
        shown.append(row | {"title": title, "address": address and quote(address, _KEPT_IN_ADDRESS)})
    return shown


class Words:
    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self.name = capital(topic.subject)
        self.verdicts = records(topic.verdicts)
        self.main = self.verdicts[0] if self.verdicts else None
        self.window = next(iter(records(topic.window)), None)
        self.periods = Periods.of(self.window)
        self.matches = topic.documents[topic.documents["kind"] == topic.kind.name]

    @property
    def headline(self) -> str:
        topic = self._topic
        if topic.stage is Stage.TOO_LITTLE:
            return f"{self.name}: too little evidence{'' if topic.too_little_evidence else ' to give a stage'}"
        return f"{self.name}: {topic.stage} in these {topic.kind.name}"

    @property
    def counts(self) -> str:
        topic = self._topic
        papers = [counted(topic.papers, "paper")] * bool(topic.papers)
        families = counted(topic.families, "patent family", "patent families")
        return listed([*papers, counted(topic.headlines, "headline"), families])

    @property
    def stand_in(self) -> str:
        topic = self._topic
        if topic.subject == topic.text:
            return ""
        return (
            f"Hardly anything that is loaded says “{topic.text}”, so this follows “{topic.subject}”, the nearest term"
            " in use. Check that it is what you mean."
        )

    @property
    def verdict(self) -> str:
        if self._topic.too_little_evidence:
            return "Too little evidence. Try other words, or load news, patents or papers on it."
        if not (self.main and self.periods):
            return "Only headlines are loaded, and a stage needs patents or papers."
        if self.matches.empty:
            return f"It is in the news, but none of the loaded {self._topic.kind.name} is on it, so it has no stage."
        before, recent = self.periods.before.in_sentence, self.periods.recent.in_sentence
        change = f"{self.main['change_sentence'].removesuffix('.')}, between {before} and {recent}."
        return f"{change} {self.main['stage_sentence']} {self.main['certainty_sentence']}"

    @property
    def beside_verdict(self) -> list[str]:
        """What the other kind of document and the news say."""
        if self._topic.too_little_evidence or not self.main:
            return []
        others = [
            f"In {row['kind']}: {row['change_sentence']} {row['stage_sentence']}"
            for row in self.verdicts[1:]
            if row["documents_before"] + row["documents_recent"]
        ]
        return list(filter(None, [*others, self._topic.lead, self.main["news_sentence"]]))

    @property
    def suggestion(self) -> str:
        terms = [f"“{term}”" for term in self._topic.related]
        return f"Nearby terms, each worth a look-up of its own: {listed(terms, 5)}." if terms else ""

    @property
    def method(self) -> str:
        """What was counted, and how."""
        if not self.window:
            return "A headline counts if it uses the words, or shares the rarest of them and is close in meaning."
        kind, by_words = self._topic.kind, int((self.matches["matched_by"] == "words").sum())
        names = listed([f"“{name}”" for name in self._topic.other_names], 5)
        searched = f"Of {kind.counted(self.window['documents'])} searched, "
        if self.matches.empty:
            return f"{searched}none uses these words or is close enough in meaning."
        return (
            f"{searched}{len(self.matches):,} count: {by_words:,} by their words{f' (also {names})' * bool(names)}"
            f" and {len(self.matches) - by_words:,} by meaning alone."
        )

    @property
    def caveats(self) -> list[str]:
        topic, window, main = self._topic, self.window, self.main
        if not (window and main) or self.matches.empty:
            return []
        kind, found = topic.kind, []
        found.append(f"This describes the {kind.counted(window['documents'])} that were loaded, not the whole world.")
        if (topic.as_of - window["period_end"].date()).days > _STALE_DAYS:
            found.append(f"The verdict is as of {month(window['period_end'])}, when its source of {kind.name} ends.")
        if (by_meaning := (self.matches["matched_by"] == "meaning").mean()) > _MOSTLY:
            found.append(f"{percent(by_meaning)} of the matches do not use its words. Check the weakest.")
        if window["sources"] > 1:
            found.append(f"The {kind.name} come from {window['sources']} unlike sources. Their mix is held fixed.")
        if window["by_title"] > _MOSTLY * window["documents"]:
            found.append(f"Most {kind.many} were searched by their title alone.")
        if main["filers_recent"] is None and window["filers"] == 0:
            found.append(f"The {kind.name} name no organisations, so the stage rests on their numbers alone.")
        if kind is PATENTS:
            found.append("Patents appear some 18 months after they are filed.")
        if len(self.verdicts) < len(DOCUMENT_KINDS) or main["news_sentence"] is None:
            loaded = {row["kind"] for row in self.verdicts} | ({"headlines"} if main["news_sentence"] else set())
            missing = [name for name in (*DOCUMENT_KINDS, "headlines") if name not in loaded]
            found.append(f"No {' or '.join(missing)} are loaded.")
        return found
