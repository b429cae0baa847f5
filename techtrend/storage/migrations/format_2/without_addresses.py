"""Format 1 stored each feed's whole address, and the contact that is given to the SEC. Both are cleared."""

import json
import re
from collections.abc import Callable
from urllib.parse import urlsplit

from duckdb import DuckDBPyConnection

from techtrend.core.privacy import feed_name, outlet, public_settings, without_address

_FEED_WORDS = re.compile(r"^(www|feeds?|rss)\.(?=.*\.)|/(feeds?|rss|atom|index|headlines)\b(?!-)|\.(xml|rss|atom)$")
_FETCHED = "kind = 'news' AND layout IN ('feed', 'wordpress') AND query LIKE 'http%'"
_OUTLETS = "SELECT schema_name || '.' || table_name FROM duckdb_columns() WHERE schema_name IN ('observed', 'computed')"


def migrate(connection: DuckDBPyConnection) -> None:
    urls = {url for (url,) in connection.execute(f"SELECT DISTINCT query FROM loads WHERE {_FETCHED}").fetchall()}
    for (text,) in connection.execute("SELECT DISTINCT settings FROM runs WHERE settings ^@ '{'").fetchall():
        settings = json.loads(text)
        for section in (settings.get("sources", {}), *settings.get("fields", {}).values()):
            urls.update(section.get("feeds", ()), section.get("wordpress", ()))
    _rewrite(connection, "runs", "settings", public_settings, "settings ^@ '{'")

    outlets = {_old_outlet(url): outlet(url) for url in sorted(urls) if _old_outlet(url) != outlet(url)}
    marks = {f"{word} {url}": f"{word} {feed_name(url)}" for word in ("feed", "wordpress") for url in urls}
    longest_first = sorted(urls, key=lambda url: (-len(url), url))

    def cleared(text: str) -> str:
        named = [url for url in longest_first if url in text or _old_outlet(url) in text]
        for url in named:
            text = text.replace(url, feed_name(url))
        for url in named:
            text = without_address(text.replace(_old_outlet(url), outlet(url)), url)
        return text

    _rewrite(connection, "watermarks", "name", lambda name: marks.get(name, name))
    _rewrite(connection, "loads", "origin", lambda name: outlets.get(name, name), _FETCHED)
    _rewrite(connection, "loads", "query", feed_name, _FETCHED)
    for (table,) in connection.execute(f"{_OUTLETS} AND column_name = 'source'").fetchall():
        _rewrite(connection, table, "source", lambda name: outlets.get(name, name))
    fetched_rows = "load_id IN (SELECT load_id FROM loads WHERE layout IN ('feed', 'wordpress'))"
    _rewrite(connection, "rejected_rows", "content", cleared, fetched_rows)
    texts = {"sources": ("source", "problem"), "computed.notices": ("subject", "message")}
    for table, columns in texts.items():
        for column in columns:
            _rewrite(connection, table, column, cleared)


def _old_outlet(url: str) -> str:
    parts = urlsplit(url)
    host, path = (_FEED_WORDS.sub("", part) for part in (parts.netloc.lower(), parts.path.rstrip("/")))
    return host + path + (f"?{parts.query}" if parts.query else "")


def _rewrite(
    connection: DuckDBPyConnection, table: str, column: str, change: Callable[[str], str], where: str = "true"
) -> None:
    values = connection.execute(f"SELECT DISTINCT {column} FROM {table} WHERE {column} NOT NULL AND {where}").fetchall()
    if changes := {old: new for (old,) in values if (new := change(old)) != old}:
        connection.execute(
            f"""UPDATE {table} SET {column} = new FROM (SELECT unnest(?) AS old, unnest(?) AS new)
            WHERE {column} = old AND {where}""",
            [list(changes), list(changes.values())],
        )
