"""Keeping tokens out of messages and logs."""

import logging
from functools import reduce
from urllib.parse import quote, quote_plus

from techtrend.core.privacy import without_address

_spellings: set[str] = set()
_addresses: set[str] = set()


def keep_secret(token: str) -> None:
    _spellings.update({token, quote(token), quote_plus(token), repr(token)[1:-1]} - {""})


def keep_out_of_logs(url: str) -> None:
    """For a feed's address, whose path or query may be its password."""
    _addresses.add(url)


def redact(text: str) -> str:
    for spelling in sorted(_spellings.copy(), key=len, reverse=True):
        text = text.replace(spelling, "***")
    return text


def _redact_record(record: logging.LogRecord) -> bool:
    record.msg, record.args = reduce(without_address, _addresses.copy(), redact(record.getMessage())), None
    return True


# These log whole addresses, and some services take their key in the address.
for _name in ("urllib3.connection", "urllib3.connectionpool"):
    logging.getLogger(_name).addFilter(_redact_record)
