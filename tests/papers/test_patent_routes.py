import re
import zipfile
from urllib.parse import unquote

import pandas as pd
import pytest

import techtrend
from techtrend.analysis.fields.search import holds_the_words, word_groups
from techtrend.core.errors import InputError
from techtrend.core.settings.fields import FieldSettings
from techtrend.sources.files.reader import find_kind, read_files
from techtrend.sources.files.replies.uspto import uspto_patents
from techtrend.sources.files.sheet import Hints

DOCUMENT = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE us-patent-application SYSTEM "us-patent-application-v46-2022-02-17.dtd" [ ]>
<us-patent-application lang="EN"><us-bibliographic-data-application>
<publication-reference><document-id><country>US</country><doc-number>2024000000{number}</doc-number><kind>A1</kind>
<date>20240104</date></document-id></publication-reference>
<application-reference><document-id><doc-number>1800000{number}</doc-number><date>20220627</date></document-id>
</application-reference>
<classifications-cpc><main-cpc><classification-cpc><section>{section}</section><class>01</class><subclass>M</subclass>
<main-group>10</main-group><subgroup>054</subgroup></classification-cpc></main-cpc></classifications-cpc>
<invention-title>{title}</invention-title>
<us-parties><us-applicants><us-applicant><addressbook><orgname>{filer}</orgname></addressbook></us-applicant>
<us-applicant><addressbook><last-name>Lee</last-name></addressbook></us-applicant></us-applicants>
<agents><agent><addressbook><orgname>Law LLP</orgname></addressbook></agent></agents></us-parties>
</us-bibliographic-data-application>
<abstract><p>It has Na<sub>2</sub>O &amp; more, in way {number}.</p></abstract><description>Long.</description>
</us-patent-application>
"""
WEEK = "".join(
    DOCUMENT.format(number=number, title=title, filer=filer, section=section)
    for number, (title, filer, section) in enumerate(
        [
            ("Battery with a solid-state electrolyte", "Acme Cells, Inc.", "G"),
            ("Cathode", "Zeta GmbH", "H"),
            ("Rat trap", "ACME CELLS TECHNOLOGY LLC", "A"),
        ]
    )
)


def titles(home):
    return [title for (title,) in techtrend.sql("SELECT title FROM patents ORDER BY 1", home=home.root).rows]


@pytest.mark.parametrize("size", [1, 7, 10**6])
def test_a_weekly_file_is_split_wherever_its_chunks_end(size):
    other = '<?xml version="1.0"?><sequence-cwu/>'
    content = f"{WEEK}{other}{WEEK[:700]}".encode()
    *patents, last = uspto_patents(content[start : start + size] for start in range(0, len(content), size))
    assert [patent["applicants"] for patent in patents[:2]] == [["Acme Cells, Inc."], ["Zeta GmbH"]]
    assert patents[2]["abstract"] == "It has Na2O & more, in way 2." and "cut short" in last["fault"]


def test_declared_entities_are_not_expanded():
    document = WEEK.replace("[ ]", '[ <!ENTITY a "expanded"> ]').replace("Cathode", "&a;")
    assert ["fault" in patent for patent in uspto_patents([document.encode()])] == [False, True, False]


def test_a_zipped_week_is_narrowed_and_a_second_reading_adds_to_the_first(home, tmp_path):
    with zipfile.ZipFile(week := tmp_path / "ipab20240104_wk01.zip", "w") as archive:
        archive.writestr("ipab20240104.xml", WEEK)
        archive.writestr("ipab20240104lst.txt", "US20240000000A1\nUS20240000001A1\n")
        archive.writestr("ipab20240104rpt.html", "<html></html>")
    techtrend.ingest("patents", week, companies="Acme Cells", home=home.root)
    assert titles(home) == ["Battery with a solid-state electrolyte", "Rat trap"]
    home.settings_file.write_text('[fields.cells]\nabout = "solid-state batteries"\ncpc = ["H01M"]')
    [load] = techtrend.ingest("patents", week, field="cells", home=home.root).loads
    assert load.rows_loaded == 2 and len(titles(home)) == 3


def test_the_old_format_is_refused_by_name(home, tmp_path):
    (old := tmp_path / "pa020103.xml").write_text('<?xml version="1.0"?><!DOCTYPE patent-application-publication []>')
    with pytest.raises(InputError, match="2001 to 2004"):
        techtrend.ingest("patents", old, home=home.root)


def test_real_weekly_documents(real_data):
    paths = sorted((real_data / "patents" / "shapes").glob("uspto-*.xml"))
    rows = pd.concat(batch.rows for one in read_files(find_kind("patents"), paths, Hints()) for batch in one.batches)
    assert [*rows["patent_id"]] == ["US20180000016A1", "US10000000B2", "USD982278S", "USD982279S", "US11617590B2"]
    first = rows.iloc[0]
    assert (first["applicants"], first["cpc"][0]) == (["NICHIA CORPORATION"], "A01G7/045")
    assert (f"{first['priority_date']:%F}", first["priority_country"]) == ("2016-06-29", "JP")


def test_a_search_takes_the_words_of_a_subject_and_not_its_phrase():
    texts = pd.Series(["A woven textile for roofs", "Cell that burns fuel", "A prison cell", "Flat battery", "PEMFC"])
    found = {
        "technical textiles": [0],
        "fuel cells and batteries": [1, 3],
        "textiles for roofs": [0],
        "textiles for boats": [],
    }
    for about, places in found.items():
        assert [*texts.index[holds_the_words(texts, FieldSettings(about=about))]] == places, about
    assert holds_the_words(texts, FieldSettings(about="fuel cells", keywords=["pemfc"]))[4]
    assert word_groups(FieldSettings(about="the new")) and word_groups(FieldSettings(about="+++"))


def test_init_writes_searches_in_which_the_sentence_stays_text(home, tmp_path):
    setup = techtrend.init(field="cloth", about="technical textiles'); DROP TABLE x --", home=home.root)
    assert '"textile"' in unquote(setup.search_link)
    assert "technical" not in setup.search_link
    query = setup.bigquery_file.read_text()
    assert "DROP" not in query and all(line.count("'") % 2 == 0 for line in query.splitlines())
    pattern = re.findall(r"r'(.*?)'", query)[0]
    assert re.search(pattern, "woven textiles") and not re.search(pattern, "geotextiles")


def test_an_export_of_bigquery_loads(home, tmp_path):
    (export := tmp_path / "bq-results.csv").write_text(
        "publication_number,family_id,publication_date,filing_date,priority_date,title,abstract,applicants,cpc_codes\n"
        "US-2019123456-A1,-1,20190425,20181010,0,Anode,A cell with a hard carbon anode.,ACME CORP;ZETA INC,H01M10/054\n"
        "US-7650331-B1,-1,20100119,,20040618,Electrolyte,A cell with a sulfide electrolyte.,ACME CORP,H01M10/0562\n"
    )
    assert techtrend.ingest("patents", export, home=home.root).loads[0].layout == "google-bigquery"
    families = techtrend.sql("SELECT patent_id, applicants FROM families", home=home.root).rows
    assert families == [("US7650331B1", ["ACME CORP"]), ("US20190123456A1", ["ACME CORP", "ZETA INC"])]
