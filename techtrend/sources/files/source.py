"""Finding files and getting at their bytes, through any compression and within the limits."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, Any

from techtrend.core import limits
from techtrend.core.errors import InputError
from techtrend.sources.files.documents import decode, parse_json

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls")
_DATA_SUFFIXES = {
    *(
        ".csv",
        ".tsv",
        ".tab",
        ".txt",
        ".parquet",
        ".json",
        ".jsonl",
        ".ndjson",
        ".xml",
        ".rss",
        ".atom",
        ".rdf",
        ".zip",
    ),
    *(".ciw", ".ris", ".bib", ".nbib"),
    # Not readable, but whoever put one in a folder should be told so.
    *(".ods", ".xlsb", ".numbers", ".7z", ".rar", ".tar", ".tgz", ".zst"),
    *WORKBOOK_SUFFIXES,
    *_DECOMPRESSORS,
}
# zipfile raises RuntimeError for a password, and its subclass NotImplementedError for an unknown method.
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError)


@dataclass
class Source:
    """A file, or one member of a zip archive."""

    path: Path
    member: str | None = None

    @property
    def origin(self) -> str:
        name = f"{self.path}/{self.member}" if self.member else str(self.path)
        return name.encode(errors="replace").decode()

    @property
    def name(self) -> PurePath:
        """The file's own name, without the suffix of its compression."""
        name = PurePath(PurePath(self.origin).name)
        return name.with_suffix("") if name.suffix.lower() in _DECOMPRESSORS else name

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The decompressed stream, with no limit on its length. `chunks` and `read` apply the limits."""
        decompress = _DECOMPRESSORS.get(PurePath(self.origin).suffix.lower())
        with _reporting_damage(), ExitStack() as opened:
            if self.member:
                stream = opened.enter_context(opened.enter_context(zipfile.ZipFile(self.path)).open(self.member))
            else:
                stream = opened.enter_context(self.path.open("rb"))
            yield decompress(stream) if decompress else stream

    def chunks(self) -> Iterator[bytes]:
        """For formats that are streamed: any length, but no more than the allowed expansion."""
        size = 0
        with self.open() as stream:
            packed = self.path.stat().st_size
            while chunk := stream.read(limits.MIB):
                size += len(chunk)
                check_expansion(size, packed)
                yield chunk

    @cached_property
    def head(self) -> bytes:
        """The first few thousand bytes, for telling formats apart."""
        with self.open() as stream:
            return stream.read(4096)

    @property
    def opening(self) -> str:
        """How the text starts, in ASCII whatever the encoding, without leading space."""
        return self.head.replace(b"\0", b"").decode("ascii", errors="ignore").lstrip()

    def read(self) -> bytes:
        if not self.member:
            check_size(self.path.stat().st_size)
        # Unlike a bytearray, this hands its content over without a second copy.
        whole = io.BytesIO()
        for chunk in self.chunks():
            whole.write(chunk)
            check_size(whole.tell())
        return whole.getvalue()

    @cached_property
    def json(self) -> Any:
        """The parsed document, or None if this is no JSON. JSON Lines give a list."""
        start = "".join(self.opening.split())
        return parse_json(decode(self.read())) if start.startswith(("{", "[{", "[[", "[]")) else None


def check_size(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise InputError(
            f"It holds more than {limits.MAX_FILE_BYTES // limits.MIB:,} MiB, the limit for one file."
            " Split it, or keep only the rows that you need."
        )


def check_expansion(size: int, packed: int) -> None:
    if size > max(limits.EXPANSION_ALLOWANCE_BYTES, packed * limits.MAX_EXPANSION):
        raise InputError(
            f"It expands to more than {limits.MAX_EXPANSION} times its size, the limit for a compressed file."
            " If you trust it, unpack it or save it as CSV first."
        )


def files_under(path: Path) -> list[Path]:
    """The file itself, or a folder's data files at any depth, in order of name."""
    if path.is_dir():
        return sorted(found for found in path.rglob("*") if found.is_file() and _holds_data(found.relative_to(path)))
    return [path]


def sources_in(path: Path) -> list[Source]:
    if path.suffix.lower() != ".zip":
        return [Source(path)]
    with _reporting_damage(), zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if _holds_data(PurePath(member.filename))]
    if not 0 < len(members) <= limits.MAX_ARCHIVE_MEMBERS:
        raise InputError(
            f"It holds {len(members):,} data files, where 1 to {limits.MAX_ARCHIVE_MEMBERS:,} can be read."
        )
    # Beside its XML, a weekly archive of the USPTO has a list of the numbers in it.
    members = [member for member in members if not re.fullmatch(r"ip[ag]b\d+lst\.txt", member.filename)]
    check_expansion(sum(member.file_size for member in members), path.stat().st_size)
    return [Source(path, name) for name in sorted(member.filename for member in members)]


def _holds_data(name: PurePath) -> bool:
    """Not what editors and operating systems leave beside data."""
    litter = any(part.startswith((".", "~$", "__MACOSX")) for part in name.parts) or name.stem.lower() == "readme"
    return name.suffix.lower() in _DATA_SUFFIXES and not litter


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"It cannot be read: {cause}. Check the file, or download it again.") from None
