"""What holds for both files: where they are kept, what they disclose, and that another program opens them."""

import re
import shutil
import subprocess
from datetime import date

import pandas as pd
import pytest
from PIL import Image

import techtrend
from techtrend.core.batch import Batch
from techtrend.core.errors import SettingsError
from techtrend.core.tables.inputs import PATENTS
from techtrend.storage.loads import store_batch
from techtrend.storage.warehouse import Warehouse
from tests.brief.sample import store_results
from tests.office.files import about, deck_of, unpacked, words_on, workbook_of

FORMATS = ("xlsx", "pptx")


def load_a_lens_export(home):
    rows = pd.DataFrame({"patent_id": ["US1234567B2"], "title": "A lidar", "publication_date": date(2020, 1, 1)})
    store_batch(Warehouse(home), Batch(PATENTS, rows, "/srv/takeover-plans/export.csv", "Lens CSV"))


def test_the_command_prints_a_path_and_overwrites_nothing(home, cli):
    store_results(home)
    assert cli("report", "--format", "pptx").stdout.splitlines()[-1] == str(home.reports / "brief-2024-03-08-run1.pptx")
    techtrend.brief(home=home.root, format="xlsx")
    for suffix in FORMATS:
        path = techtrend.brief(home=home.root, format=suffix)
        assert path == home.reports / f"brief-2024-03-08-run1.{suffix}"
        path.write_bytes(b"edited")
        assert techtrend.brief(home=home.root, format=suffix).name == f"brief-2024-03-08-run1-2.{suffix}"
        assert path.read_bytes() == b"edited"


def test_sources_are_credited_and_no_folder_is_named(home):
    load_a_lens_export(home)
    store_results(home, notices=[("error", None, "/srv/takeover-plans/news.csv was not loaded.")])
    for suffix in FORMATS:
        text = unpacked(techtrend.brief(home=home.root, format=suffix).read_bytes())
        assert "Data sourced from The Lens" in text
        assert "news.csv was not loaded" in text
        assert "takeover-plans" not in text
        assert str(home.root) not in text
        assert set(re.findall("<(?:dc:creator|cp:lastModifiedBy)>([^<]+)", text)) == {"techtrend"}


def test_the_lens_logo_is_shown_or_refused(home, tmp_path):
    home.create()
    home.settings_file.write_text(f"[brief]\nlens_logo = '{tmp_path / 'logo.png'}'")
    load_a_lens_export(home)
    store_results(home)
    (tmp_path / "logo.png").write_text("<svg/>")
    with pytest.raises(SettingsError, match="lens_logo"):
        deck_of(home)
    Image.new("RGB", (40, 10)).save(tmp_path / "logo.png")
    assert [shape.image.size for shape in deck_of(home).slides[-1].shapes if hasattr(shape, "image")] == [(40, 10)]


def test_made_up_data_and_outdated_results_are_marked_on_every_slide_and_page(home):
    home.create()
    home.settings_file.write_text("synthetic = true")
    load_a_lens_export(home)
    store_results(home)
    assert "outdated" not in about(workbook_of(home))
    techtrend.undo(1, home=home.root)
    book = workbook_of(home)
    places = [about(book), *(sheet.oddHeader.left.text for sheet in book), *map(words_on, deck_of(home).slides)]
    assert all("Synthetic data" in text and "outdated" in text for text in places)


@pytest.mark.skipif(not (shutil.which("soffice") and shutil.which("pdftotext")), reason="needs LibreOffice and poppler")
def test_libreoffice_opens_both_and_long_names_stay_on_the_slides(home, tmp_path):
    store_results(
        home, families=30, text=lambda text: f"{text} {'with an exceedingly LONG NAME ' * 8}{'固态电池' * 20}"
    )
    files = [
        shutil.copy(techtrend.brief(home=home.root, format=suffix), tmp_path / f"{suffix}.{suffix}")
        for suffix in FORMATS
    ]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", tmp_path, *files], check=True)

    def read(name, *options):
        return subprocess.run(
            ["pdftotext", *options, tmp_path / name, "-"], check=True, capture_output=True, text=True
        ).stdout

    assert "Organisations by trend" in read("xlsx.pdf")
    pages = read("pptx.pdf", "-bbox").split("<page ")[1:]
    assert len(pages) == len(deck_of(home).slides)
    for page in pages:
        boxes = [
            tuple(map(float, box)) for box in re.findall(r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)"', page)
        ]
        assert len(boxes) > 20
        assert all(left >= 44 and right <= 916 and top >= 20 and bottom <= 532 for left, top, right, bottom in boxes)
        # No word's middle lies within another word.
        middles = [((left + right) / 2, (top + bottom) / 2) for left, top, right, bottom in boxes]
        assert all(sum(box[0] < x < box[2] and box[1] < y < box[3] for box in boxes) <= 1 for x, y in middles)
