"""Which results rested on a load that has since been undone."""

from functools import cache

from techtrend.core.discovery import modules_of
from techtrend.core.documents import DOCUMENT_KINDS
from techtrend.core.home import KINDS
from techtrend.core.tables import Table

# The inputs behind the result tables of each module of core/tables. Any other rests on documents or news.
_INPUTS = {
    "news": ["news"],
    "prices": ["prices"],
    "posts": ["posts", "post_counts"],
    "next_day": ["prices", "tweets", "macro", "earnings"],
    "runs": [*KINDS, "post_counts"],
}
_OTHER_INPUTS = [*DOCUMENT_KINDS, "news"]


@cache
def _inputs_of_tables() -> dict[str, list[str]]:
    return {
        table.name: _INPUTS.get(module.__name__.rpartition(".")[2], _OTHER_INPUTS)
        for module in modules_of("techtrend.core.tables")
        for table in vars(module).values()
        if isinstance(table, Table) and table.schema == "computed"
    }


def undone_behind(kinds: str) -> str:
    """A query for each run_id with the undone loads that it could read. `kinds` is a SQL list of kinds of input.

    A flow loads its inbox after it began, so its last step is the cut. Loading the same rows again lifts the mark.
    """
    return f"""
        SELECT run_id, load_id, undone.kind, origin, undone_at
        FROM (SELECT run_id, max(finished_at) AS ended_at FROM main.steps GROUP BY run_id) JOIN main.runs USING (run_id)
        JOIN main.loads AS undone ON loaded_at <= ended_at AND undone_at > started_at
        WHERE list_contains({kinds}, undone.kind)
            AND fingerprint NOT IN (SELECT fingerprint FROM main.loads WHERE undone_at IS NULL)
    """


def is_outdated(table: Table) -> str:
    """SQL: whether a row of this table, which the query calls `result`, rested on an undone load."""
    return f"result.run_id IN (SELECT run_id FROM ({undone_behind(str(_inputs_of_tables()[table.name]))}))"


def outdated_results(runs: str, order: str, per: tuple[str, ...] = ()) -> str:
    """A query for the undone loads behind the results that are shown: of each part, the first of `runs` by `order`."""
    inputs = ", ".join(f"('{name}', {kinds})" for name, kinds in _inputs_of_tables().items())
    return f"""
        SELECT load_id, kind, origin, undone_at, list_sort(list(DISTINCT table_name)) AS tables
        FROM (
            SELECT run_id, table_name FROM main.outputs JOIN ({runs}) USING (run_id)
            WHERE table_name NOT IN ('notices', 'scores')
            QUALIFY row_number() OVER (PARTITION BY {", ".join(("table_name", "part", *per))} ORDER BY {order}) = 1
        )
        JOIN (VALUES {inputs}) AS inputs(table_name, kinds) USING (table_name)
        JOIN ({undone_behind(str(_INPUTS["runs"]))}) USING (run_id)
        WHERE list_contains(kinds, kind) GROUP BY ALL ORDER BY load_id
    """
