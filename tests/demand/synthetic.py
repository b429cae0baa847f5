"""Made-up posts and counts, with planted trends."""

import numpy as np
import pandas as pd

import techtrend

MONTHS = pd.date_range("2018-01-01", "2023-12-01", freq="MS")


def monthly_counts(seed=0):
    """The site loses nine tenths of its posts in the last two years. In share rust rises, perl falls, c# is flat."""
    random, time = np.random.default_rng(seed), np.arange(len(MONTHS))
    total = 3000 * MONTHS.days_in_month * 0.1 ** (np.maximum(time - 47, 0) / 24)
    shares = {"rust": 0.01 * 1.03**time, "perl": 0.1 * 0.975**time, "c#": 0.2 + 0 * time}
    counts = {name: random.poisson(share * total) for name, share in shares.items()}
    wide = pd.DataFrame(counts | {"total": np.rint(total).astype(int)}, MONTHS.rename("date"))
    return wide.melt(var_name="technology", value_name="posts", ignore_index=False).reset_index()


def tagged_posts(start, end, per_day, shares, first_id=1, id_step=3, seed=0):
    random = np.random.default_rng(seed)
    start, end = pd.Timestamp(start), pd.Timestamp(end)
    times = pd.date_range(start, end, periods=round((end - start).days * per_day), inclusive="left").floor("s")
    tags = random.choice([f"<{tag}>" for tag in shares], len(times), p=list(shares.values()))
    return pd.DataFrame({"Id": first_id + id_step * np.arange(len(times)), "CreationDate": times, "Tags": tags})


def load(home, frame, name="posts.csv"):
    path = home.root.parent / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(frame, str):
        path.write_text(frame)
    else:
        frame.to_csv(path, index=False)
    done = techtrend.ingest("posts", path, home=home.root)
    assert not done.failed, done.failed
    return done


def said(result):
    return " ".join(notice.message for notice in result.notices)
