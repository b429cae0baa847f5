from tests.flows.month import serving


def test_five_nights_of_mishaps_lose_no_story_and_report_no_false_change(home):
    """benchmarks/month.py has the same mishaps in a whole month."""
    mishaps = {1: "typo", 2: "rate limit", 3: "outage", 4: "kill"}
    with serving(home, nights=5) as month:
        assert len(list(month.live(5, mishaps, hours_between_reads=3))) == 5
