"""The manual stays true."""

import re
import shlex
from pathlib import Path

import techtrend
from techtrend.storage.dictionary import data_dictionary

ROOT = Path(__file__).parents[2]


def test_the_readme_leads_from_one_lens_export_to_a_fields_brief(home, cli, real_data):
    section = (ROOT / "README.md").read_text().partition("## Your own field")[2]
    commands = [shlex.split(line) for line in section.split("```")[1].splitlines()[1:]]
    assert 0 < len(commands) <= 4
    export = real_data / "patents/shapes/metal-air-batteries_families_in_rest.xlsx"
    for program, *arguments in commands:
        assert program == "techtrend"
        printed = cli(*(export if argument == "lens-export.csv" else argument for argument in arguments)).stdout
    brief = Path(printed.splitlines()[-1]).read_text()
    trends = techtrend.sql("SELECT name, families FROM trends WHERE scope = 'batteries'", home=home.root).rows
    assert sum(families for _, families in trends) > 550
    assert any("batter" in name.lower() and name in brief for name, _ in trends)


def test_the_data_dictionary_is_current():
    assert (ROOT / "docs/tables.md").read_text() == data_dictionary(), "run `make docs`"


def test_every_link_between_pages_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
