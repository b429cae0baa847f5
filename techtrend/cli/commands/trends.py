"""`trends` and `backtest trends`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

import techtrend
from techtrend.cli.options import AsOfOption, DocumentsOption, FieldOption, HomeOption, OfflineOption, PresetOption
from techtrend.cli.output import cell_text, say, show_frame, show_notices
from techtrend.core.documents import DOCUMENT_KINDS, PATENTS
from techtrend.core.forecast_record import forecast_record

if TYPE_CHECKING:
    import pandas as pd

    from techtrend.api.trends import Trends

commands, backtests = Typer(), Typer()

Companies = Annotated[
    list[str] | None, Option("--company", metavar="NAME", help="Only this company's patents; repeat it for more.")
]
Everyone = Annotated[bool, Option("--all", help="Every document that is loaded.")]


@commands.command(rich_help_panel="Run one step")
def trends(
    companies: Companies = None,
    everyone: Everyone = False,
    since: Annotated[str | None, Option(metavar="DATE", help="Only what was first published from this day.")] = None,
    top: Annotated[int, Option(metavar="N", min=1, help="How many trends to print. All are stored.")] = 20,
    documents: DocumentsOption = None,
    as_of: AsOfOption = None,
    preset: PresetOption = "default",
    field: FieldOption = None,
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """Find what gained and lost in patents or papers: of the selected companies, the named ones, or all."""
    result = techtrend.trends(
        companies or (),
        all=everyone,
        since=since,
        documents=documents,
        as_of=as_of,
        preset=preset,
        field=field,
        offline=offline,
        home=home,
    )
    say(f"Trends as of {result.as_of}{' (synthetic data)' * result.synthetic}")
    if result.trends.empty:
        say("Too little evidence.")
    else:
        show_findings(result.findings)
        _show_trends(result, top)
    if not result.trend_changes.empty:
        show_frame("Changed since the last run", result.trend_changes, dict.fromkeys(["name", "detail", "cause"], ""))
    if not result.news_only_themes.empty:
        columns = dict.fromkeys(["rank", "name", "headlines", "families"], "")
        show_frame("In the news, with no patents yet", result.news_only_themes.head(5), columns)
    if not result.filing_gaps.empty:
        columns = dict.fromkeys(["name", "status", "our_families", "rival_families", "rivals"], "")
        show_frame("Where rivals file and we do not", result.filing_gaps.head(top), columns)
    if not result.new_entrants.empty:
        columns = dict.fromkeys(["company", "name", "first_seen", "families"], "")
        show_frame("New entrants", result.new_entrants.head(top), columns)
    if not result.field_edges.empty:
        show_frame("At the field's edge", result.field_edges, {"inside": "", "closeness": ".2f", "title": ""})
        say(f"\nMove the line with `widen`, `keywords` or `exclude` under [fields.{field}].")
    if not result.family_accounting.empty:
        show_frame(
            "Where the documents went",
            result.family_accounting.rename(columns={"families": "count"}),
            {"outcome": "", "count": ","},
        )
    if missing := result.company_patents["company"][result.company_patents["families"] == 0].tolist():
        say(f"\nNo patents loaded: {', '.join(missing)}.")
    show_notices(result.notices)


@backtests.command("trends")
def backtest_trends(
    companies: Companies = None,
    everyone: Everyone = False,
    since: Annotated[int | None, Option(metavar="YEAR", help="The first year-end to replay.")] = None,
    until: Annotated[int | None, Option(metavar="YEAR", help="The last year-end to replay.")] = None,
    documents: DocumentsOption = None,
    as_of: AsOfOption = None,
    preset: PresetOption = "default",
    field: FieldOption = None,
    offline: OfflineOption = False,
    home: HomeOption = None,
) -> None:
    """Replay the trends at past year-ends, and grade each date's top five beside naive picks."""
    result = techtrend.backtest_trends(
        companies or (),
        all=everyone,
        since=since,
        until=until,
        documents=documents,
        as_of=as_of,
        preset=preset,
        field=field,
        offline=offline,
        home=home,
    )
    calls = result.trend_calls.query("model == 'techtrend' and variant == 'all in scope'")
    if not calls.empty:
        shown = calls.assign(outcome=calls["hit"].map({True: "hit", False: "miss"}))
        shares = dict.fromkeys(["share_earlier", "share_before", "share_after"], ".1%")
        columns = {"call_date": "", "rank": "", "name": "", **shares, "outcome": ""}
        show_frame(f"The calls{' (synthetic data)' * result.synthetic}", shown, columns)
        say("\nA hit is a new high: a share in the next three years of at least 1.25 times both earlier shares.")
    for subject, scores in result.scores.groupby("subject", sort=False):
        _show_scores(str(subject), scores)
    show_notices(result.notices)


