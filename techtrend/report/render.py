"""The brief as one self-contained page, or its first screen as Markdown."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from techtrend.core.tables.trends import LIVE_CALLS, REPLAY
from techtrend.core.text import printable
from techtrend.report import company_charts, record, trend_charts, wording
from techtrend.report.companies import Companies
from techtrend.report.demand import Demand
from techtrend.report.families import pack_families
from techtrend.report.news import News
from techtrend.report.next_day import moods
from techtrend.report.results import SHOWN_TABLES, Results, grouped, records
from techtrend.report.summary import Summary
from techtrend.report.trends import Trends

_FILTERS = (
    wording.capital,
    wording.change,
    wording.counted,
    wording.day,
    wording.listed,
    wording.month,
    wording.number,
    wording.patent_address,
    wording.percent,
    wording.short_day,
    wording.web_address,
    grouped,
    records,
)
# Escaping keeps "<" out of all outside text, so this can only be the template's own.
_FAMILIES_SLOT = "<!--families-->"


def render_html(results: Results) -> str:
    parts = _parts(results)
    style, script = _asset("page.css") + _asset("charts.css") + _asset("media.css"), _asset("page.js")
    policy = (
        f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; img-src data:;"
        " base-uri 'none'; form-action 'none'"
    )
    template = _environment(html=True).get_template("page.html")
    page = printable(template.render(parts, style=Markup(style), script=Markup(script), policy=policy))
    room = int(results.settings.brief.max_megabytes * 1e6) - len(page.encode())
    return page.replace(_FAMILIES_SLOT, pack_families(results, parts["trends"], room))


def render_markdown(results: Results) -> str:
    return printable(_environment(html=False).get_template("summary.md").render(_parts(results)))


def _parts(results: Results) -> dict[str, Any]:
    trends, companies, news = Trends(results), Companies(results), News(results)
    tables = {table.name: table for table in SHOWN_TABLES}
    return {
        "results": results,
        "rows": lambda name, order=None: results.rows(tables[name], order),
        "trends": trends,
        "companies": companies,
        "news": news,
        "demand": Demand(results, trends),
        "moods": moods(results),
        "summary": Summary(results, trends, companies, news.technical),
    }


@cache
def _environment(*, html: bool) -> Environment:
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
        trend_charts=trend_charts, company_charts=company_charts, record=record, unfiltered=(REPLAY, LIVE_CALLS)
    )
    return environment


def _as_markdown(value: object) -> str:
    """Our own commands stay code, so that they can be copied. Everything else is escaped."""
    pieces = re.split(r"(`[\w .,'\"=/-]+`)", str(value))
    escaped = (piece if place % 2 else wording.markdown_text(f".{piece}.")[1:-1] for place, piece in enumerate(pieces))
    return "".join(escaped)


def _with_code(message: str) -> Markup:
    """Messages put commands between backticks, and some end with a ready search on Lens."""
    text = re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(message)))
    link = r'<a href="\g<0>" target="_blank" rel="noreferrer">this Lens search</a>'
    return Markup(re.sub(r"https://www\.lens\.org/lens/search/[\w%&;=?./~-]*\w", link, text))


def _asset(name: str) -> str:
    return files(__package__).joinpath("static", name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
