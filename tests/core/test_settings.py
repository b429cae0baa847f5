import re
import tomllib

import pytest

import techtrend
from techtrend.core.errors import InputError, SettingsError
from techtrend.core.settings import Settings, load_settings
from techtrend.core.settings.fields import FieldSettings
from techtrend.core.settings.file import settings_template


def settings_from(home, text, encoding="utf-8"):
    home.create()
    home.settings_file.write_text(text, encoding=encoding)
    return load_settings(home)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("sede = 1", "sede"),
        ("_env_file = 'x'", "_env_file"),
        ("[prices]\ntrails = 3", "prices.trails"),
        ("[[watchlist]]\nname = 'A'\ntiker = 'A'", "watchlist.0.tiker"),
        ("[fields.x]\nabout = 'batteries'\ncpc = ['batteries']", "fields.x.cpc"),
        ("[fields.'../x']\nabout = 'batteries'", "../x"),
        ("seed = 'many'", "seed"),
        ("seed = ", "line 1"),
    ],
)
def test_a_mistake_is_an_error_that_names_it(home, text, named):
    with pytest.raises(SettingsError, match=re.escape(named)):
        settings_from(home, text + "\n")


def test_a_token_put_in_the_settings_is_not_echoed(home):
    with pytest.raises(SettingsError) as refusal:
        settings_from(home, "lens_token = 'hunter2'")
    assert "hunter2" not in str(refusal.value)


def test_variables_override_the_file_key_by_key(home, monkeypatch):
    monkeypatch.setenv("TECHTREND_PRICES__TRIALS", "7")
    settings = settings_from(home, "seed = 3\n[prices]\ntrials = 2", encoding="utf-8-sig")
    assert (settings.seed, settings.prices.trials) == (3, 7)


def test_every_default_in_the_template_is_the_real_one():
    sections = settings_template().partition("# [[watchlist]]")[0]
    uncommented = re.sub(r"^# (\w+ = (?!\.\.\.))", r"\1", sections, flags=re.MULTILINE)
    keys = tomllib.loads(uncommented)
    assert keys["seed"] == 0 and keys["prices"]
    assert Settings(**keys).model_dump() == Settings().model_dump()


def test_init_adds_a_field_and_keeps_the_users_file(home):
    mine = "# Mine.\nseed = 5  # lucky\n"
    settings_from(home, mine)
    setup = techtrend.init(home=home.root, field="ai-chips", about='chips and "hardware" for AI')
    assert home.settings_file.read_text().startswith(mine)
    assert load_settings(home).fields["ai-chips"].about == 'chips and "hardware" for AI'
    assert setup.search_link.startswith("https://www.lens.org/") and setup.patent_inbox.is_dir()


def test_init_refuses_a_field_that_would_break_the_file(home):
    techtrend.init(home=home.root)
    before = home.settings_file.read_text()
    with pytest.raises(InputError, match="default"):
        techtrend.init(home=home.root, field="default")
    assert home.settings_file.read_text() == before


@pytest.mark.parametrize(
    ("about", "groups"),
    [
        ("batteries and energy storage", [["batteries", "energy storage"]]),
        ("Chips and hardware for AI.", [["Chips", "hardware"], ["AI"]]),
        ("all-solid-state cells, in-wheel motors", [["all-solid-state cells", "in-wheel motors"]]),
    ],
)
def test_a_sentence_becomes_a_search(about, groups):
    assert FieldSettings(about=about).search_groups() == groups
