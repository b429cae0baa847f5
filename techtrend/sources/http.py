"""The one way in which data services are asked: with time-outs, back-off, a size limit, and errors sorted."""

import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
import urllib3

from techtrend.core import limits
from techtrend.core.errors import InputError, SourceError, TransientSourceError
from techtrend.core.progress import log
from techtrend.core.run import utc_now
from techtrend.core.text import printable
from techtrend.sources.budget import Budget, OutOfTime
from techtrend.sources.files.documents import parse_json
from techtrend.sources.secrets import keep_out_of_logs, keep_secret, redact

CONNECT_SECONDS = 5
REPLY_SECONDS = 30
"""For the first byte of a reply, and again for all of its body."""
BACK_OFF_SECONDS = (0.5, 2.0)
"""Before the second and the third attempt, where the server names no wait."""
_GRACE_SECONDS = 10
"""For a request that is under way when the fetch's time ends."""
_MOST_WAITS = 5
_ORDINARY_WAIT_SECONDS = 90
_LONGEST_WAIT_SECONDS = 86_400
_MOST_REDIRECTS = 5
_WORTH_RETRYING = (408, 425, 429)


class Refused(SourceError):
    """A bad key or a spent quota. The source is asked nothing more in this fetch, nor before `until` (UTC)."""

    def __init__(self, message: str, until: datetime | None = None) -> None:
        super().__init__(message)
        self.until = until


class Unavailable(Refused, TransientSourceError):
    """The source cannot be reached, or wants a longer wait than there is time for."""


class Postponed(Refused):
    """A small free quota is used up by a backfill. That is no failure: a fetch after `until` carries on."""


class Unrecognised(Refused):
    """What answers at the address is not the service as we know it, so nothing more is asked of it."""


class Unreadable(TransientSourceError):
    """The source answers, but not in the shape that it should."""


class Retry(Exception):
    """Raised by a judge or a parser to have the request sent again, after `seconds` if the server named them."""

    def __init__(self, cause: str, seconds: float | None = None, *, whole_source: bool = False) -> None:
        super().__init__(cause)
        self.seconds = None if seconds is None else min(max(0.0, seconds), _LONGEST_WAIT_SECONDS)
        self.whole_source = whole_source or seconds is not None


class WrongShape(Retry):
    """Raised by a parser. It is tried again, since a passing error page looks the same as a changed service."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    """Names match in any case."""
    content: bytes
    quotable: bool = True
    """False where an error page could repeat a private address."""

    def json(self) -> Any:
        """None where the body is not JSON, as on an error page."""
        try:
            return parse_json(self.content.decode("utf-8-sig", errors="replace"))
        except InputError:
            return None

    def number(self, header: str) -> int | None:
        text = self.headers.get(header, "").strip()
        return int(text) if text.isdecimal() and len(text) < 19 else None

    @property
    def summary(self) -> str:
        """The status, with the start of the body unless that is a web page."""
        text = " ".join(redact(self.content[:4000].decode(errors="replace")).split())
        if "<html" in text.lower() or "<!doctype html" in text.lower():
            text = "a web page"
        elif not self.quotable:
            text = ""
        return f"HTTP {self.status} ({printable(text[:200])})" if text else f"HTTP {self.status}"


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """requests would read a redirect's body with no limit, and pass a key on in any header but Authorization."""


