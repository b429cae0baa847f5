"""arXiv's records of one category, through OAI-PMH.

It selects by the day of a record's last change, not of its submission, so part of a harvest is a fair sample of no
year. Rows name their harvest, and are analysed once a watermark of that name says that it has been completed.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from xml.etree.ElementTree import Element, ParseError, fromstring

import pandas as pd

from techtrend.core.batch import Batch
from techtrend.core.errors import SourceError
from techtrend.sources.files.documents import check_xml
from techtrend.sources.files.kinds.papers import paper_batch
from techtrend.sources.files.replies.papers import arxiv_raw_papers
from techtrend.sources.http import Http, Reply, WrongShape
from techtrend.sources.marks import Covered, Mark, Span

NAME, LAYOUT = "arXiv", "arxiv"
GAP_SECONDS = 3.0
"""arXiv's terms of use."""
_OAI = "{http://www.openarchives.org/OAI/2.0/}"
_GROUPS_BESIDES_PHYSICS = ("cs", "econ", "eess", "math", "q-bio", "q-fin", "stat")
_DAY, _LONGEST_WINDOW_DAYS = timedelta(days=1), 366


def oai_set(category: str) -> str:
    """cs.LG is cs:cs:LG, and quant-ph is physics:quant-ph."""
    archive = category.partition(".")[0]
    return f"{archive if archive in _GROUPS_BESIDES_PHYSICS else 'physics'}:{category.replace('.', ':')}"


class Arxiv:
    def __init__(self, http: Http, url: str) -> None:
        self._http, self._url = http, url

    def harvest(
        self,
        category: str,
        name: str,
        mark: Callable[[str], Mark],
        wanted: Span,
        keep: Callable[[pd.DataFrame], pd.Series],
    ) -> Iterator[Batch | None]:
        """The papers submitted in `wanted` that `keep` marks. `mark` gives the watermark of a name."""
        covered, window = Covered(mark(f"{name} days")), mark(f"{name} window")
        days = int(window.value or _LONGEST_WINDOW_DAYS)
        gaps = covered.gaps(*wanted, late=2 * _DAY)
        while gaps:
            start, end = max(gaps[0][0], gaps[0][1] - days * _DAY), gaps[0][1]
            for batch, last in self.pages(category, start, end):
                rows = batch.rows[keep(batch.rows) & (batch.rows["published"] >= wanted[0])]
                # A page's token expires overnight. If time runs out, the next fetch tries half the window instead.
                marks = {window.name: str(days if last else max(days // 2, 1))}
                if last:
                    marks |= covered.add(start, end)
                    gaps = covered.gaps(*wanted)
                    marks |= {} if gaps else {name: "complete"}
                yield replace(batch, rows=rows.assign(harvest=name), query=name, watermarks=marks)
            yield None

    def pages(self, category: str, start: datetime, end: datetime) -> Iterator[tuple[Batch, bool]]:
        """Each page of the records last changed in a span of days, and whether it is the last."""
        query = {"metadataPrefix": "arXivRaw", "set": oai_set(category)}
        query |= {"from": f"{start:%Y-%m-%d}", "until": f"{end - _DAY:%Y-%m-%d}"}
        while query:
            reply = self._http.request("GET", self._url, params={"verb": "ListRecords", **query}, parse=_parse)
            error = reply.find(f"{_OAI}error")
            if error is not None and error.get("code") != "noRecordsMatch":
                cause = f"{error.get('code')} ({(error.text or '').strip()[:200]})"
                raise SourceError(f"{NAME} answered {cause}. Check that {category} is one of its categories.")
            token = (reply.findtext(f".//{_OAI}resumptionToken") or "").strip()
            yield paper_batch(arxiv_raw_papers(reply), NAME, LAYOUT), not token
            query = {"resumptionToken": token} if token else {}


def _parse(reply: Reply) -> Element:
    check_xml(reply.content)
    try:
        root = fromstring(reply.content.lstrip())
    except ParseError:
        raise WrongShape(f"it sent no complete XML: {reply.summary}") from None
    if root.find(f"{_OAI}ListRecords") is None and root.find(f"{_OAI}error") is None:
        raise WrongShape(f"it sent no list of records: {reply.summary}")
    return root
