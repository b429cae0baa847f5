import gzip
import logging
import socket
import time
import traceback
import tracemalloc
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import repeat

import pytest

from techtrend.core import limits
from techtrend.core.errors import SourceError, TransientSourceError
from techtrend.core.run import utc_now
from techtrend.sources import http
from techtrend.sources.budget import Budget, OutOfTime
from techtrend.sources.http import Http, Refused, Unavailable
from tests.services.server import ERROR_PAGE, Fake, Response, Server, cut_short

KEY = "synthetic/key+1"


@pytest.fixture
def fake():
    with Server(service=(service := Fake())):
        yield service


def client(seconds=30, **options):
    return Http("The service", Budget(seconds), **options)


@pytest.mark.parametrize("fault", [Response(ERROR_PAGE, 500), Response(status=503), Response(status=429), cut_short])
def test_a_passing_fault_is_retried_and_a_lasting_one_is_worth_a_later_try(fake, fault):
    fake.fail(fault, times=2)
    assert client().get(fake.url).content == b"ok"
    fake.fail(fault)
    with pytest.raises(TransientSourceError, match=r"The service failed: .* Try again later"):
        client().get(fake.url)
    assert len(fake.requests) == 6


@pytest.mark.parametrize(("status", "error"), [(400, SourceError), (404, SourceError), (401, Refused), (403, Refused)])
def test_a_refusal_is_not_retried(fake, status, error):
    fake.fail(Response(ERROR_PAGE, status))
    with pytest.raises(SourceError, match=rf"HTTP {status} \(a web page\)") as raised:
        client().get(fake.url)
    assert (raised.type, len(fake.requests)) == (error, 1)


@pytest.mark.parametrize("body", [ERROR_PAGE, b'{"hits": [', b"", b"[" * 100_000])
def test_what_is_not_json_is_no_answer(fake, body):
    fake.fail(Response(body))
    with pytest.raises(TransientSourceError, match="no complete JSON"):
        client().get_json(fake.url)


def test_the_servers_wait_is_honoured(fake):
    fake.fail(Response(status=429, headers={"Retry-After": 1}), times=1)
    started = time.monotonic()
    assert client().get(fake.url).content == b"ok"
    assert time.monotonic() - started >= 1


@pytest.mark.parametrize("as_date", [False, True])
def test_a_wait_beyond_the_budget_is_not_sat_out(fake, as_date):
    wait = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True) if as_date else 3600
    fake.fail(Response(status=503, headers={"Retry-After": wait}))
    with pytest.raises(Unavailable) as raised:
        client().get(fake.url)
    assert abs(raised.value.until - utc_now() - timedelta(hours=1)) < timedelta(minutes=1)
    assert len(fake.requests) == 1


def test_a_server_that_always_says_wait_is_given_up(fake):
    fake.fail(Response(status=429, headers={"Retry-After": 0}))
    with pytest.raises(Unavailable):
        client().get(fake.url)
    assert len(fake.requests) == 6


def test_an_ordinary_wait_at_the_end_of_the_time_is_no_failure(fake):
    fake.fail(Response(status=429, headers={"Retry-After": 45}), after=1)
    asking = client()
    asking.get(fake.url)
    with pytest.raises(OutOfTime):
        asking.get(fake.url)


def test_a_closed_port_fails_at_once_without_naming_the_key():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable, match=r"127\.0\.0\.1 cannot be reached") as raised:
            client(secrets=[KEY]).get(f"http://127.0.0.1:{reserved.getsockname()[1]}", params={"api_key": KEY})
    assert "synthetic" not in "".join(traceback.format_exception(raised.value))


def test_a_silent_server_costs_two_time_outs(monkeypatch):
    monkeypatch.setattr(http, "REPLY_SECONDS", 0.2)
    monkeypatch.setattr(http, "CONNECT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        with pytest.raises(TransientSourceError, match="did not answer"):
            client().get(f"http://127.0.0.1:{silent.getsockname()[1]}")
        silent.setblocking(False)
        for _ in range(2):
            silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


def test_a_trickling_reply_is_not_waited_for(fake, monkeypatch):
    monkeypatch.setattr(http, "REPLY_SECONDS", 0.3)
    monkeypatch.setattr(http, "BACK_OFF_SECONDS", ())
    fake.fail(Response(time.sleep(0.01) or b" " for _ in repeat(None)))
    with pytest.raises(TransientSourceError, match="took more than"):
        client().get(fake.url)


@pytest.mark.parametrize("kind", ["endless", "compressed", "compressed twice", "a redirect"])
def test_a_reply_past_the_limit_is_refused_in_bounded_memory(fake, monkeypatch, kind):
    monkeypatch.setattr(limits, "MAX_REPLY_BYTES", 2 * limits.MIB)
    if kind.startswith("compressed"):
        packed = gzip.compress(bytes(40 * limits.MIB), 1)
        twice = kind.endswith("twice")
        encoding = "gzip, gzip" if twice else "gzip"
        fake.fail(Response(gzip.compress(packed) if twice else packed, headers={"Content-Encoding": encoding}))
    else:
        fake.fail(Response(repeat(bytes(65536)), 200 if kind == "endless" else 302, {"Location": fake.url}))
    tracemalloc.start()
    try:
        with pytest.raises(SourceError, match="more than 2 MiB"):
            client().get(fake.url)
        assert tracemalloc.get_traced_memory()[1] < 12 * limits.MIB
    finally:
        tracemalloc.stop()
    assert len(fake.requests) == 1


def test_a_compressed_reply_is_unpacked(fake):
    fake.fail(Response(gzip.compress(b"x" * 3_000_000), headers={"Content-Encoding": "gzip"}))
    assert client().get(fake.url).content == b"x" * 3_000_000


def test_a_key_never_follows_a_redirect_to_another_host(fake):
    with Server(other=(other := Fake())):
        fake.fail(Response(status=307, headers={"Location": other.url}))
        with pytest.raises(Refused, match="another host"):
            client(secrets=[KEY], headers={"X-Api-Key": KEY}).get(fake.url)
        assert other.requests == []
        assert client().get(fake.url).content == b"ok"


def test_a_redirect_within_the_host_keeps_the_key_and_a_circle_ends(fake):
    fake.fail(Response(status=301, headers={"Location": "/service/moved"}), times=1)
    client(secrets=[KEY], headers={"X-Api-Key": KEY}).get(fake.url)
    assert (fake.requests[1].path, fake.requests[1].headers["X-Api-Key"]) == ("/moved", KEY)
    fake.fail(Response(status=302, headers={"Location": fake.url}))
    with pytest.raises(SourceError, match="circle"):
        client().get(fake.url)


def test_a_key_reaches_no_log_or_message_even_if_the_server_repeats_it(fake, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "techtrend")
    fake.fail(Response({"message": f"{KEY} is too busy"}, 500))
    with pytest.raises(TransientSourceError, match=r"\*\*\* is too busy") as raised:
        client(secrets=[KEY]).get(fake.url, params={"api_key": KEY})
    assert "api_key=***" in caplog.text
    assert "synthetic" not in caplog.text + str(raised.value)


def test_a_key_that_is_no_valid_header_is_not_shown(fake):
    with pytest.raises(Refused) as raised:
        client(secrets=["synthetic\nkey"], headers={"Authorization": "Bearer synthetic\nkey"}).get(fake.url)
    assert "synthetic" not in "".join(traceback.format_exception_only(raised.value))
    assert fake.requests == []