class Http:
    """A client of one source, for one thread. `judge` sees each reply first, and raises what only its source knows."""

    def __init__(
        self,
        source: str,
        budget: Budget,
        *,
        secrets: Collection[str | None] = (),
        headers: Mapping[str, str] | None = None,
        judge: Callable[[Reply], None] | None = None,
        gap_seconds: float = 0,
        private_address: str | None = None,
    ) -> None:
        self.source, self.budget, self.judge = source, budget, judge
        self.quota_left: int | None = None
        self._gap_seconds, self._not_before, self._answered = gap_seconds, 0.0, False
        self._confidential = any(secrets)
        for secret in filter(None, secrets):
            keep_secret(secret)
        self._quotable = private_address is None
        if private_address:
            keep_out_of_logs(private_address)
        self._session = _Session()
        self._session.headers.update({"User-Agent": f"techtrend/{version('techtrend')}", **(headers or {})})
        # Or requests would put a login from ~/.netrc in place of our header.
        self._session.auth = lambda request: request

    @property
    def reply_seconds(self) -> float:
        return min(REPLY_SECONDS, self.budget.left + _GRACE_SECONDS)

    def close(self) -> None:
        self._session.close()

    def pause(self, seconds: float) -> None:
        """Send the next request no sooner than this."""
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    def get_json(self, url: str, **options: Any) -> Any:
        return self.request("GET", url, parse=self.parse_json, **options)

    def get(self, url: str, **options: Any) -> Reply:
        reply: Reply = self.request("GET", url, **options)
        return reply

    def request(
        self,
        method: str,
        url: str,
        *,
        accept: Collection[int] = (),
        parse: Callable[[Reply], Any] = lambda reply: reply,
        **options: Any,
    ) -> Any:
        """What `parse` makes of a reply whose status is 2xx or in `accept`. `options` are those of requests."""
        return self.retrying(lambda: parse(self._judged(self._follow(method, url, options), accept)))

    def retrying(self, attempt: Callable[[], Any]) -> Any:
        """Calls `attempt` in its turn, and again when it raises Retry."""
        back_offs, waits = list(BACK_OFF_SECONDS), 0
        self.budget.wait(self._not_before - time.monotonic())
        while True:
            started = time.monotonic()
            try:
                result = attempt()
            except Retry as retry:
                seconds = retry.seconds
                if seconds is not None:
                    waits += 1
                elif back_offs:
                    seconds = back_offs.pop(0)
                    # Time-outs are slow, so one more try is all that a dead network may cost.
                    if time.monotonic() - started >= CONNECT_SECONDS:
                        back_offs.clear()
                if seconds is None or seconds >= self.budget.left or waits > _MOST_WAITS:
                    raise self._given_up(retry, waits) from None
                log.info("%s: %s. Trying again in %.1f s.", self.source, retry, seconds)
                self.budget.wait(max(seconds, self._gap_seconds))
            else:
                self._answered = True
                return result
            finally:
                self.pause(self._gap_seconds)

    @staticmethod
    def parse_json(reply: Reply) -> Any:
        if (document := reply.json()) is None:
            raise WrongShape(f"it sent no complete JSON, or JSON nested too deeply: {reply.summary}")
        return document

    def _given_up(self, retry: Retry, waits: int) -> Exception:
        if retry.seconds is None:
            message = f"{self.source} failed: {retry}. Try again later."
            if isinstance(retry, WrongShape):
                return Unreadable(message)
            return Unavailable(message) if retry.whole_source else TransientSourceError(message)
        if self._answered and retry.seconds <= _ORDINARY_WAIT_SECONDS and waits <= _MOST_WAITS:
            return OutOfTime()
        until = utc_now() + timedelta(seconds=retry.seconds)
        return Unavailable(f"{self.source} failed: {retry}. It asks to wait until {until:%Y-%m-%d %H:%M} UTC.", until)

    def _judged(self, reply: Reply, accept: Collection[int]) -> Reply:
        if self.judge:
            self.judge(reply)
        if 200 <= reply.status < 300 or reply.status in accept:
            return reply
        if reply.status in _WORTH_RETRYING or reply.status >= 500:
            raise Retry(reply.summary, _retry_after(reply), whole_source=reply.status == 429)
        if reply.status in (401, 402, 403):
            remedy = "Check its key in .env" if self._confidential else "It may not admit programs from this address"
            raise Refused(f"{self.source} refused: {reply.summary}. {remedy}.")
        raise SourceError(f"{self.source} answered {reply.summary}. Check its address and what is asked of it.")

    def _follow(self, method: str, url: str, options: Mapping[str, Any]) -> Reply:
        for _ in range(_MOST_REDIRECTS + 1):
            reply = self._send(method, url, options)
            if reply.status not in (301, 302, 303, 307, 308) or "location" not in reply.headers:
                return reply
            try:
                target = urljoin(url, reply.headers["location"])
            except ValueError:
                break
            if self._confidential and urlsplit(target)[:2] != urlsplit(url)[:2]:
                raise Refused(
                    f"{self.source} redirects to another host, {redact(str(urlsplit(target).hostname))}, to which"
                    " its key is not sent. If the service has moved, set its new address under [sources]."
                )
            url, options = target, {name: value for name, value in options.items() if name != "params"}
        raise SourceError(f"{self.source} redirects in a circle, or to no address. Check its address.")

    def _send(self, method: str, url: str, options: Mapping[str, Any]) -> Reply:
        seconds = self.reply_seconds
        timeout = (CONNECT_SECONDS, seconds)
        try:
            with self._session.request(method, url, stream=True, timeout=timeout, **options) as response:
                return Reply(response.status_code, response.headers, self._body(response.raw, seconds), self._quotable)
        except requests.ReadTimeout, urllib3.exceptions.ReadTimeoutError:
            raise Retry(f"it did not answer within {seconds:.0f} seconds") from None
        except requests.ConnectionError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise Refused(
                    f"{self.source} has no certificate that can be trusted. Behind a proxy, set REQUESTS_CA_BUNDLE."
                ) from None
            raise Retry(f"{urlsplit(url).hostname} cannot be reached", whole_source=True) from None
        except (requests.RequestException, ValueError) as error:
            raise Refused(
                f"{self.source} cannot be asked ({type(error).__name__}). Check its address and its key."
            ) from None
        except urllib3.exceptions.HTTPError, OSError:
            raise Retry("its reply was cut short") from None

    def _body(self, raw: urllib3.HTTPResponse, seconds: float) -> bytes:
        """Piece by piece, so that neither a huge reply nor a trickling one is waited for."""
        body, deadline = bytearray(), time.monotonic() + seconds
        while piece := raw.read1(limits.MIB, decode_content=True):
            body += piece
            if len(body) > limits.MAX_REPLY_BYTES:
                raise SourceError(
                    f"{self.source} sent more than {limits.MAX_REPLY_BYTES // limits.MIB} MiB, the limit for one"
                    " reply. Check its address, or download the data and load it as a file."
                )
            if time.monotonic() > deadline:
                raise Retry(f"its reply took more than {seconds:.0f} seconds")
        return bytes(body)


def _retry_after(reply: Reply) -> float | None:
    """The header holds seconds or a date."""
    if (seconds := reply.number("Retry-After")) is not None:
        return seconds
    try:
        return (parsedate_to_datetime(reply.headers["Retry-After"]) - datetime.now(UTC)).total_seconds()
    except KeyError, TypeError, ValueError:
        return None
