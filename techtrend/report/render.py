"""The brief as one self-contained page, or its first screen as Markdown."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from techtrend.core.documents import DOCUMENT_KINDS
from techtrend.core.tables.trends import LIVE_CALLS, REPLAY
from techtrend.core.text import printable
from techtrend.report import company_charts, notes, record, trend_charts, wording
from techtrend.report.caveats import Caveats
from techtrend.report.changes import Changes
from techtrend.report.companies import Companies
from techtrend.report.demand import Demand
from techtrend.report.documents import pack_documents
from techtrend.report.findings import Findings
from techtrend.report.headline import Headline
from techtrend.report.news import News
from techtrend.report.next_day import moods
from techtrend.report.organisations import Organisations
from techtrend.report.periods import period_headings
from techtrend.report.privacy import source_name, without_places
from techtrend.report.research import Research
from techtrend.report.results import SHOWN_TABLES, Results, grouped, records
from techtrend.report.summary import Summary
from techtrend.report.trends import Trends

_FILTERS = (
    wording.capital,
    wording.change,
    wording.counted,
    wording.day,
    wording.fitting,
    wording.forecast_words,
    wording.listed,
    wording.month,
    wording.number,
    wording.document_address,
    wording.percent,
    wording.short_day,
    wording.web_address,
    grouped,
    source_name,
    without_places,
    records,
)
# Escaping keeps "<" out of all outside text, so this can only be the template's own.
_DOCUMENTS_SLOT = "<!--documents-->"
_LEADING_THEMES = 6
_STYLES = ("page.css", "charts.css", "media.css", "dossier.css")
_SCRIPTS = ("listing.js", "search.js", "documents.js", "page.js")


def render_html(results: Results) -> str:
    parts = brief_parts(results)
    style, script = ("".join(map(read_asset, names)) for names in (_STYLES, _SCRIPTS))
    policy = (
        f"default-src 'none'; style-src '{policy_digest(style)}'; script-src '{policy_digest(script)}'; img-src data:;"
        " base-uri 'none'; form-action 'none'"
    )
    template = template_environment(html=True).get_template("page.html")
    page = printable(template.render(parts, style=Markup(style), script=Markup(script), policy=policy))
    room = int(results.settings.brief.max_megabytes * 1e6) - len(page.encode())
    return page.replace(_DOCUMENTS_SLOT, pack_documents(results, parts["trends"], parts["findings"], room))


def render_markdown(results: Results) -> str:
    return printable(template_environment(html=False).get_template("summary.md").render(brief_parts(results)))


def brief_parts(results: Results) -> dict[str, Any]:
    trends, companies = Trends(results), Companies(results)
    findings, news, demand = Findings(results, trends), News(results, trends), Demand(results, trends)
    mood = moods(results, [row["ticker"] for row in companies.followed if row["ticker"]])
    headlines = any(row["headlines"] for row in trends.all) or any(row["stories"] for row in findings.all)
    forecast_by_day = any(row["forecast"] for row in mood.values())
    research = Research(results)
    shown = {
        **dict.fromkeys(DOCUMENT_KINDS, research),
        results.kind.name: trends.all,
        "news": news.themes or headlines or any(row["bursts"] for row in companies.all),
        "prices": companies.priced or forecast_by_day,
        "posts": demand.all,
        "tweets": mood,
        "macro": forecast_by_day,
        "earnings": forecast_by_day,
    }
    # With no trends the brief is about what is missing, so everything that is loaded is of interest.
    used = {kind for kind, rows in shown.items() if rows} | (set() if trends.all else set(results.loads.kind))
    caveats = Caveats(results, trends, companies, used)
    themes = [] if trends.all else news.technical[:_LEADING_THEMES]
    tables = {table.name: table for table in SHOWN_TABLES}
    return {
        "results": results,
        "kind": results.kind,
        "used": used,
        "rows": lambda name, order=None: results.rows(tables[name], order),
        "trends": trends,
        "periods": trends.periods,
        "findings": findings,
        "research": research,
        "companies": companies,
        "organisations": Organisations(results),
        "news": news,
        "leading_themes": themes,
        "demand": demand,
        "moods": mood,
        "caveats": caveats,
        "changes": Changes(results, trends, findings, companies),
        "headline": Headline(results, trends, findings, themes, caveats.too_little()),
        "summary": Summary(results, trends),
    }


@cache
def template_environment(*, html: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=html,
        finalize=None if html else _as_markdown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update({function.__name__: function for function in _FILTERS}, with_code=_with_code)
    environment.globals.update(
        trend_charts=trend_charts,
        company_charts=company_charts,
        notes=notes,
        record=record,
        period_headings=period_headings,
        unfiltered=(REPLAY, LIVE_CALLS),
    )
    return environment


def _as_markdown(value: object) -> str:
    """Our own commands stay code, so that they can be copied. Everything else is escaped."""
    pieces = re.split(r"(`[\w .,'\"=/-]+`)", str(value))
    escaped = (piece if place % 2 else wording.markdown_text(f".{piece}.")[1:-1] for place, piece in enumerate(pieces))
    return "".join(escaped)


def _with_code(message: str) -> Markup:
    """Messages put commands between backticks."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(message))))


def read_asset(name: str) -> str:
    return files(__package__).joinpath("static", name).read_text(encoding="utf-8")


def policy_digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
