"""Splitting delimited text into rows, so that one broken row costs only itself."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator

from techtrend.core import limits
from techtrend.core.errors import InputError
from techtrend.sources.files.documents import field_too_long

csv.field_size_limit(limits.MAX_FIELD_CHARACTERS)

_LINE = re.compile(r"[^\r\n]+(?:\r{0,2}\n|\r)?|\r{0,2}\n|\r")
_SNIFFED_CHARACTERS = 2000
_MOST_LINES_READ_AGAIN = 1_000_000


def lines_of(text: str) -> Iterator[str]:
    """Not `splitlines`, which also breaks at characters that occur inside abstracts."""
    return map(re.Match.group, _LINE.finditer(text))


def separator_of(line: str) -> str:
    try:
        return csv.Sniffer().sniff(line[:_SNIFFED_CHARACTERS].strip("\r\n "), ",;\t|").delimiter
    except csv.Error:
        return ","


def split_line(line: str, separator: str) -> list[str]:
    line = line[: limits.MAX_FIELD_CHARACTERS]
    return next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True), [])


def numbered_rows(
    lines: Iterator[str], separator: str, number: int, reject: Callable[[int, str, str], None]
) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line. `number` is that of the first of `lines`."""
    again: deque[str] = deque()
    taken: list[str] = []
    read_again = 0

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for row in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                yield number, row
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise field_too_long() from None
        # A stray quotation mark. Its line is taken alone, so that it cannot swallow the rows after it.
        line, *swallowed = taken
        if (read_again := read_again + len(swallowed)) > _MOST_LINES_READ_AGAIN:
            raise InputError(f"Its quotation marks do not pair up, as on line {number}. Export it again.")
        if separator == "\t":
            # Tab-separated text is mostly written without any quoting.
            yield number, line.rstrip("\r\n").split(separator)
        elif line.count('"') % 2:
            reject(number, "a quotation mark is never closed", line.strip())
        else:
            yield number, split_line(line, separator)
        again.extendleft(reversed(swallowed))
        number += 1
        taken.clear()
