"""The Derwent Innovations Index's tagged records, each an invention, as rows with the columns of `patents`."""

import re
from typing import Any

from techtrend.core.errors import InputError
from techtrend.sources.files.tagged import tagged_records

_DATE = re.compile(r"\b\d\d? [A-Za-z]{3} \d{4}\b")
_ASSIGNEE_CODE = re.compile(r"\s*\([^()-]{1,4}-[A-Za-z-]+\)$")


def derwent_patents(text: str) -> list[dict[str, Any]]:
    """One row for each publication."""
    rows = []
    for line, record, whole in tagged_records(text):
        if record.get("PT") != ["P"]:
            raise InputError("It holds papers from Web of Science, not patents. Check the kind.")
        if not whole:
            raise InputError(f"Its record on line {line} has no end. Was it cut short? Export it again.")
        rows += [{"line": line} | row for row in _publications(record)]
    return rows


def _publications(record: dict[str, list[str]]) -> list[dict[str, Any]]:
    published, filed, claimed = (_dated(record.get(tag, [])) for tag in ("PD", "AD", "PI"))
    numbers = [number.strip() for number in " ".join(record.get("PN", [])).split(";") if number.strip()]
    numbers = list(dict.fromkeys([*numbers, *published]))
    invention = {
        "family_id": " ".join(record.get("UT", [])),
        "title": " ".join(record.get("TI", [])),
        "abstract": " ".join(record.get("AB", [])),
        "priority_date": list(claimed.values()),
        # Derwent leaves out a number's year or series, so that the same one recurs every few years.
        "priority_numbers": [f"{number[:2]} {day[-4:]}/{number[2:]}" for number, day in claimed.items()],
        "priority_claims": [f"{number} {day}" for number, day in claimed.items()],
        "applicants": [_ASSIGNEE_CODE.sub("", name) for name in record.get("AE", [])],
        "inventors": record.get("AU", []),
        "cpc": " ".join(record.get("IP", [])),
        "family_size": len(numbers),
        "family_countries": numbers,
    }
    return [
        invention | {"patent_id": number, "publication_date": published.get(number), "filing_date": filed.get(number)}
        for number in numbers or [""]
    ]


def _dated(lines: list[str]) -> dict[str, str]:
    """The number that starts each line, and the first date after it."""
    return {line.split()[0]: day[0] for line in lines if (day := _DATE.search(line))}
