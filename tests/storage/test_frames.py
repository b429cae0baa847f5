import duckdb
import pytest

from techtrend.storage.frames import read_frame

ROWS = """FROM (VALUES
    (['a', 'b'], [[1], []], [0.5::DOUBLE], 'x', NULL::VARCHAR, 1, NULL::INTEGER, true, DATE '2020-01-02', 1::HUGEINT),
    (['a,b'], [[], [1]], [], NULL, NULL, 2, 5, NULL, NULL, 2),
    ([], [[1]], NULL, '', NULL, 3, 6, false, DATE '1790-07-31', 3),
    ([''], NULL, [0.5], 'y', NULL, 4, 7, true, NULL, 4),
    (NULL, [], [0.25], 'y', NULL, 5, 8, true, NULL, 5),
    (['a', 'b'], [[1], []], [], 'y', NULL, 6, 9, true, NULL, 6)
), range(1000)"""


@pytest.mark.parametrize("query", [f"{ROWS} ORDER BY range, col5", f"{ROWS} LIMIT 0"], ids=["rows", "none"])
def test_a_frame_is_what_duckdb_itself_gives(query):
    with duckdb.connect(config={"arrow_large_buffer_size": True}) as connection:
        ours, theirs = read_frame(connection, query), connection.execute(query).df()
    assert ours.dtypes.equals(theirs.dtypes)
    assert ours.tail(12).map(repr).equals(theirs.tail(12).map(repr))
