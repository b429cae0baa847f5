"""Stories, each once.

Two rows are copies if they have the same title on the same day, or the same address together with either the same
title or dates within a week. A story has the date and title of its first copy, and the richest of the other fields.
"""

# Each pattern is the slow part of storing a story, so plain replacements go first and leave it little to do.
_LETTERS = r"regexp_replace(replace(lower(title), ' ', ''), '[^\pL\pN+#]+', '', 'g')"
_TRACKING = r"[?&](utm_\w+|fbclid|gclid|ref|src|source|smid|mod|ncid|cmpid|guccounter)=[^&#]*|#(\.|[^#]*=).*"
_UNTRACKED = f"if(contains(url, '=') OR contains(url, '#'), regexp_replace(url, '{_TRACKING}', '', 'g'), url)"
_ADDRESS = f"rtrim(replace(replace(replace({_UNTRACKED}, '//www.', '//'), 'https://', ''), 'http://', ''), '/?')"
_FRONT_PAGE = "^(https?://)?[^/?]*/?([?]utm_.*)?$"

# Worked out once, as rows are stored, so that every later query compares numbers and not text.
KEYS = {
    "title_key": f"(md5_number(ifnull(nullif({_LETTERS}, ''), title)) >> 64)::UBIGINT",
    "url_key": f"if(regexp_matches(url, '{_FRONT_PAGE}'), NULL, (md5_number({_ADDRESS}) >> 64)::UBIGINT)",
}

# An address that has borne more titles than this is a changelog or a front page, not a story.
_MOST_TITLES = 3

NEWS = f"""
    WITH seen AS NOT MATERIALIZED (
        SELECT *, hash(title_key, known_from) AS headline FROM observed.news WHERE known_from <= $as_of
    ),
    at_shared_address AS (
        SELECT url_key, title_key, headline, published_at FROM seen
        WHERE url_key IN (SELECT url_key FROM seen GROUP BY url_key HAVING min(headline) <> max(headline))
    ),
    addresses AS (
        SELECT url_key, min({{'published_at': published_at, 'title_key': title_key, 'headline': headline}}) AS earliest
        FROM at_shared_address GROUP BY url_key HAVING count(DISTINCT title_key) <= {_MOST_TITLES}
    ),
    retold AS (
        SELECT headline, min(earliest).headline AS story FROM at_shared_address JOIN addresses USING (url_key)
        WHERE title_key = earliest.title_key OR published_at < earliest.published_at + INTERVAL 7 DAY
        GROUP BY headline
    ),
    copied AS (
        SELECT headline, coalesce(story, headline) AS story
        FROM (SELECT headline FROM seen GROUP BY headline HAVING count(*) > 1) FULL JOIN retold USING (headline)
    )
    SELECT published_at, title, url, summary, source FROM seen ANTI JOIN copied USING (headline)
    UNION ALL
    SELECT
        min(published_at),
        arg_min(title, (published_at, title)),
        arg_min(url, (url_key IS NULL, published_at, length(url), url)),
        arg_max(summary, (length(summary), summary)),
        arg_min(source, (published_at, source))
    FROM seen JOIN copied USING (headline) GROUP BY story
    ORDER BY published_at, title
"""

VIEWS = {"news": NEWS}
