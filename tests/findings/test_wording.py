"""A finding's name and sentences must be true of its documents."""

import numpy as np

from techtrend.analysis.trends.fit import FITS_MOST, describes, too_narrow
from techtrend.pretrained.embedding import embed_quantised


def test_a_narrow_name_does_not_describe_short_titles_that_share_only_its_noun():
    uses = ["Rescue", "Police", "Survey", "Toy", "Cargo", "Folding", "Racing", "Small", "Electric", "Solar"]
    titles = np.array([f"{use} drone" for use in uses], object)
    vectors, (narrow, broad) = embed_quantised(list(titles)), embed_quantised(["solar drone", "drone"])
    assert too_narrow("solar drone", titles) and not too_narrow("solar drone", titles[-2:])
    assert (
        describes(["solar drone"], narrow, titles, vectors) < FITS_MOST <= describes(["drone"], broad, titles, vectors)
    )
