"""The slides on what changed and who is behind it. Where there are no findings, they show the leading trends."""

from collections.abc import Mapping, Sequence

from pptx.slide import Slide

from techtrend.report import notes
from techtrend.report.holders import holders
from techtrend.report.office import charts
from techtrend.report.office.brief import Brief
from techtrend.report.office.deck import Deck, Text, headed, two_columns, write
from techtrend.report.office.theme import BODY, PLAIN, QUIET, TONES
from techtrend.report.results import Row
from techtrend.report.wording import capital, document_address, listed, number, percent, spelled, unshouted

_BARS, _CLOSE_UPS, _LEADERS, _HOLDER_ROWS = 6, 3, 7, 5


class TechnologySlides:
    def __init__(self, deck: Deck, brief: Brief) -> None:
        self.deck, self.brief, self.results, self.kind = deck, brief, brief.results, brief.results.kind
        self.periods = brief.trends.periods
        self.findings = [] if self.results.ranked_by_size else brief.findings.first
        thin = brief.trends.window and brief.trends.window["documents_needed"]
        # Where the documents are too few to judge, their shares would only mislead.
        self.counts_only = self.results.ranked_by_size or bool(thin)

    def add(self) -> None:
        featured = [trend for trends in self.brief.trends.featured.values() for trend in trends]
        if self.findings:
            self._gains_and_losses()
            self._close_ups(self._leading_findings())
            if not self._who(self.findings + featured) and featured and not self.counts_only:
                self._largest()
        elif featured:
            self._largest()
            if self.results.ranked_by_size or not self.counts_only:
                self._close_ups(featured[:_CLOSE_UPS])
            self._who(featured)

    def _by_period(self, rows: Sequence[Row], measure: str) -> dict[str, list[float]]:
        names = {"before": self.periods.before, "recent": self.periods.recent} if self.periods else {"recent": "Lately"}
        return {str(name): [row[f"{measure}_{key}"] or 0 for row in rows] for key, name in names.items()}

    def _counts(self, row: Row) -> str:
        recent = self.kind.counted(row["documents_recent"] or 0)
        counts = f"{number(row['documents_before'] or 0)} → {recent}" if self.periods else f"{recent} lately"
        return counts + ", possible" * (row.get("confidence") == "possible")

    def _shares_side_by_side(self, slide: Slide, groups: Mapping[str, Sequence[Row]]) -> None:
        """One chart under each heading, all on one scale."""
        everything = [row for rows in groups.values() for row in rows]
        longest = max(max(shares) for shares in self._by_period(everything, "share").values())
        slots = max(map(len, groups.values())) if len(groups) > 1 else 0
        for box, (heading, rows) in zip(BODY.columns(*[1] * len(groups)), groups.items(), strict=True):
            colour = TONES[rows[0]["tone"]] if len({row["tone"] for row in rows}) == 1 else PLAIN
            room = headed(slide, box, f"{heading}: share of the {self.kind.name}", colour)
            labels = [(row["name"], self._counts(row)) for row in rows]
            charts.bars(slide, room, labels, self._by_period(rows, "share"), colour, longest=longest, slots=slots)

    def _gains_and_losses(self) -> None:
        findings, groups, clear = self.brief.findings, {}, []
        sides = (
            ("Gaining", findings.first_gains, findings.gains),
            ("Losing ground", findings.first_losses, findings.losses),
        )
        for heading, first, every in sides:
            clear.append(sum(row["confidence"] == "clear" for row in every))
            if every:
                shown = every[: min(max(len(first), clear[-1]), _BARS)]
                groups[heading + f", the first {spelled(_BARS)}" * (clear[-1] > _BARS)] = shown
        note, spoken = notes.on_findings(self.findings, self.kind), [row["sentence"] for row in findings.all]
        self._shares_side_by_side(self.deck.slide(_tally(*clear), note, spoken), groups)

    def _largest(self) -> None:
        """The trends that the page lists where it has no findings."""
        groups = dict(list(self.brief.trends.featured.items())[:2])
        rows, every = next(iter(groups.values())), self.brief.trends.by_size
        if self.counts_only:
            rows, every = (sorted(trends, key=lambda row: -row["families"]) for trends in (rows, every))
        # The page passes over mixed trends, of which one may be larger.
        what = "well-defined " * bool(every[0]["mixed"]) + ("theme" if self.results.ranked_by_size else "technology")
        note = ""
        if self.findings:
            # A finding stands in for a trend of its name, so that one name has one count in the deck.
            rows = [(row["namesake"] or row) | {"tone": "plain"} for row in rows]
            rows.sort(key=lambda row: -(row["share_recent"] or 0))
            groups, note = dict.fromkeys(groups, rows), notes.on_findings([], self.kind)
        owner = self.brief.headline.owner
        title = f"{owner}'s largest {what}" if owner else f"The largest {what}"
        title = "How the trends were ranked" if "Rising" in groups else f"{title} is {rows[0]['plain_name']}"
        slide = self.deck.slide(title, note)
        if self.counts_only:
            many = capital(self.kind.many)
            room, sizes = headed(slide, BODY, f"{many} in all", PLAIN), {many: [row["families"] for row in rows]}
            charts.bars(slide, room, [(row["name"], "") for row in rows], sizes, PLAIN, charts.COUNT)
        else:
            self._shares_side_by_side(slide, groups)

    def _leading_findings(self) -> list[Row]:
        """The first gains and the first loss. A possible one never takes the place of a clear one."""
        findings = self.brief.findings
        wanted = findings.gains[: _CLOSE_UPS - 1] + findings.losses[:1]
        wanted += findings.gains[_CLOSE_UPS - 1 :] + findings.losses[1:]
        chosen = sorted(wanted, key=lambda row: row["confidence"] != "clear")[:_CLOSE_UPS]
        return sorted(chosen, key=lambda row: row["direction"] != "gained")

    def _close_ups(self, subjects: Sequence[Row]) -> None:
        incomplete = any(not year["complete"] for subject in subjects for year in subject["series"])
        note = f"Share of the {self.kind.name} by year, each on its own scale. {notes.INCOMPLETE * incomplete}"
        if self.periods and not self.results.ranked_by_size:
            note += f" The figures compare {self.periods.before.in_sentence} with {self.periods.recent.in_sentence}."
        title = f"The leading {'finding' if self.findings else 'trend'}{'s' * (len(subjects) > 1)}, year by year"
        spoken = [subject["description"] for subject in subjects if subject.get("description")]
        slide = self.deck.slide(title, note, spoken)
        for box, subject in zip(BODY.columns(*[1] * len(subjects)), subjects, strict=True):
            colour = TONES[subject["tone"]]
            figures, rest = headed(slide, box, subject["name"], colour).split(48)
            picture, words = rest.split(146)
            if self.results.ranked_by_size:
                write(slide, figures, [Text(self.kind.counted(subject["families"]), 24, bold=True, colour=colour)])
            else:
                shares = " → ".join(percent(own[0]) for own in self._by_period([subject], "share").values())
                texts = [Text(shares, 24, bold=True, colour=colour), Text(self._counts(subject), 12, colour=QUIET)]
                write(slide, figures, texts)
            if subject["series"]:
                charts.years(slide, picture, subject["series"], colour)
            write(slide, words.split(6)[1], self._in_words(subject))

    def _in_words(self, subject: Row) -> list[Text]:
        who = "" if self.brief.headline.owner else capital(subject["who"])
        texts = [Text(capital(", ".join(subject["other_phrases"][:3])), 13, most_lines=2)]
        texts.append(Text(who, 12, colour=QUIET, above=3, most_lines=2))
        for document in subject["typical"][:1]:
            url = document_address(document["url"], document["patent_id"], self.results.real_patents)
            label = f"A typical {'patent' if self.results.is_patents else self.kind.one}"
            texts.append(Text(label, 11, bold=True, colour=QUIET, above=8, url=url))
            texts.append(Text(unshouted(document["title"] or ""), 12, above=1, most_lines=3))
        return texts

    def _who(self, subjects: Sequence[Row]) -> bool:
        """False, and no slide, where one organisation holds nearly all the documents or none is named."""
        documents, organisations = self.results.documents, self.brief.organisations
        before, recent = (holders(documents[documents.period == period]) for period in ("before", "recent"))
        if self.brief.headline.owner or len(recent) < 2:
            return False
        (first, most), (_, second) = recent[:2]
        total = number(int((documents.period == "recent").sum()))
        title = f"{first} leads, with {number(most)} of the {total} recent {self.kind.many}"
        spread = organisations.spread(organisations.scope) if organisations.scope else ""
        slide = self.deck.slide(title if most > second else "No one organisation leads", spread)
        # A finding comes before a trend of its name.
        named = {subject["name"].casefold(): subject for subject in reversed(subjects)}
        shown = (one for one in subjects if one is named[one["name"].casefold()] and one["period"] == "recent")
        held = [(one["name"], _leaders(one["holders"])) for one in shown if one["holders"]][:_HOLDER_ROWS]
        left, right = BODY.columns(1, 1)

        earlier, leaders = dict(before), recent[:_LEADERS]
        rows = [{"documents_before": earlier.get(name), "documents_recent": count} for name, count in leaders]
        counts = self._by_period(rows, "documents")
        if not before:
            # The earlier documents name nobody, which is not to say that these had none.
            counts = dict(list(counts.items())[-1:])
        room = headed(slide, left, f"{capital(self.kind.many)} of the leading organisations")
        charts.bars(slide, room, [(name, "") for name, _ in leaders], counts, PLAIN, charts.COUNT)

        top, bottom = right.split(-76) if held else right.split(0)
        if held:
            two_columns(slide, top, ("Technology", "Led lately by"), held)
        write(
            slide, bottom.split(8)[1], [Text(line, 12, above=5, most_lines=2) for line in self._newcomers_and_offices()]
        )
        return True

    def _newcomers_and_offices(self) -> list[str]:
        organisations = self.brief.organisations
        scope, lines = organisations.scope, []
        if scope and scope.newcomers:
            lines.append(f"Newcomers: {listed([row['organisation'] for row in scope.newcomers], 3)}")
        if scope and organisations.international and scope.period == "recent":
            first = (row for row in scope.first_filed[:3] if row["share_recent"])
            offices = ", ".join(f"{row['country_name']} {percent(row['share_recent'])}" for row in first)
            lines.append(f"First {'filed' if scope.by_priority else 'published'}: {offices}")
        return lines


def _tally(gains: int, losses: int) -> str:
    """Of the clear findings."""
    if not (gains or losses):
        return "What may be changing, though chance could explain it"
    first = gains or losses
    subject = f"{capital(spelled(first))} {'technology' if first == 1 else 'technologies'}"
    others = f", and {spelled(losses)} lost it" if gains and losses else ""
    return f"{subject} clearly {'gained' if gains else 'lost'} ground{others}"


def _leaders(held: Sequence[tuple[str, int]]) -> str:
    """One document makes no leader."""
    leaders = ", ".join(f"{name} ({count:,})" for name, count in held[:2] if count > 1)
    return leaders or "Nobody has more than one"