def _show_scores(subject: str, scores: pd.DataFrame) -> None:
    by_metric = {metric: rows.set_index("model") for metric, rows in scores.groupby("metric")}
    rates = by_metric["hit_rate"]
    shown = rates.assign(
        hit_rate=rates["value"],
        interval=_intervals(rates["value_low"], rates["value_high"], ".0%"),
        by_key_phrases=by_metric["phrase_hit_rate"]["value"],
        calls=rates["cases"],
    )
    columns = {"model": "", "hit_rate": ".0%", "interval": "", "by_key_phrases": ".0%", "calls": ""}
    show_frame(f"Hit rates: {subject}, with 90% intervals", shown.reset_index(), columns)
    if "range_coverage" in by_metric:
        [held] = by_metric["range_coverage"].itertuples()
        say(f"\nThe 90% range held {held.value:.0%} of {held.cases:,} outcomes.")


def show_findings(findings: pd.DataFrame) -> None:
    for direction, title in (("gained", "What gained"), ("lost", "What lost")):
        if len(own := findings[findings["direction"] == direction]):
            say(f"\n{title}")
            for finding in own.itertuples():
                say(f"  {finding.sentence}{' (possible)' * (finding.confidence == 'possible')}")


def _show_trends(result: Trends, top: int) -> None:
    from techtrend.analysis.trends.ranking import as_shown

    [window], ranked = result.trend_windows.itertuples(), as_shown(result.trends)
    kind = DOCUMENT_KINDS[window.document_kind]
    record = forecast_record(kind)
    say(
        f"\nThat compares {window.period_recent_start:%Y-%m-%d} to {window.period_end:%Y-%m-%d} with as long a time"
        " before, and so does each trend's status."
    )
    if kind is PATENTS:
        say("Applications are published some 18 months after filing, so the newest work is not here yet.")
    say(
        f"\nThe forecast, for {len(ranked)} trends in {kind.counted(window.families)}. Share is of those published from"
        f" {window.recent_start:%Y-%m-%d} to {window.data_end:%Y-%m-%d}; growth is its median change over the next"
        " three years, with a 90% range. A new high is a share a quarter above both of the last two windows'. In"
        f" {record.histories} other fields, {record.hit_rate:.0%} of the top five reached one, and"
        f" {record.random_rate:.0%} of trends picked at random."
    )
    fading = ranked[top:][ranked["status"][top:] == "fading"].tail(5)
    for title, rows in ((None, ranked[:top]), ("Fading", fading)):
        shown = rows.assign(
            id=rows["trend_id"],
            name=rows["name"].mask(rows["mixed"].astype(bool), rows["name"] + " (mixed)"),
            **{kind.many: rows["families"]},
            new_high=rows["p_new_high"],
            range=_intervals(rows["growth_low"], rows["growth_high"], "+z.0%"),
            news=rows["reading"].mask(rows["reading"] == "no clear signal"),
            filers=[companies[:2] for companies in rows["companies"]],
        )
        columns = {"rank": "", "name": "", kind.many: ",", "share": ".1%"}
        columns |= {"new_high": ".0%", "growth": "+z.0%", "range": ""}
        columns |= dict.fromkeys(["status", "evidence", *["news"] * bool(shown["news"].any()), "filers", "id"], "")
        if len(rows):
            show_frame(title, shown, columns)
    if not result.cluster_sweep.empty:
        best = result.cluster_sweep[result.cluster_sweep["chosen"]]
        show_frame("The best of the silhouette sweep", best, {"clusters": "", "silhouette": ".3f"})
        show_frame("Top CPC codes", result.top_cpc.head(10), {"cpc": "", "families": ","})


def _intervals(lows: pd.Series, highs: pd.Series, spec: str) -> list[str]:
    pairs = ((cell_text(low, spec), cell_text(high, spec)) for low, high in zip(lows, highs, strict=True))
    return [f"{low} to {high}" if low else "" for low, high in pairs]
