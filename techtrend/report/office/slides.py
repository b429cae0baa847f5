"""The brief as about six slides. A slide that would have nothing to show is left out."""

import base64
import re
from collections.abc import Sequence
from io import BytesIO

from pptx.slide import Slide
from pptx.util import Pt

from techtrend.core.errors import SettingsError
from techtrend.core.forecast_record import forecast_record
from techtrend.report import notes, record
from techtrend.report.office import charts, theme
from techtrend.report.office.brief import Brief
from techtrend.report.office.deck import Deck, Text, headed, table, two_columns, write
from techtrend.report.office.technology_slides import TechnologySlides
from techtrend.report.office.theme import BODY, FORECAST, QUIET, Box
from techtrend.report.results import Results, Row
from techtrend.report.wording import capital, counted, forecast_shares, month, percent

_INPUTS, _CAUTIONS = 3, 6


def render_slides(results: Results) -> bytes:
    brief = Brief.of(results)
    title, headline = brief.summary.title(), brief.headline
    footer = "  ·  ".join([title, *(credit["text"] for credit in brief.credits[:2])])
    deck = Deck(title, results.run.as_of, footer, " ".join(brief.warnings))
    deck.cover(title, headline.text(), [headline.standfirst(), " ".join(brief.summary.provenance())])
    TechnologySlides(deck, brief).add()
    if brief.leading_themes:
        rows = [(row["name"], row["sentence"]) for row in brief.leading_themes]
        two_columns(deck.slide("Technologies in the news"), BODY, ("Technology", "In the news"), rows)
    if brief.trends.first_forecasts:
        _forecast(deck, brief, brief.trends.first_forecasts)
    _sources(deck, brief)
    return deck.saved()


def _forecast(deck: Deck, brief: Brief, forecasts: Sequence[Row]) -> None:
    chances = forecasts[0]["p_new_high"] is not None
    name, best = forecasts[0]["plain_name"], percent(forecasts[0]["p_new_high"])
    title = f"Forecast: {name} is {best} likely to reach a new high" if chances else f"Forecast: {name} gains most"
    slide = deck.slide(title, notes.on_forecast(forecasts))
    left, right = BODY.columns(2, 1)
    columns = [("Trend", 2.3), *[("Chance of a new high", 1.1)] * chances]
    columns += [("Share, last three years", 1.1), ("Forecast for the next three", 1.25), ("Low to high", 1.4)]
    rows = [[Text(heading, 12, bold=True) for heading, _ in columns]]
    for trend in forecasts:
        middle, low, high = forecast_shares(trend)
        chance = [Text(percent(trend["p_new_high"]), 26, bold=True, colour=FORECAST)] * chances
        shares = [Text(percent(trend["share"]), 16), Text(middle or "–", 16)]
        spread = Text(f"{low} to {high}" if low else "–", 13, colour=QUIET)
        rows.append([Text(trend["name"], 16, bold=True, most_lines=3), *chance, *shares, spread])
    table(slide, left, [weight for _, weight in columns], rows, numbers=True)
    room = headed(slide, right, "Its record", FORECAST)
    if chances:
        past = forecast_record(brief.results.kind)
        picture, room = room.split(120)
        rates = {"Reached a new high": [past.hit_rate, past.random_rate]}
        charts.bars(slide, picture.split(-12)[0], [("Its top five", ""), ("Random picks", "")], rates, FORECAST)
    write(slide, room, [Text(brief.summary.forecast_note())])


def _sources(deck: Deck, brief: Brief) -> None:
    results = brief.results
    slide = deck.slide("Sources and limits", "Made with techtrend.", brief.cautions)
    left, right = BODY.columns(1, 1)
    room = headed(slide, left, "What was counted")
    # Every trend's years hold the same totals.
    if years := next((trend["series"] for trend in brief.trends.all if trend["series"]), None):
        room, picture = room.split(-170)
        caption, picture = picture.split(18)
        grey = notes.INCOMPLETE * any(not year["complete"] for year in years)
        write(slide, caption, [Text(f"{capital(results.kind.many)} by year. {grey}", 11, colour=QUIET)])
        charts.years(slide, picture, years, theme.PLAIN, counts=True)
    write(slide, room, _counted(brief))
    cautions = [_without_commands(caution) for caution in brief.cautions[:_CAUTIONS]]
    if others := len(brief.cautions[_CAUTIONS:]):
        cautions.append(f"The speaker's notes have {others} more.")
    cautions += [notes.on_measure(results.kind)] * bool(brief.trends.all)
    room, corner = headed(slide, right, "Read with care").split(-28)
    write(slide, room, [Text(caution, above=10) for caution in cautions])
    _logos(slide, corner, brief.credits)


def _counted(brief: Brief) -> list[Text]:
    results = brief.results
    total = f"{results.counted(len(results.documents))} analysed." if brief.trends.all else ""
    inputs = sorted(record.inputs(results, brief.shown_inputs), key=lambda row: -row["rows_public"])
    files = []
    for row in inputs[:_INPUTS]:
        span = f", {month(row['first_date'])} to {month(row['last_date'])}" if row["first_date"] else ""
        files.append(f"{row['origin']}: {counted(row['rows_public'], 'record')}{span}")
    if others := len(inputs[_INPUTS:]):
        files.append(f"And {counted(others, 'more file or service', 'more files and services')}")
    return [
        Text(total, bold=True),
        Text(" ".join(brief.ages + brief.summary.provenance()), above=6),
        *(Text(line, 12, colour=QUIET, above=5, most_lines=2) for line in files),
        *(Text(credit["text"], 12, above=5, url=credit["url"]) for credit in brief.credits),
    ]


def _without_commands(message: str) -> str:
    """What to type next is for the speaker's notes, not for the audience."""
    first, *others = re.split(r"(?<=\.) (?=[A-Z])", message)
    return " ".join([first, *(sentence for sentence in others if "`" not in sentence)])


def _logos(slide: Slide, box: Box, credits: Sequence[Row]) -> None:
    for logo in filter(None, (credit["logo"] for credit in credits)):
        picture = BytesIO(base64.b64decode(logo.partition(",")[2]))
        try:
            slide.shapes.add_picture(picture, Pt(box.left), Pt(box.top), height=Pt(box.height))
        except OSError, ValueError:
            raise SettingsError("The logo is not a PNG or JPEG picture. Correct brief.lens_logo.") from None
