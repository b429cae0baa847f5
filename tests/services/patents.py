"""Lens and the EPO's Open Patent Services. Each holds a list of `patents`, and evaluates the queries it is sent."""

import base64
import json
import re
from dataclasses import dataclass
from datetime import date, timedelta
from fnmatch import fnmatch
from functools import cache
from html import escape
from itertools import count

from tests.services.server import Fake, Response


@dataclass
class Patent:
    number: int
    published: date
    applicant: str
    title: str = "Synthetic widget"
    abstract: str = "A widget with a synthetic part."
    cpc: tuple = ("G06N3/08",)
    owner: str = ""
    design: bool = False
    lens_id: str = ""

    @property
    def priority(self):
        return self.published - timedelta(days=548)


@cache
def _has_phrase(text, phrase):
    words = (r"\w*" if word == "*" else rf"\W*\b{word}" for word in re.findall(r"\w+|\*", phrase))
    return bool(re.search("".join(words) + r"\b", text, re.IGNORECASE))


_CPC_PARENTS = {"G06N3/084": "G06N3/08", "G06N3/08": "G06N3/02", "G06N3/04": "G06N3/02"}


def _is_in_class(symbol, term):
    """As at OPS: a group finds only itself, unless it is asked for with /low."""
    wanted = term.removeprefix("/low ")
    if len(wanted) <= 4:
        return symbol.startswith(wanted)
    path = [symbol]
    while term != wanted and not path[-1].endswith("/00"):
        path.append(_CPC_PARENTS.get(path[-1], symbol.partition("/")[0] + "/00"))
    return (wanted if "/" in wanted else f"{wanted}/00") in path


class Lens(Fake):
    token = "synthetic-lens-token"
    _INCLUDABLE = re.compile(
        r"lens_id|jurisdiction|doc_number|kind|date_published|lang|publication_type|abstract|families\.simple_family"
        r"|biblio\.(invention_title|priority_claims|application_reference|parties|classifications_cpc|cited_by)"
        r"|legal_status"
    )

    def __init__(self, patents=()):
        super().__init__()
        self.patents, self.scrolls, self._ids = list(patents), {}, count()
        self.requests_left, self.per_minute, self.records_sent = 5000, 600_000, 0

    def answer(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.token}":
            return Response({"message": f"Invalid credentials: {request.headers.get('Authorization')}"}, 401)
        if request.path == "/subscriptions/patent_api/usage":
            return Response([{"remaining": self.requests_left}])
        if (request.method, request.path) != ("POST", "/patent/search"):
            return Response({"message": "Not found"}, 404)
        if request.headers.get("Content-Type") != "application/json":
            return Response({"message": "Unsupported media type"}, 415)
        response = self._search(json.loads(request.body)) if self.requests_left else Response({"message": "No"}, 429)
        self.requests_left = max(self.requests_left - 1, 0)
        response.headers = {
            "x-rate-limit-remaining-request-per-minute": self.per_minute - 1,
            "x-rate-limit-remaining-request-per-month": self.requests_left,
            "x-rate-limit-reset-date": f"{date.today() + timedelta(days=9)}T00:00:00.000Z",
        }
        return response

    def _search(self, body):
        wrong = [name for name in body.get("include", []) if not self._INCLUDABLE.fullmatch(name)]
        if wrong or ("group_by" in body and "scroll" in body) or body.get("size", 20) > 100:
            return Response({"message": f"Mismatched input for fields - {wrong}"}, 400)
        if "scroll_id" in body:
            if body["scroll_id"] not in self.scrolls:
                return Response({"message": "The scroll has expired"}, 400)
            # An older id of a scroll that is still open continues from its newest page, as in Elasticsearch.
            scroll = self.scrolls[body["scroll_id"]]
        else:
            found = [patent for patent in self.patents if self._matches(body["query"], patent)]
            if not found:
                return Response({"message": "No results"}, 404)
            scroll = {"rest": found, "total": len(found), "size": body.get("size", 20)}
        page, scroll["rest"] = scroll["rest"][: scroll["size"]], scroll["rest"][scroll["size"] :]
        if not page:
            del self.scrolls[body["scroll_id"]]
            return Response(status=204)
        self.scrolls[scroll_id := f"scroll-{next(self._ids)}"] = scroll
        self.records_sent += len(page)
        data = list(map(self._record, page))
        return Response({"total": scroll["total"], "results": len(page), "data": data, "scroll_id": scroll_id})

    def _matches(self, query, patent):
        [(operator, terms)] = query.items()
        if operator == "bool":
            must, should, must_not = (
                (self._matches(clause, patent) for clause in terms.get(name, []))
                for name in ("must", "should", "must_not")
            )
            return all(must) and ("must" in terms or any(should)) and not any(must_not)
        [(field, value)] = terms.items()
        if operator == "match_phrase":
            texts = {"applicant.name": patent.applicant, "owner_all.name": patent.owner}
            return _has_phrase((texts | {"title": patent.title, "abstract": patent.abstract})[field], value)
        if operator == "query_string":
            pattern = value.removeprefix("class_cpc.symbol:").replace("\\/", "/")
            return any(fnmatch(symbol, pattern) for symbol in patent.cpc)
        if (operator, field) == ("range", "date_published"):
            return value["gte"] <= f"{patent.published}" <= value["lte"]
        assert query == {"term": {"publication_type": "DESIGN_RIGHT"}}
        return patent.design

    @staticmethod
    def _record(patent):
        parties = {"applicants": [{"extracted_name": {"value": patent.applicant}}]}
        if patent.owner:
            parties["owners_all"] = [{"extracted_name": {"value": patent.owner}}]
        return {
            "lens_id": patent.lens_id or f"000-000-{patent.number:011,}".replace(",", "-"),
            "jurisdiction": "XA",
            "doc_number": str(7_000_000 + patent.number),
            "kind": "A1",
            "date_published": f"{patent.published}",
            "publication_type": "PATENT_APPLICATION",
            "abstract": [{"text": patent.abstract, "lang": "en"}] if patent.abstract else [],
            "biblio": {
                "invention_title": [{"text": "Ein Ding", "lang": "de"}, {"text": patent.title, "lang": "en"}],
                "priority_claims": {"earliest_claim": {"date": f"{patent.priority}"}},
                "parties": parties,
                "classifications_cpc": {"classifications": [{"symbol": symbol} for symbol in patent.cpc]},
            },
        }


