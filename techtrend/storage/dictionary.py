"""The data dictionary, from the table declarations. `make docs` writes it to docs/tables.md."""

import sys

from techtrend.core.tables import Table, declared_tables
from techtrend.storage.inputs import input_views

_INTRODUCTION = """\
# Tables

Generated from the declarations in `techtrend/core/tables/` by `make docs`. Query them with `techtrend sql`, or open
`results.duckdb` read-only. Never open `warehouse.duckdb`: a reader there blocks every run.
"""

_GROUPS = {
    "computed": """\
## Results

Only `techtrend prune` deletes results. Each view also has `run_id`, `as_of_date`, `preset` and `scope`.

| Name | Shows |
|---|---|
| `trends` | the newest run for each as-of date, preset and scope |
| `latest.trends` | the newest live run of the default preset, for each scope. Point dashboards here |
| `history.trends` | every run |
""",
    "observed": """\
## Inputs

Schema `observed` keeps each row as it was loaded, with its `load_id` and the `known_from` date on which it became
public. These views merge the copies: {views}.
""",
    "main": "## Bookkeeping\n",
}


def data_dictionary() -> str:
    parts = [_INTRODUCTION]
    for schema, heading in _GROUPS.items():
        parts.append(heading.format(views=", ".join(f"`{name}`" for name in input_views())))
        parts += [_describe(table) for table in declared_tables() if table.schema == schema]
    return "\n".join(parts)


def _describe(table: Table) -> str:
    facts = [f"A row is {table.grain}."]
    if table.key:
        facts.append(f"Key: {', '.join(table.key)}.")
    if table.newest_by:
        facts.append(f"A run replaces only the rows of the same {' and '.join(table.newest_by)}.")
    rows = [f"| `{column.name}` | {column.type} | {column.meaning} |" for column in table.columns]
    return "\n".join(
        [f"### {table.name}\n", " ".join(facts), "\n| Column | Type | Meaning |\n|---|---|---|", *rows, ""]
    )


if __name__ == "__main__":
    sys.stdout.write(data_dictionary())
