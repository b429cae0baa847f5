from itertools import product

import pandas as pd

import techtrend
from tests.demand.synthetic import load

THINGS = {
    "c++": ["std::vector", "a template class", "a unique_ptr", "operator overloading", "a virtual destructor"],
    "sql": ["a left join", "GROUP BY", "a foreign key", "a subquery", "a table index"],
    "css": ["flexbox", "a div margin", "font color", "a hover selector", "a grid layout"],
}
ASKS = ["How to use {}", "Error with {}", "Why is {} slow?", "Understanding {}", "{} does not work", "Replace {}"]


def test_untagged_posts_are_labelled_and_counted(home):
    tagged = [(ask.format(thing), tag) for tag, things in THINGS.items() for ask, thing in product(ASKS, things)]
    load(home, pd.DataFrame(tagged, columns=["title", "label"]), "training.csv")
    expected = {
        "Copying a std::vector of unique_ptr": "c++",
        "Counting rows with a join and a subquery": "sql",
        "Centre a div with flexbox": "css",
        "Which flowers grow well in the shade?": "none of these",
    }
    load(home, pd.DataFrame({"created_at": "2020-01-05", "title": list(expected)}))
    result = techtrend.demand(home=home.root)
    assert result.labels.set_index("title")["technology"].to_dict() == expected
    assert result.series.set_index("technology")["share"].to_dict() == dict.fromkeys(THINGS, 0.25)

    later = pd.DataFrame({"created_at": "2021-01-01", "title": [f"Flowers {n}" for n in range(9)], "tags": "plants"})
    load(home, later, "later.csv")
    pd.testing.assert_frame_equal(techtrend.demand(home=home.root, as_of="2020-12-31").labels, result.labels)
