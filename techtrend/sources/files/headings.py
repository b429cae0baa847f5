"""Finding a table's row of headings, and saying what is wrong with it."""

import re
from collections.abc import Iterable, Mapping, Sequence

from techtrend.core import limits
from techtrend.core.errors import InputError
from techtrend.sources.files.layout import Layout, match_layout, place_of

_MOST_SHOWN = 60


def find_header(rows: Iterable[Sequence[str]], layouts: Sequence[Layout]) -> tuple[int, Layout]:
    seen = []
    for place, row in enumerate(rows):
        if len(row) > limits.MAX_COLUMNS:
            raise InputError(f"It has more than {limits.MAX_COLUMNS:,} columns, the limit. Keep only those needed.")
        if any(row) and (layout := match_layout(layouts, row)):
            if layout.refusal:
                raise InputError(layout.refusal)
            if not layout.missing(row):
                return place, layout
        seen.append(row)
    raise _no_header(seen, [layout for layout in layouts if not layout.refusal and not layout.companion])


def _no_header(rows: Sequence[Sequence[str]], layouts: Sequence[Layout]) -> InputError:
    """Names what is missing from the row and layout that come nearest to each other."""
    pairs = [(row, layout) for row in rows if any(row) for layout in reversed(layouts) if layout.is_marked(row)]
    if not pairs:
        return InputError("It has no row of column names that this kind knows. Is it another kind of file?")

    def nearness(pair: tuple[Sequence[str], Layout]) -> tuple[int, bool, int]:
        """Among equals, the row of headings is the first with the most cells that are words."""
        row, layout = pair
        words = sum(bool(re.match(r"\s*[^\W\d]", cell)) for cell in row)
        return len(layout.positions([cell for cell in row if cell])), bool(layout.vendor), words

    row, layout = max(pairs, key=nearness)
    missing = layout.missing(row)
    if not layout.vendor:
        return InputError(f"It has no column for {' or '.join(missing)}. {column_advice(missing[0], row)}")
    wanted = " and the ".join(name.replace("patent_id", "publication number").replace("_", " ") for name in missing)
    return InputError(
        f"It is an export of {layout.vendor} without the {wanted}. Export it again with the {wanted}."
        f" {column_advice(missing[0], row)}"
    )


def column_advice(name: str, headings: Sequence[str]) -> str:
    return f"Its columns are: {_listed(headings)}. If one of them holds {name}, give --column {name}=HEADING."


def check_chosen(chosen: Mapping[str, str], headings: Sequence[str]) -> None:
    for name, heading in chosen.items():
        if place_of(heading, headings) is None:
            raise InputError(f"It has no column '{heading}'. {column_advice(name, headings)}")


def _listed(headings: Sequence[str]) -> str:
    names = [" ".join(heading.split())[:60] for heading in headings if heading.strip()]
    more = f" and {len(names) - _MOST_SHOWN:,} more" if len(names) > _MOST_SHOWN else ""
    return ", ".join(names[:_MOST_SHOWN]) + more
