from datetime import datetime, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from techtrend.sources.marks import Covered, Mark

DAYS = st.integers(0, 30)


def day(number):
    return datetime(2024, 1, 1) + timedelta(days=number)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(DAYS, DAYS), max_size=6), DAYS, DAYS)
def test_the_gaps_are_exactly_the_days_never_added_newest_first(spans, start, length):
    value = None
    for first, last in spans:
        value = Covered(Mark("name", value)).add(day(first), day(last))["name"]
    gaps = Covered(Mark("name", value)).gaps(day(start), day(start + length), late=timedelta())
    missing = set(range(start, start + length)).difference(*(range(*span) for span in spans))
    assert {number for number in range(61) if any(first <= day(number) < last for first, last in gaps)} == missing
    assert gaps == sorted(gaps, reverse=True)


def test_the_last_days_are_fetched_again_only_once_time_has_moved_on():
    covered = Covered(Mark("name", None))
    covered.add(day(0), day(10))
    assert covered.gaps(day(0), day(10), late=timedelta(days=3)) == []
    assert covered.gaps(day(0), day(11), late=timedelta(days=3)) == [(day(7), day(11))]
