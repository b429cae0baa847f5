from datetime import date

import pytest

import techtrend
from techtrend.core.documents import PAPERS
from techtrend.core.errors import InputError
from techtrend.core.run import utc_now
from techtrend.sources.files.papers.affiliations import organisations_in
from techtrend.sources.files.reader import find_kind, read_files
from techtrend.sources.files.sheet import Hints
from techtrend.storage.loads import store_batch
from techtrend.tasks.runtime.context import reading

# Each file's papers, and its rejected rows, which have no title or no date.
SHAPES = {
    "arxiv-metadata.jsonl": (200, 0),
    "dimensions.csv": (46, 0),
    "ieee-xplore.csv": (100, 0),
    "lens-scholarly.csv": (108, 2),
    "openalex.csv": (8, 0),
    "pubmed.csv": (52, 0),
    "pubmed.nbib": (51, 0),
    "scopus-2023.csv": (107, 13),
    "scopus.bib": (17, 0),
    "scopus.ris": (92, 0),
    "wos-plain.txt": (50, 0),
    "wos-tab-utf16.txt": (20, 0),
    "wos-tab-utf8.txt": (50, 0),
    "wos.bib": (31, 0),
}


def read_path(path):
    [batch] = next(read_files(find_kind("papers"), [path], Hints())).batches
    return batch


