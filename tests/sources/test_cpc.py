from urllib.parse import unquote

import pytest
from pydantic import ValidationError

from techtrend.core.links import lens_search_link
from techtrend.core.settings.fields import FieldSettings


@pytest.mark.parametrize(
    ("own", "inside", "outside"),
    [
        ("G06N3/02", "G06N3/02 G06N3/0464 G06N3/084 G06N3/105", "G06N3/00 G06N3/006 G06N3/126 G06N30/02 G06F3/04"),
        ("G06N3/04", "G06N3/045", "G06N3/02 G06N3/08"),
        ("H01M 10/00", "H01M10/00 H01M10/0562 H01M10/667 H01M2010/4292", "H01M4/13 H01M100/00 H01M2220/20"),
        ("H01M10/0562", "H01M10/0562", "H01M10/056 H01M10/0565"),
        ("G06F16/20", "G06F16/2455", "G06F16/30"),
        ("A21D13/40-47", "A21D13/41 A21D13/475", "A21D13/38 A21D13/50"),
    ],
)
def test_a_class_holds_its_subtree(own, inside, outside):
    field = FieldSettings(about="anything", cpc=[own])
    assert [symbol for symbol in f"{inside} {outside}".split() if field.has_class(symbol)] == inside.split()


def test_a_reversed_range_is_refused():
    with pytest.raises(ValidationError, match="lower one first"):
        FieldSettings(about="anything", cpc=["G06N3/10-02"])


def test_a_search_link_covers_the_subtree():
    link = unquote(lens_search_link(cpc=["G06N3/02", "H01M10/0562"]))
    assert link.endswith(r"class_cpc.symbol:G06N3\/* OR class_cpc.symbol:H01M10\/0562*")
