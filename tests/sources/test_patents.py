import logging
import time
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise

import pytest

from techtrend.core.run import utc_now
from techtrend.sources.marks import Mark
from techtrend.sources.services import patent_search
from tests.services.patents import Epo, Patent
from tests.services.server import ERROR_PAGE, Response, cut_short

TODAY = utc_now().date()


def filed(count, applicant="NVIDIA CORP", first=0, a_day=1, **details):
    return [
        Patent(first + number, TODAY - timedelta(days=2 + number // a_day), applicant, **details)
        for number in range(count)
    ]


def numbers(done):
    return sorted(int(patent_id[2:-2]) - 7_000_000 for patent_id in done.rows["patent_id"])


def is_search(request):
    return "search" in request.path


@pytest.fixture
def lens(services, settings):
    settings('[[watchlist]]\nname = "Nvidia"')
    return services.lens


@pytest.fixture
def epo(services, lens, home, monkeypatch):
    monkeypatch.delenv("LENS_TOKEN")
    home.secrets_file.write_text(f"EPO_OPS_KEY={Epo.key}\nEPO_OPS_SECRET={Epo.secret}\n")
    return services.epo


@pytest.fixture(params=["lens", "epo"])
def service(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def small_slices(monkeypatch):
    monkeypatch.setattr(patent_search, "_AIM", 150)
    monkeypatch.setattr(patent_search, "_MOST", 200)


def test_with_no_key_the_run_goes_on_and_says_where_an_export_goes(lens, fetched, home, monkeypatch):
    monkeypatch.delenv("LENS_TOKEN")
    [notice] = fetched("patents").notices
    assert notice.level == "info"
    assert str(home.inbox("patents")) in notice.message
    assert lens.requests == []


def test_a_companys_patents_come_in_english_without_namesakes(service, fetched):
    service.patents = [
        *filed(1, title="Ray & beam tracer", abstract="It traces rays.", cpc=("G06T15/06", "G06N3/08")),
        *filed(1, "MELLANOX TECH LTD", 1),
        *filed(1, "NVIDIA BAKERY LLC", 2),
        *filed(1, "INTEL CORP", 3),
    ]
    done = fetched("patents")
    assert (numbers(done), done.errors) == ([0, 1], [])
    row, given = done.rows.iloc[0], service.patents[0]
    assert (row.title, row.abstract, list(row.cpc)) == (given.title, given.abstract, list(given.cpc))
    assert (row.publication_date.date(), row.priority_date.date()) == (given.published, given.priority)
    assert list(row.applicants) == ["NVIDIA CORP"]
    [rejected] = done.table("rejected_rows")["content"]
    assert "NVIDIA BAKERY LLC" in rejected


def test_a_name_is_also_searched_as_patent_offices_shorten_it(service, fetched, settings):
    settings("[[watchlist]]\nname = 'Zorblax \"Technologies\" Inc.'")
    service.patents = [*filed(1, "ZORBLAX TECH INC"), *filed(1, "Zorblax Technologies, Inc.", 1)]
    assert numbers(fetched("patents")) == [0, 1]


def test_a_company_with_no_patents_is_no_failure(service, fetched):
    done = fetched("patents")
    assert (done.notices, bool(done.watermarks)) == ([], True)


def test_a_later_fetch_takes_new_and_late_publications_only(service, fetched, monkeypatch):
    service.patents = filed(150)
    fetched("patents")
    asked = len(service.requests)
    assert fetched("patents").loads == []
    assert len(service.requests) == asked
    service.patents += [Patent(150, TODAY, "NVIDIA CORP"), Patent(151, TODAY - timedelta(days=15), "NVIDIA CORP")]
    later = utc_now() + timedelta(days=3)
    monkeypatch.setattr("techtrend.tasks.ingest.jobs.utc_now", lambda: later)
    done = fetched("patents")
    assert numbers(done) == list(range(152))
    assert sum(load.rows_loaded for load in done.loads) == 22
    assert done.table("loads")["query"].nunique() == 1


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('about = "batteries and energy storage"', [0, 1]),
        ('about = "chips and hardware for AI"', [2]),
        ('about = "lasers"\nkeywords = ["solid-state"]\ncpc = ["H02J7"]', [1, 4]),
    ],
)
def test_a_fields_patents_come_from_its_search_whoever_filed_them(service, fetched, settings, keys, expected):
    settings(f"[fields.mine]\n{keys}")
    texts = ["Better batteries", "Solid state energy storage", "Chips that run AI", "Potato chips", "A charger"]
    service.patents = [Patent(number, TODAY - timedelta(days=9), "ANYONE", text) for number, text in enumerate(texts)]
    service.patents[4].cpc = ("H02J7/00",)
    done = fetched("patents", field="mine")
    assert (numbers(done), done.errors) == (expected, [])


def test_a_long_search_is_split_for_ops(epo, fetched, settings):
    words = [f"topic{number}" for number in range(25)]
    settings(f'[fields.mine]\nabout = "lasers"\nkeywords = {words}')
    epo.patents = [Patent(number, TODAY - timedelta(days=9), "ANYONE", word) for number, word in enumerate(words)]
    assert numbers(fetched("patents", field="mine")) == list(range(25))


@pytest.mark.parametrize("fault", [Response(ERROR_PAGE, 502), Response(ERROR_PAGE), cut_short])
def test_a_broken_page_loses_no_record(service, fetched, fault):
    service.patents = filed(320)
    service.fail(fault, after=1, times=1, when=is_search)
    done = fetched("patents")
    assert (numbers(done), done.errors) == (list(range(320)), [])


def test_one_companys_failure_spares_the_others(service, fetched, settings):
    settings('[[watchlist]]\nname = "Intel"\n[[watchlist]]\nname = "Nvidia"')
    service.patents = [*filed(2), *filed(2, "INTEL CORP", 2)]
    service.fail(Response(ERROR_PAGE, 500), when=lambda request: "intel" in f"{request.body}{request.query}".lower())
    done = fetched("patents")
    assert (numbers(done), bool(done.raised)) == ([0, 1], True)
    assert [notice.subject for notice in done.notices] == ["Intel"]


def test_a_wrong_address_does_not_pass_for_no_patents(service, fetched):
    done = fetched("patents", lens_url=f"{service.url}/v9", epo_url=f"{service.url}-9")
    assert (len(done.errors), done.watermarks) == (1, {})


def test_a_refused_key_is_tried_once_and_is_written_nowhere(service, fetched, settings, home, caplog):
    caplog.set_level(logging.DEBUG)
    settings('[[watchlist]]\nname = "Intel"\n[[watchlist]]\nname = "Nvidia"')
    secrets = [Epo.key, Epo.secret, "synthetic-lens-token"]
    service.fail(Response({"message": f"Unknown: {secrets[1] if isinstance(service, Epo) else secrets[2]}"}, 401))
    done = fetched("patents")
    assert (len(service.requests), done.raised) == (1, None)
    assert "Check its key" in done.errors[0]
    written = "".join(done.table(name).to_csv() for name in ("runs", "computed.notices", "sources")) + caplog.text
    assert "Unknown: ***" in written
    assert not any(secret in written for secret in secrets)


def test_a_replay_fetches_nothing_later_and_a_live_run_then_gets_the_rest(service, fetched):
    service.patents = filed(60)
    replay = fetched("patents", as_of=TODAY - timedelta(days=40))
    assert len(replay.table("observed.patents")) == 22
    assert numbers(fetched("patents")) == list(range(60))


def test_lens_finds_owners_too_and_leaves_out_designs(lens, fetched):
    lens.patents = [*filed(1, "DOE JANE", owner="NVIDIA CORPORATION"), *filed(1, first=1, design=True)]
    assert numbers(fetched("patents")) == [0]


def test_a_record_under_two_lens_ids_counts_once(lens, fetched):
    [patent] = filed(1)
    lens.patents = [patent, replace(patent, lens_id="111-222-333-444-55X")]
    assert numbers(fetched("patents")) == [0]


@pytest.mark.parametrize("status", [400, 404])
def test_an_expired_scroll_starts_its_slice_again(lens, fetched, status):
    lens.patents = filed(250)
    lens.fail(Response({"message": "The scroll has expired"}, status), after=2, times=1)
    done = fetched("patents")
    assert (numbers(done), done.errors) == (list(range(250)), [])
    assert [load.rows_loaded for load in done.loads] == [100, 100, 50]


def test_scrolls_that_always_expire_keep_their_pages_but_move_no_watermark(lens, fetched):
    lens.patents = filed(250)
    lens.fail(Response({"message": "Expired"}, 400), when=lambda request: b"scroll_id" in request.body)
    done = fetched("patents")
    assert (len(done.rows), done.watermarks, bool(done.raised)) == (100, {}, True)


def test_lens_saying_200_and_none_is_no_results(lens, fetched):
    lens.fail(Response({"total": 0}))
    done = fetched("patents")
    assert (done.errors, bool(done.watermarks)) == ([], True)


def test_a_spent_quota_keeps_the_newest_and_resumes_where_it_stopped(lens, fetched, small_slices, monkeypatch):
    lens.patents, lens.requests_left = filed(700), 8
    done = fetched("patents")
    kept = numbers(done)
    assert 100 < len(kept) < 700
    assert kept == list(range(len(kept)))
    assert f"after {TODAY + timedelta(days=9)}" in done.errors[0]
    assert (done.raised, done.sources["quota_left"].tolist()) == (None, [0])
    asked, lens.requests_left = len(lens.requests), 100
    assert "quota" in fetched("patents").errors[0]
    assert len(lens.requests) == asked
    later = utc_now() + timedelta(days=9)
    monkeypatch.setattr("techtrend.storage.sources.utc_now", lambda: later)
    done = fetched("patents")
    assert (numbers(done), done.errors) == (list(range(700)), [])
    assert sum(load.rows_loaded for load in done.loads) <= 700 - len(kept) + 100


def test_a_large_filer_does_not_use_up_the_quota_of_a_small_one(lens, fetched, settings, small_slices):
    settings('[[watchlist]]\nname = "Intel"\n[[watchlist]]\nname = "Nvidia"')
    lens.patents, lens.requests_left = [*filed(3, "INTEL CORP"), *filed(900, first=3)], 7
    assert numbers(fetched("patents"))[:3] == [0, 1, 2]


def test_lens_minute_limit_is_waited_out_and_requests_are_spread(lens, fetched):
    lens.patents, lens.per_minute = filed(250), 200
    lens.fail(Response(status=429, headers={"x-rate-limit-retry-after-millis": 400}), times=1)
    times = []
    lens.fail(Response(), when=lambda request: times.append(time.monotonic()))
    started = time.monotonic()
    assert len(fetched("patents").rows) == 250
    assert times[0] - started >= 0.4
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.29


def test_ops_is_sliced_under_its_2000_and_a_fuller_day_is_reported(epo, fetched, small_slices, monkeypatch):
    monkeypatch.setattr("techtrend.sources.services.epo.Epo.most_records", 200)
    epo.patents = [*filed(250, a_day=250), *filed(310, first=250)[10:]]
    done = fetched("patents")
    assert numbers(done) == [*range(200), *range(260, 560)]
    [notice] = done.notices
    assert (notice.level, f"{TODAY - timedelta(days=2)} has more" in notice.message) == ("warning", True)


def test_a_stale_ops_token_is_renewed(epo, fetched):
    epo.patents = filed(150)
    epo.fail(lambda response: epo.tokens.clear() or response, times=1, when=is_search)
    assert len(fetched("patents").rows) == 150
    assert sum(request.path == "/auth/accesstoken" for request in epo.requests) == 2


def test_ops_waits_are_in_milliseconds(epo, fetched):
    epo.patents = filed(3)
    blocked = {"X-Throttling-Control": "overloaded (search=black:0)", "Retry-After": 400}
    epo.fail(Epo.fault(403, "CLIENT.RobotDetected", "Slow down", blocked), times=1, when=is_search)
    assert len(fetched("patents").rows) == 3


def test_a_spent_ops_quota_pauses_it(epo, fetched):
    epo.patents = filed(150)
    spent = Epo.fault(403, "403", "Fair use", {"X-Rejection-Reason": "IndividualQuotaPerHour"})
    epo.fail(spent, after=1, when=is_search)
    done = fetched("patents")
    assert (len(done.rows), done.raised) == (100, None)
    assert timedelta(minutes=55) < done.sources["paused_until"].iloc[0] - utc_now() <= timedelta(hours=1)


@pytest.mark.parametrize(("symbol", "below"), [("G06N3/02", "G06N3/084"), ("H01M10/00", "H01M10/0562")])
def test_a_search_for_a_class_finds_its_subtree(service, fetched, settings, symbol, below):
    settings(f'[fields.mine]\nabout = "lasers"\ncpc = ["{symbol}"]')
    service.patents = [*filed(1, cpc=(below,)), *filed(1, first=1, cpc=("H01M4/13",))]
    assert numbers(fetched("patents", field="mine")) == [0]


def test_a_large_filers_history_grows_every_night_and_its_slice_size_is_kept(epo, fetched, clock, monkeypatch):
    """Each night allows five searches, and a day takes one."""
    monkeypatch.setattr("techtrend.sources.services.epo.utc_now", lambda: clock.now)
    monkeypatch.setattr(patent_search, "_AIM", 2)
    monkeypatch.setattr(patent_search, "_MOST", 3)
    epo.patents = [Patent(n, TODAY + timedelta(days=9 - n // 2), "NVIDIA CORP") for n in range(200)]
    oldest = []
    for searches in (12, 5, 5, 5, 5):
        epo.searches_left = searches
        published = fetched("patents", patent_years=1).table("observed.patents")["publication_date"]
        oldest.append(published.min())
        assert published.max().date() == clock.now.date() - timedelta(days=1)
        clock.now += timedelta(days=1)
    assert min((earlier - later).days for earlier, later in pairwise(oldest)) >= 3


def test_ops_gives_priority_numbers_and_an_abstract_that_comes_months_later(epo, fetched, clock):
    epo.patents = filed(1, abstract="")
    assert list(fetched("patents").rows["priority_numbers"][0]) == ["XA202000000000A"]
    clock.now += timedelta(days=60)
    assert fetched("patents").rows["abstract"].isna().all()
    epo.patents[0].abstract = "It came late."
    clock.now += timedelta(days=130)
    assert fetched("patents").rows["abstract"].tolist() == ["It came late."]


def test_a_history_from_before_ages_were_recorded_is_not_fetched_again():
    day, stored = datetime(2024, 6, 1), {"a": '[["2015-01-01T00:00:00", "2024-06-01T00:00:00"]]'}
    progress = patent_search.Progress("a", lambda name: Mark(name, stored.get(name)), [timedelta(days=21)], day)
    assert progress.next_span((datetime(2015, 1, 1), day), refetch_first=True) is None


def test_being_taken_for_a_robot_passes_and_searches_keep_to_part_of_the_allowance(epo, fetched, monkeypatch):
    monkeypatch.setattr("techtrend.sources.services.epo._BLOCKED_SECONDS", 0.01)
    epo.patents, epo.per_minute, times = filed(150), 200, []
    epo.fail(
        Epo.fault(403, "CLIENT.RobotDetected", "Recent behaviour implies you are a robot"), times=1, when=is_search
    )
    epo.fail(Response(), when=lambda request: times.append(time.monotonic()))
    done = fetched("patents")
    assert (len(done.rows), done.errors) == (150, [])
    assert times[-1] - times[-2] >= 0.49