class Epo(Fake):
    key, secret = "synthetic-ops-key", "synthetic-ops-secret"

    def __init__(self, patents=()):
        super().__init__()
        self.patents, self.tokens, self._ids = list(patents), set(), count()
        self.searches_left, self.per_minute = 10**6, 600_000

    def answer(self, request):
        scheme, _, credentials = request.headers.get("Authorization", "").partition(" ")
        if request.path == "/auth/accesstoken":
            login = base64.b64encode(f"{self.key}:{self.secret}".encode()).decode()
            if (scheme, credentials, request.body) != ("Basic", login, b"grant_type=client_credentials"):
                return self.fault(401, "401", "ClientId is Invalid")
            self.tokens.add(token := f"synthetic-access-{next(self._ids)}")
            return Response({"access_token": token, "expires_in": "1199"})
        if credentials not in self.tokens:
            return self.fault(400, "400", "invalid_access_token")
        self.searches_left -= 1
        if self.searches_left < 0:
            return self.fault(403, "403", "Fair use", {"X-Rejection-Reason": "IndividualQuotaPerHour"})
        first, last = map(int, request.headers["X-OPS-Range"].split("-"))
        terms, start, end = re.fullmatch(r'(.*) and pd within "(\d{8}),(\d{8})"', request.query["q"]).groups()
        if last > 2000 or last - first >= 100 or len(re.sub(r" (and|or) ", " ", terms).split()) > 10:
            return self.fault(400, "CLIENT.InvalidQuery", "The request was invalid")
        start, end = date.fromisoformat(start), date.fromisoformat(end)
        found = [patent for patent in self.patents if start <= patent.published <= end and self._matches(terms, patent)]
        if not found:
            return self.fault(404, "SERVER.EntityNotFound", "No results found")
        body = (
            '<ops:world-patent-data xmlns="http://www.epo.org/exchange" xmlns:ops="http://ops.epo.org">'
            f'<ops:biblio-search total-result-count="{min(len(found), 10_000)}"><ops:search-result>'
            f"{''.join(map(self._document, found[first - 1 : last]))}"
            "</ops:search-result></ops:biblio-search></ops:world-patent-data>"
        )
        lights = f"idle (other=green:1000, search=green:{self.per_minute})"
        return Response(body.encode(), headers={"X-Throttling-Control": lights})

    @staticmethod
    def fault(status, code, message, headers=None):
        return Response(
            f"<fault><code>{code}</code><message>{message}</message></fault>".encode(), status, headers or {}
        )

    @staticmethod
    def _matches(terms, patent):
        def holds(term):
            field, value = term.split("=")
            if field == "cpc":
                return any(_is_in_class(symbol, value) for symbol in patent.cpc)
            return _has_phrase({"pa": patent.applicant, "ta": f"{patent.title}. {patent.abstract}"}[field], value)

        return all(any(map(holds, re.split(r" or (?=\w+=)", group))) for group in terms[1:-1].split(") and ("))

    @staticmethod
    def _document(patent):
        classes = "".join(
            "<patent-classification><section>{}</section><class>{}</class><subclass>{}</subclass>"
            "<main-group>{}</main-group><subgroup>{}</subgroup></patent-classification>".format(
                symbol[0], symbol[1:3], symbol[3], *symbol[4:].split("/")
            )
            for symbol in patent.cpc
        )
        applicants = "".join(
            f'<applicant data-format="{form}"><applicant-name><name>{escape(name)}</name></applicant-name></applicant>'
            for form, name in {"epodoc": f"{patent.applicant}\u2002[US]", "original": patent.applicant.title()}.items()
        )
        abstract = f'<abstract lang="en"><p>{escape(patent.abstract)}</p></abstract>' if patent.abstract else ""
        return f"""<exchange-documents>
            <exchange-document family-id="{patent.number}" country="XA"
                doc-number="{7_000_000 + patent.number}" kind="A1">
            <bibliographic-data>
            <publication-reference><document-id><date>{patent.published:%Y%m%d}</date></document-id></publication-reference>
            <patent-classifications>{classes}</patent-classifications>
            <priority-claims><priority-claim><document-id document-id-type="epodoc">
            <doc-number>XA{202_000_000_000 + patent.number}</doc-number>
            <date>{patent.priority:%Y%m%d}</date></document-id>
            </priority-claim></priority-claims>
            <parties><applicants>{applicants}</applicants></parties>
            <invention-title lang="de">Ein Ding</invention-title>
            <invention-title lang="en">{escape(patent.title)}</invention-title>
            </bibliographic-data>
            {abstract}
            </exchange-document></exchange-documents>"""
