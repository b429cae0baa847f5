"""The European Patent Office's Open Patent Services."""

import base64
import re
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from itertools import product
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from techtrend.core.cpc import main_group
from techtrend.core.errors import SourceError
from techtrend.core.run import utc_now
from techtrend.sources.files.documents import check_xml, dig
from techtrend.sources.http import Http, Refused, Reply, Retry, Unrecognised, WrongShape
from techtrend.sources.secrets import keep_secret
from techtrend.sources.services.patent_search import LATE, Page, Search

_PAGE_SIZE = 100
_MOST_WORDS = 10
"""OPS refuses a query with many terms."""
_SHARE_OF_ALLOWANCE = 0.6
"""Of the searches a minute that OPS says it allows. Clients that use all of them are taken for robots."""
_BLOCKED_SECONDS = 60.0
_CPC_PARTS = ("section", "class", "subclass", "main-group")


class Epo:
    name, layout, most_records = "EPO OPS", "epo-ops", 2000.0
    # Many records come without an abstract, and get it months later.
    refetch_ages = (LATE, timedelta(days=180))

    def __init__(self, client: Callable[..., Http], url: str, key: str, secret: str) -> None:
        self._login = base64.b64encode(f"{key}:{secret}".encode()).decode()
        self._http, self._url = client(self.name, secrets=[key, secret, self._login], judge=self._judge), url
        self._token, self._expires = "", 0.0

    def queries(self, search: Search) -> list[str]:
        # Its names are in Latin letters, and it does not know owners.
        any_of = [f'pa="{name}"' for name in map(_words, search.names) if re.search("[a-z]", name)]
        any_of += [_in_text(phrase) for phrase in search.phrases if _words(phrase)]
        any_of += map(_in_class, search.cpc)
        groups = [_packed(map(_in_text, group), _MOST_WORDS // len(search.groups)) for group in search.groups]
        return _packed(any_of, _MOST_WORDS) + [" and ".join(each) for each in product(*groups) if each]

    def pages(self, query: str, first: date, last: date) -> Iterator[Page]:
        dated = f'{query} and pd within "{first:%Y%m%d},{last:%Y%m%d}"'
        for offset in range(0, int(self.most_records), _PAGE_SIZE):
            page = self._search(dated, f"{offset + 1}-{offset + _PAGE_SIZE}")
            if page is None:
                return
            yield page
            if offset + _PAGE_SIZE >= page.total:
                return

    def _search(self, query: str, records: str) -> Page | None:
        for _ in range(2):
            try:
                page: Page | None = self._http.request(
                    "GET",
                    f"{self._url}/rest-services/published-data/search/biblio",
                    params={"q": query},
                    headers={"Authorization": f"Bearer {self._access_token()}", "X-OPS-Range": records},
                    accept=[400, 404],
                    parse=_read,
                )
            except _StaleToken:
                self._expires = 0
            else:
                return page
        raise Refused(f"{self.name} refuses the access token that it has just given. Check its key in .env.")

    def _access_token(self) -> str:
        if time.monotonic() >= self._expires:
            granted = self._http.request(
                "POST",
                f"{self._url}/auth/accesstoken",
                data={"grant_type": "client_credentials"},
                headers={"Authorization": f"Basic {self._login}"},
                parse=Http.parse_json,
            )
            self._token, lifetime = str(dig(granted, "access_token") or ""), str(dig(granted, "expires_in"))
            if not self._token or not lifetime.isdecimal():
                raise Unrecognised(f"{self.name} gave no access token. Check sources.epo_url, and its key in .env.")
            keep_secret(self._token)
            self._expires = time.monotonic() + 0.9 * int(lifetime)
        return self._token

    def _judge(self, reply: Reply) -> None:
        if "quota" in (reason := reply.headers.get("X-Rejection-Reason", "")).lower() and reply.status == 403:
            period, wait = ("hour", timedelta(hours=1)) if "Hour" in reason else ("week", timedelta(days=1))
            message = f"{self.name}'s quota for the {period} is spent. A later fetch carries on where this one stopped."
            raise Refused(message, utc_now() + wait)
        millis = reply.number("Retry-After")
        light = re.search(r"\bsearch=(\w+):(\d{1,9})", reply.headers.get("X-Throttling-Control", ""))
        blocked = light and light[1] == "black"
        # Its check for robots answers 403 like a bad key, but passes by itself.
        if reply.status >= 400 and (blocked or millis is not None or b"CLIENT.RobotDetected" in reply.content):
            raise Retry("too many requests", _BLOCKED_SECONDS if millis is None else millis / 1000)
        if light:
            gap = 60 / max(_SHARE_OF_ALLOWANCE * int(light[2]), 1)
            self._http.pause(millis / 1000 if blocked and millis else gap)


class _StaleToken(Exception):
    pass


def _words(text: str) -> str:
    """Nothing is left that CQL would read as more than words."""
    return " ".join(re.findall(r"\w+", text.lower()))


def _in_text(phrase: str) -> str:
    """OPS does not stem, so a plural is cut back to find the singular too."""
    return 'ta="' + re.sub(r"(?<=[a-z]{4})(ies|s)$", "*", _words(phrase)) + '"'


def _in_class(symbol: str) -> str:
    """OPS knows the tree: `/low` takes in all that is below a group. A range is searched as its main group."""
    if len(symbol) <= len("H01M"):
        return f"cpc={symbol}"
    return f"cpc=/low {symbol if '/' in symbol and '-' not in symbol else main_group(symbol) + '/00'}"


def _packed(clauses: Iterable[str], most_words: int) -> list[str]:
    packs: list[list[str]] = []
    for clause in dict.fromkeys(clauses):
        if not packs or len(" ".join([*packs[-1], clause]).split()) > most_words:
            packs.append([])
        packs[-1].append(clause)
    return [f"({' or '.join(pack)})" for pack in packs]


def _read(reply: Reply) -> Page | None:
    if reply.status == 400 and b"invalid_access_token" in reply.content:
        raise _StaleToken
    if reply.status == 404 and b"SERVER.EntityNotFound" in reply.content:
        return None
    if reply.status != 200:
        raise SourceError(f"EPO OPS answered {reply.summary}. Check sources.epo_url, and the names or keywords.")
    check_xml(reply.content)
    try:
        search = ElementTree.fromstring(reply.content).find(".//{*}biblio-search")
    except ElementTree.ParseError, LookupError, ValueError:
        search = None
    if search is None or not (total := search.get("total-result-count", "")).isdecimal():
        raise WrongShape("it sent no complete list of patents")
    return Page(int(total), [_patent(document) for document in search.iterfind(".//{*}exchange-document")])


def _patent(document: Element) -> dict[str, Any]:
    number = "".join(document.get(part, "") for part in ("country", "doc-number", "kind"))
    applicants = "applicants/applicant{}/applicant-name/name"
    return {
        "patent_id": number,
        "family_id": document.get("family-id"),
        "title": _english(document, "invention-title"),
        "abstract": _english(document, "abstract"),
        "priority_date": min(_texts(document, "priority-claim/document-id/date"), default=None),
        "filing_date": min(_texts(document, "application-reference/document-id/date"), default=None),
        "publication_date": min(_texts(document, "publication-reference/document-id/date"), default=None),
        # Each applicant is listed twice: as the EPO standardises the name, and as it was filed.
        "applicants": _texts(document, applicants.format("[@data-format='epodoc']"))
        or _texts(document, applicants.format("")),
        "owners": [],
        "cpc": [
            f"{_joined(symbol, _CPC_PARTS)}/{_joined(symbol, ['subgroup'])}"
            for symbol in _all(document, "patent-classification")
            if _texts(symbol, "section")
        ],
        "priority_numbers": list(filter(None, map(_claimed, _all(document, "priority-claim")))),
        "url": f"https://worldwide.espacenet.com/patent/search?q=pn%3D{number}",
    }


def _claimed(claim: Element) -> str | None:
    """Replies mostly give only the epodoc form, which leaves out the usual kind code, A."""
    for docdb in _all(claim, "document-id[@document-id-type='docdb']"):
        return _joined(docdb, ["country", "doc-number", "kind"])
    for number in _texts(claim, "document-id[@document-id-type='epodoc']/doc-number"):
        return number + "A" * number[-1].isdigit()
    return None


def _all(element: Element, path: str) -> list[Element]:
    """At any depth, and in any namespace."""
    return element.findall(".//" + "/".join(f"{{*}}{step}" for step in path.split("/")))


def _texts(element: Element, path: str) -> list[str]:
    return [text for found in _all(element, path) if (text := " ".join(" ".join(found.itertext()).split()))]


def _joined(element: Element, parts: Iterable[str]) -> str:
    return "".join(text for part in parts for text in _texts(element, part))


def _english(document: Element, name: str) -> str | None:
    return next(iter(_texts(document, f"{name}[@lang='en']") or _texts(document, name)), None)
