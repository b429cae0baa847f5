"""`sql`."""

import csv
import json
import math
import sys
from enum import StrEnum
from typing import Annotated, Any

from typer import Argument, Option, Typer

import techtrend
from techtrend.cli.options import HomeOption
from techtrend.cli.output import say, show_rows
from techtrend.core.text import printable, spreadsheet_safe

commands = Typer()


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


@commands.command(rich_help_panel="Read the results")
def sql(
    query: Annotated[str, Argument(help="One SELECT statement. 'SHOW TABLES' lists the views.")],
    output_format: Annotated[Format, Option("--format")] = Format.table,
    home: HomeOption = None,
) -> None:
    """Query the results, read-only."""
    answer = techtrend.sql(query, home=home)
    if output_format is Format.table:
        show_rows(None, answer.columns, answer.rows)
    elif output_format is Format.csv:
        rows = [answer.columns, *answer.rows]
        csv.writer(sys.stdout, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    else:
        records = [{name: _json_value(value) for name, value in record.items()} for record in answer.records()]
        say(json.dumps(records, default=str))


def _csv_cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        value = json.dumps(value, default=str, ensure_ascii=False)
    return spreadsheet_safe(printable(value)) if isinstance(value, str) else value


def _json_value(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value