@pytest.fixture
def read(tmp_path):
    def run(text, name="papers.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_path(tmp_path / name)

    return run


@pytest.fixture
def stored(home, read):
    """Stores each text as a file of its own, and gives the context."""

    def run(*texts):
        context = reading(home=home.root, even_if_empty=True)
        for number, text in enumerate(texts):
            store_batch(context.warehouse, read(text, f"{number}.csv"))
        return context

    return run


@pytest.mark.parametrize("name", SHAPES)
def test_each_real_export_loads_whole_and_without_people(real_data, name):
    batch = read_path(real_data / "papers" / "shapes" / name)
    assert (len(batch.rows), len(batch.rejected)) == SHAPES[name]
    kept = f"{batch.rows.to_dict('list')} {batch.rejected.to_dict('list')}"
    authors = ("Figueira, J", "Owen-Smith, J", "Tingley", "Alexandratos", "Safarian", "Wagholikar", "Nadolsky", "Zeqi")
    assert [name for name in ("@example.org", "Kinjo", "Corresponding Author", *authors) if name in kept] == []


def test_web_of_science_gives_the_same_papers_as_text_and_as_a_table(real_data):
    plain, table = (
        read_path(real_data / "papers" / "shapes" / f"wos-{shape}.txt").rows for shape in ("plain", "tab-utf8")
    )
    columns = ["paper_id", "title", "published", "date_precision", "affiliations", "doi", "cited_by"]
    assert plain[columns].to_csv() == table[columns].to_csv()


def test_a_month_or_a_year_is_dated_to_its_end(read):
    dates = {
        "2019": ("2019-12-31", "year"),
        "2019.0": ("2019-12-31", "year"),
        "1970": ("1970-12-31", "year"),
        "2019-01-01": ("2019-12-31", "year"),
        "2019 Spring": ("2019-12-31", "year"),
        str(utc_now().year): (f"{utc_now().year}-12-31", "year"),
        "2020-02": ("2020-02-29", "month"),
        "2019 Mar-Apr": ("2019-04-30", "month"),
        "NOV 2021": ("2021-11-30", "month"),
        "2019/05//": ("2019-05-31", "month"),
        "2019-03-01": ("2019-03-01", "day"),
        "2010 Nov 6": ("2010-11-06", "day"),
    }
    batch = read("title,published\n" + "".join(f"Paper,{cell}\n" for cell in [*dates, "2099", "soon", ""]))
    assert list(zip(batch.rows["published"].astype(str), batch.rows["date_precision"], strict=True)) == [
        *dates.values()
    ]
    assert [*batch.rejected["reason"]] == ["published is in the future", "published is not a date", "no published"]


def test_one_new_year_among_many_days_is_a_day_and_1970_is_a_placeholder(read):
    days = ["2019-01-01", *(f"2019-03-{day:02}" for day in range(1, 31))]
    assert set(read("title,date\n" + "".join(f"Paper,{day}\n" for day in days)).rows["date_precision"]) == {"day"}
    assert "placeholder" in read("title,date\nOne,1970-01-01\nTwo,2020-05-05\n").rejected["reason"][0]


@pytest.mark.parametrize(
    ("address", "found"),
    [
        ("Dept. of Physics, Rice University, 6100 Main Street, Houston, TX 77005, USA", ["Rice University"]),
        ("Acme Cells Co., Ltd., Golden CO, USA. Electronic address: ann@example.org", ["Acme Cells Co. Ltd"]),
        ("University of California, Davis, CA 95616", ["University of California, Davis"]),
        ("Univ Maryland, College Park, MD", ["Univ Maryland"]),
        ("Lee, A.B., Northvolt, Stockholm, Sweden", ["Northvolt"]),
        ("27291 US Highway 12, Naches, WA 98937, United States", []),
        ("Department of Chemistry, Lyon, France", []),
        ("Unknown Institution", []),
        ("b Northvolt, Stockholm, Sweden", ["Northvolt"]),
    ],
)
def test_only_the_organisation_of_an_address_is_kept(address, found):
    assert organisations_in(address) == found


def test_an_address_that_dimensions_did_not_resolve_is_not_kept(read):
    authors = "Lee, Ann (Texas A&M University, Galveston); Roy, Bo (Acme Cells, 12 Mill Road, Leeds. bo@example.org)"
    batch = read(f'Publication ID,PubYear,Title,Authors Affiliations\npub.1,2020,Sodium cells,"{authors}"\n')
    assert list(batch.rows["affiliations"][0]) == ["Texas A&M University, Galveston", "Acme Cells"]


def test_rejected_rows_name_nobody(read):
    batch = read(
        "authors,title,year,affiliations\n"
        'Ann Lee,,2020,"[Lee, Ann] Rice Univ, Houston, ann@example.org"\n'
        "Ann Lee,Too,many,fields,in,this,row\nAnn Lee,Whole,2020,\n"
    )
    assert len(batch.rejected) == 2 and "Rice Univ" in batch.rejected["content"][0]
    assert not batch.rejected["content"].str.contains("Lee|ann@").any()


def test_the_publishers_line_is_cut_from_an_abstract(read):
    endings = [" © 2020 Elsevier B.V. All rights reserved.", " (C) 2014 A. Lee.", " Published by Elsevier Ltd.", ""]
    abstracts = [f"Cells last (c) longer.{ending}" for ending in endings] + ["© 2018 IEEE. Cells last (c) longer."]
    batch = read("title,year,abstract\n" + "".join(f"Paper,2020,{abstract}\n" for abstract in abstracts))
    assert set(batch.rows["abstract"]) == {"Cells last (c) longer."}


def test_a_record_that_is_cut_short_is_rejected_and_spares_the_others(read):
    ris = "TY  - JOUR\nAU  - Lee, Ann\nTI  \u2013 Sodium\n  cells\nPY  - 2020///\nER  - \n\nTY  - JOUR\nTI  - Solid"
    bib = "@article{a, title={{S}odium cells}, year=2020, author={Lee, Ann}}\n@article{b, author={Lee, Ann}, title={So"
    for batch in (read(ris, "a.ris"), read(bib, "a.bib")):
        assert [*batch.rows["title"]] == ["Sodium cells"] and "cut short" in batch.rejected["reason"][0]
        assert "Lee" not in batch.rejected["content"][0]


def test_bibtex_is_read_without_its_markup(read):
    entry = r"@misc{a, title={Schr{\"o}dinger \& co: 5% more}, year={2020}, month=mar, doi={10.1000/A\_b}}"
    [row] = read(entry, "a.bib").rows.itertuples()
    assert (row.title, f"{row.published:%F}", row.doi) == ("Schrödinger & co: 5% more", "2020-03-31", "10.1000/a_b")


def test_patents_are_refused_as_papers(read):
    with pytest.raises(InputError, match="patents, not papers"):
        read("Lens ID,Title,Publication Year,Applicants\n1,Cell,2020,Acme\n")


def test_copies_merge_by_doi_or_else_by_title_and_year(stored):
    context = stored(
        "id,title,published,doi\n1,Sodium cells,2020,10.1000/A\n2,Editorial,2020,10.1000/b\n"
        "3,Editorial,2020,10.1000/c\n4,Solid cells,2020,\n5,Solid cells,2021,\n",
        "id,title,published,doi,abstract\n1,Other work,2020,,\n7,Na cells,2020-03-04,https://doi.org/10.1000/a,Long.\n"
        "8,SODIUM CELLS.,2020,10.48550/arXiv.1,\n9,Solid-cells,2020,,\n",
    )
    papers = context.read("papers").set_index("paper_id")
    assert sorted(papers["title"]) == [
        "Editorial",
        "Editorial",
        "Other work",
        "Sodium cells",
        "Solid cells",
        "Solid-cells",
    ]
    assert papers.index.is_unique
    assert papers.loc["1", ["abstract", "doi", "date_precision"]].tolist() == ["Long.", "10.1000/a", "day"]


def test_a_year_is_known_from_its_end_and_citations_from_the_load(stored):
    context = stored("title,year,cited by\nSodium cells,2020,7\n")
    assert context.at(date(2020, 12, 30)).documents(PAPERS).empty
    then, now = context.at(date(2020, 12, 31)).documents(PAPERS), context.documents(PAPERS)
    assert then[["dated_by_year", "weight"]].values.tolist() == [[True, 1]]
    assert then["cited_by"].isna().all() and now["cited_by"].tolist() == [7]


def test_a_corrected_file_replaces_its_papers(home, tmp_path):
    path = tmp_path / "papers.csv"
    for title, year in (("Sodim cells", 2020), ("Sodium cells", 2020), ("Sodium cells", 2021)):
        path.write_text(f"id,title,year\n1,{title},{year}\n2,Solid cells,2019\n")
        techtrend.ingest("papers", path, home=home.root)
    rows = techtrend.sql("SELECT title, year(published) FROM papers", home=home.root).rows
    assert rows == [("Solid cells", 2019), ("Sodium cells", 2021)]
