"""Who is behind the documents of a trends run, and where they are filed."""

from techtrend.core.tables import Column, Table

SCOPE = "scope"
_SUBJECT = (
    Column("subject", "VARCHAR", "scope (all the run's documents), trend or finding", required=True),
    Column("subject_id", "VARCHAR", "the trend_id or finding_id; scope for the scope", required=True),
)
_COUNTS = (
    Column("documents", "INTEGER", "of any date; for a finding, of the two periods", required=True),
    Column("documents_before", "INTEGER", "in the earlier period of `trend_windows`", required=True),
    Column("documents_recent", "INTEGER", "in the recent period", required=True),
    Column("share_before", "DOUBLE", "of the subject's documents in the earlier period; 0.08 is 8%"),
    Column("share_recent", "DOUBLE", "of those in the recent period"),
)

ORGANISATIONS = Table(
    "organisations",
    "computed",
    "one applicant or affiliation of the analysed documents, with its spellings and subsidiaries joined",
    (
        Column("name", "VARCHAR", "as in `companies` and `company` elsewhere, which leave people out", required=True),
        Column("kind", "VARCHAR", "company, university, government, person or other", required=True),
        Column("country", "VARCHAR", "its home in two letters, if the company list, its name or priorities show it"),
        Column("spellings", "VARCHAR[]", "as the sources write it", required=True),
        Column("documents", "INTEGER", "a joint one counts for each of its filers", required=True),
    ),
    key=("name",),
)

ORGANISATION_MERGES = Table(
    "organisation_merges",
    "computed",
    "one pair of spellings that were joined, and why",
    (
        Column("organisation", "VARCHAR", "a row of `organisations`", required=True),
        Column("spelling", "VARCHAR", "one of its spellings", required=True),
        Column("joined_to", "VARCHAR", "another", required=True),
        Column("rule", "VARCHAR", "the evidence, such as same words, subsidiary or family members", required=True),
    ),
    key=("spelling", "joined_to"),
)

LEADERS = Table(
    "leaders",
    "computed",
    "one organisation that leads a subject in either period, or has entered or left it",
    (
        *_SUBJECT,
        Column("rank", "INTEGER", "among all the subject's organisations, by recent documents", required=True),
        Column("organisation", "VARCHAR", "a row of `organisations`", required=True),
        Column("kind", "VARCHAR", "its kind", required=True),
        *_COUNTS,
        Column("movement", "VARCHAR", "newcomer, left or null"),
    ),
    key=("subject_id", "organisation"),
)

CONCENTRATION = Table(
    "concentration",
    "computed",
    "how one subject's documents of one period are spread over organisations and their kinds",
    (
        *_SUBJECT,
        Column("period", "VARCHAR", "before, recent or all", required=True),
        Column("documents", "INTEGER", "the subject's", required=True),
        Column("named", "INTEGER", "those that name an organisation or a person", required=True),
        Column("organisations", "INTEGER", "distinct ones, without people", required=True),
        Column("top_five_share", "DOUBLE", "of the named documents, those with one of the five largest"),
        Column("effective_organisations", "DOUBLE", "1 / the Herfindahl index: as many equal ones would give the same"),
        Column("by_companies", "INTEGER", "documents with a company among their filers", required=True),
        Column("by_universities", "INTEGER", "with a university", required=True),
        Column("by_government", "INTEGER", "with a public body or institute", required=True),
        Column("by_people", "INTEGER", "with only people", required=True),
    ),
    key=("subject_id", "period"),
)

COUNTRIES = Table(
    "countries",
    "computed",
    "one patent office at which a subject's families were first filed, or are protected",
    (
        *_SUBJECT,
        Column("role", "VARCHAR", "first filed, or protected: applied for or granted, as loaded", required=True),
        Column(
            "country", "VARCHAR", "two letters; EP and WO are the European and international offices", required=True
        ),
        Column("country_name", "VARCHAR", "in English", required=True),
        *_COUNTS,
        Column("by_priority", "INTEGER", "first filed: the documents placed by a priority, not by a publication"),
    ),
    key=("subject_id", "role", "country"),
)
