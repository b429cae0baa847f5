"""A profile of one company, or of several, as a workbook."""

from techtrend.core.documents import PATENTS
from techtrend.core.profile import Profile
from techtrend.core.settings import Settings
from techtrend.report import notes
from techtrend.report.office.columns import (
    countries_sheet,
    documents_sheet,
    finding_columns,
    labelled,
    period_columns,
    years_sheet,
)
from techtrend.report.office.sheets import About, Cell, Column, Sheet, write_workbook
from techtrend.report.profile import profile_parts
from techtrend.report.record import credits
from techtrend.report.wording import day, listed

_COMPANY, _IN_ALL = Column("company", "Company"), Column("documents", "Families in all", Cell.COUNT)
# Each company has its own two periods, which the first sheet gives.
_PERIODS = period_columns(None, PATENTS)


def profile_workbook(profile: Profile, settings: Settings) -> bytes:
    parts = profile_parts(profile, settings)
    about = About(
        f"Profile: {listed(profile.names, len(profile.names))}, {day(profile.as_of)}",
        profile.as_of,
        parts["headline"],
        [parts["standfirst"], parts["method"]],
        notes.warnings(synthetic=profile.synthetic),
        parts["slices"],
        credits(parts["sources"], [PATENTS.name]),
    )
    return write_workbook(about, _sheets(profile))


def _sheets(profile: Profile) -> list[Sheet]:
    companies = [
        _COMPANY,
        _IN_ALL,
        Column("first_date", "First published", Cell.DATE),
        Column("last_date", "Last published", Cell.DATE),
        *_PERIODS,
        Column("period_before_start", "“Before” starts", Cell.DATE),
        Column("period_recent_start", "“Lately” starts", Cell.DATE),
        Column("period_end", "“Lately” ends", Cell.DATE),
    ]
    technologies = [
        Column("name", "Technology"),
        _COMPANY,
        _IN_ALL,
        Column("share", "Share in all", Cell.SHARE),
        Column("rival_share", "Rivals' share", Cell.SHARE),
        Column("position", "Position"),
        *_PERIODS,
        Column("mixed", "Mixed"),
        Column("key_phrases", "Key phrases", widest=70),
    ]
    new = [
        Column("name", "Subject"),
        _COMPANY,
        Column("documents_recent", "Families lately", Cell.COUNT),
        Column("first_date", "First published", Cell.DATE),
        Column("title", "A typical patent", widest=60),
        Column("url", "Link", Cell.LINK),
    ]
    gaps = [
        Column("name", "Technology"),
        Column("our_families", "Our families", Cell.COUNT),
        Column("rival_families", "Rivals' families", Cell.COUNT),
        Column("rivals", "Rivals", widest=60),
    ]
    entrants = [
        _COMPANY,
        Column("name", "Technology"),
        Column("families", "Families", Cell.COUNT),
        Column("first_seen", "First published", Cell.DATE),
    ]
    name, *changes = (column for column in finding_columns(None, PATENTS) if column.key != "companies")
    moves = labelled(profile.moves)
    keys = ["company", "finding_id"]
    move_years = (
        moves[[*keys, "name"]].astype("str").merge(profile.move_series.astype(dict.fromkeys(keys, "str")), on=keys)
    )
    years = [_COMPANY, Column("year", "Year", Cell.YEAR), Column("documents", "Families", Cell.COUNT)]
    return [
        Sheet(
            "Companies", "What is loaded of each, and the two periods that are compared.", profile.companies, companies
        ),
        Sheet("Moves", "What each is moving into and out of.", moves, [name, _COMPANY, *changes]),
        years_sheet("Moves by year", move_years, [name, _COMPANY], PATENTS),
        Sheet(
            "Technologies",
            f"Shares are of the company's own families. {notes.on_mixed(PATENTS)}",
            labelled(profile.technologies),
            technologies,
        ),
        Sheet("New subjects", "Those that began in the recent period.", labelled(profile.new), new),
        Sheet("Our gaps", "Rivals are here and we are not.", labelled(profile.filing_gaps), gaps),
        Sheet("New rivals", "Who has newly entered a technology.", labelled(profile.new_entrants), entrants),
        Sheet(
            "Families by year",
            "By year of first publication. The first and last may be incomplete.",
            profile.years,
            years,
        ),
        countries_sheet(labelled(profile.countries), [_COMPANY, *_PERIODS, _IN_ALL]),
        documents_sheet(
            "Documents",
            "Every family that was analysed, the newest first.",
            labelled(profile.documents, ["technology"]).replace({"period": {"before": "Before", "recent": "Lately"}}),
            [_COMPANY, Column("technology", "Technology", widest=26), Column("period", "Compared in")],
            PATENTS,
            synthetic=profile.synthetic,
        ),
    ]
