import pandas as pd
import pytest

from techtrend.analysis.news.tokens import phrase_of
from techtrend.analysis.phrases.matching import holds
from techtrend.analysis.phrases.plurals import possible_singulars, singular

PAIRS = """
    cookie/cookies movie/movies calorie/calories tie/ties battery/batteries cache/caches niche/niches switch/switches
    approach/approaches analysis/analyses prosthesis/prostheses lens/lenses metalens/metalenses bus/buses
    apparatus/apparatuses adenovirus/adenoviruses echo/echoes shoe/shoes shelf/shelves valve/valves matrix/matrices
    box/boxes process/processes database/databases phase/phases gpu/gpus api/apis menu/menus third-party/third-parties
    super-cookie/super-cookies sensor/sensors
"""


@pytest.mark.parametrize("pair", PAIRS.split())
def test_key_phrases_searches_and_headlines_agree_on_a_plural(pair):
    one, many = pair.split("/")
    assert singular(many) == singular(one) == one
    assert phrase_of(many) == phrase_of(one)
    texts = pd.Series([f"A {one} here", f"Two {many} here", f"A {one}ware here"])
    assert holds(texts, [one]).tolist() == holds(texts, [many]).tolist() == [True, True, False]


@pytest.mark.parametrize(
    "word", ["news", "series", "robotics", "plus", "vbus", "gyrus", "glass", "basis", "gas", "natural-gas"]
)
def test_a_singular_that_ends_in_s_is_left_whole(word):
    assert singular(word) == word


def test_a_noun_that_no_list_holds_is_still_found():
    assert "sharpie" in possible_singulars("sharpies")
    assert holds(pd.Series(["a sharpie", "new ideas"]), ["sharpies", "news"]).tolist() == [True, False]
