"""Whatever part of the results is absent, the rest is shown."""

import re
from dataclasses import replace
from unittest.mock import Mock

import pytest

from techtrend.core.home import Home
from techtrend.report import render
from techtrend.report.render import brief_parts, render_html, render_markdown
from techtrend.tasks.brief.results import gather_results
from tests.brief.sample import store_results


def sample(folder, preset):
    return gather_results(store_results(Home(folder), families=24, trends=4, preset=preset))


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """Each table that has rows, with the results that it is part of."""
    default, paper = (sample(tmp_path_factory.mktemp("home"), preset) for preset in ("default", "paper"))
    return {table: results for results in (paper, default) for table, rows in results.tables.items() if len(rows)}


def nulled(table, rows):
    optional = [column.name for column in table.columns if not column.required]
    return rows.assign(**{name: rows[name].mask(rows.run_id > 0) for name in optional})


@pytest.mark.parametrize(
    "thinned", [nulled, lambda _, rows: rows[:0], lambda _, rows: rows[:1]], ids=["nulls", "0", "1"]
)
def test_any_table_may_be_empty_tiny_or_null_wherever_it_is_allowed_to_be(cases, thinned, monkeypatch):
    for table, results in cases.items():
        thin = replace(results, tables={**results.tables, table: thinned(table, results[table])})
        # Both formats show the same parts, which are slow to work out.
        monkeypatch.setattr(render, "brief_parts", Mock(return_value=brief_parts(thin)))
        shown = render_html(thin).partition('<script type="application/gzip"')[0] + render_markdown(thin)
        assert re.findall(r"\b(?:None|nan|NaT)\b", shown) == [], table.name
