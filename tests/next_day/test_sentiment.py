import numpy as np
import pandas as pd
import pytest

import techtrend
from techtrend.analysis.next_day.closes import closes_around
from techtrend.analysis.next_day.external_features import by_trading_day
from techtrend.analysis.sentiment.examples import training_set_from
from techtrend.analysis.sentiment.model import TrainingSetup, score_tweets
from techtrend.analysis.sentiment.text import plain, terms
from techtrend.core.settings.sentiment import SentimentSettings
from techtrend.core.tone import keyword_tones
from techtrend.tasks.next_day.sentiment import sentiment_of_shares
from techtrend.tasks.runtime.context import open_run

# Made-up words, of which no lexicon or encoder knows the meaning.
CUES = {"negative": "glorp", "neutral": "wibble", "positive": "zang"}


def examples(count, cues=CUES, seed=0):
    rng, words = np.random.default_rng(seed), [f"w{a}{b}" for a in "abcdefgh" for b in "abcdefgh"]
    labels = rng.choice(list(cues), count)
    return pd.DataFrame({"text": [" ".join([*rng.choice(words, 4), cues[label]]) for label in labels], "label": labels})


def scored(tweets, labels="auto"):
    setup = TrainingSetup(training_set_from(tweets, labels), SentimentSettings(features="n-grams"), None, 0)
    return score_tweets(tweets, setup, {})


def test_cleaning_drops_mentions_links_and_stop_words_and_keeps_hashtags():
    [text] = plain(pd.Series(["RT @someone: The $ACME shares are up #winning https://t.co/x"]))
    assert terms(text, rich=False)[:3] == ["cashtag", "cashtag share", "cashtag share up"]
    assert "#win" in terms(text, rich=False)


def test_keywords_emoticons_and_negation():
    texts = ["so good :)", "oh :(", "not bullish", "No, bullish", "$BULL http://x.co/crash", "up 5% 🚀"]
    assert keyword_tones(texts).tolist() == [1, -1, -1, 1, 0, 2]


def test_a_labelled_file_teaches_and_only_other_tweets_are_scored(home, load):
    load("tweets", examples(90))
    load("tweets", pd.DataFrame({"text": [f"waa wbb {cue}" for cue in CUES.values()]}))
    result = techtrend.sentiment(home=home.root)
    rows = techtrend.sql("SELECT label, sentiment FROM tweet_sentiment ORDER BY text", home=home.root).rows
    assert [label for label, _ in rows] == list(CUES)
    assert rows[0][1] < -0.5 < rows[1][1] < 0.5 < rows[2][1]
    assert "trained on 90 labelled tweets" in result.model["statement"][0]
    assert {"linear", "network", "keywords", "afinn"} < set(result.scores["model"])
    pd.testing.assert_frame_equal(techtrend.sentiment(home=home.root).tweets, result.tweets)


def test_a_labelled_tweet_is_never_scored_by_a_model_that_saw_it_or_its_copy():
    tweets = examples(150, {"negative": "the", "positive": "the"})
    tweets = pd.concat([tweets, tweets.assign(text="RT @a: " + tweets["text"])], ignore_index=True)
    result = scored(tweets)
    assert (result.tweets["label"] == tweets["label"]).mean() < 0.65
    assert result.scores["cases"].max() == 150


@pytest.mark.parametrize(("labels", "cues"), [("keywords", ("plunges", "soars")), ("afinn", ("awful", "superb"))])
def test_without_labels_a_rule_teaches(labels, cues):
    tweets = examples(1100, dict(zip(CUES, (cues[0], "today", cues[1]), strict=True)))
    result = scored(tweets.assign(label=None), labels)
    assert result.classifier != "rule"
    assert (result.tweets["label"] == tweets["label"]).mean() > 0.98


def test_a_few_tweets_are_scored_by_rule_and_by_their_cashtags(home, load):
    assert "No tweets" in techtrend.sentiment(home=home.root).notices[0].message
    load("tweets", "created_at,text\n2024-07-03 17:30,$ACME and $bolt. soar\n2024-07-03 12:00,@only http://a.b\n")
    result = techtrend.sentiment(home=home.root)
    assert "too few tweets" in result.model["statement"][0]
    assert result.daily[["ticker", "date"]].astype(str).to_numpy().tolist() == [
        ["ACME", "2024-07-05"],
        ["BOLT", "2024-07-05"],
    ]
    with pytest.raises(techtrend.TechtrendError, match="0 labelled tweets"):
        techtrend.sentiment(labels="file", home=home.root)


@pytest.mark.parametrize(
    ("ticker", "created_at", "day"),
    [
        ("ACME", "2015-07-01 19:59", "2015-07-01"),
        ("ACME", "2015-07-01 20:00", "2015-07-02"),
        ("ACME", "2015-12-01 20:30", "2015-12-01"),  # In winter New York closes an hour later in UTC.
        ("ACME", "2015-11-27 18:30", "2015-11-30"),  # It closed early.
        ("ACME", "2015-07-03 15:00", "2015-07-06"),  # A holiday, and then a weekend.
        ("T", "2015-07-01 12:00", "2015-07-01"),
        ("ACME", "2015-07-01", "2015-07-02"),  # No hour is known.
        ("6758.T", "2015-07-01 12:00", "2015-07-02"),
    ],
)
def test_a_tweet_belongs_to_the_first_close_after_it(ticker, created_at, day):
    moment = pd.Timestamp(created_at)
    days = by_trading_day(
        pd.DataFrame({"created_at": [moment], "sentiment": 1.0}), closes_around(ticker, moment, moment)
    )
    assert days.dropna().index.tolist() == [pd.Timestamp(day)]


def test_later_labels_do_not_reach_a_backtests_sentiment(home, load):
    load("tweets", examples(90).assign(created_at="2020-06-01 12:00", ticker="ACME"))
    with open_run("test", home=home.root) as context:
        found = sentiment_of_shares(context, context.read("tweets"), ["ACME"], pd.Timestamp("2020-05-01"))
    assert (len(found), found["sentiment"].abs().max()) == (90, 0)
