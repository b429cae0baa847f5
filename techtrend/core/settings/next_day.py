"""The [next_day] section."""

from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import Field, PositiveInt

from techtrend.core.settings.section import Section
from techtrend.core.settings.sources import BaseAddress

Model = Literal["lstm", "feed-forward", "linear"]
Training = Literal["online", "sliding", "retrain", "frozen"]
Group = Literal[
    "prices", "trend", "momentum", "volume", "volatility", "ratios", "peers", "sentiment", "earnings", "macro"
]
Selection = Literal["none", "elimination", "linear", "tree", "forest", "best"]
Comparison = Literal["groups", "subsets", "training", "data"]

PUBLISHED_GROUPS: tuple[Group, ...] = ("prices", "trend", "momentum", "volume")
"""Together, the 14 features of Botunac, Panjkota and Matetic."""


class NextDaySettings(Section):
    """Next-day forecasts. They join the nightly run once tweets, macro or earnings are loaded, or tickers are set."""

    PAPER: ClassVar[dict[str, Any]] = {
        "target": "close",
        "model": "lstm",
        "training": "frozen",
        "groups": PUBLISHED_GROUPS,
        "selection": "best",
        "lstm_units": (512, 512),
        "dense_units": 64,
        "dropout": 0.1,
        "batch_norm": True,
        "batch_size": 128,
        "learning_rate": 1e-3,
        "epochs": 300,
        "patience": 20,
        "history_days": 1300,
        "compare": ("subsets",),
    }

    tickers: tuple[str, ...] = ()
    """The shares to forecast, and to fetch tweets and earnings for. By default every loaded share is forecast."""
    target: Literal["return", "close"] = "return"
    """return: one model of all shares' returns. close: one model for each share, of its price, from price levels."""
    model: Model = "lstm"
    """lstm, feed-forward or linear."""
    training: Training = "online"
    """online: one step a day. sliding: refits on a tuned window. retrain: refits on all days. frozen: one fit."""
    groups: tuple[Group, ...] = Field(get_args(Group), min_length=1)
    """The groups of features. One whose input is not loaded is left out."""
    selection: Selection = "none"
    """Keep half of the features: by elimination, linear, tree or forest, or by the best of those on validation."""
    window: int = Field(10, ge=1, le=100)
    """The trading days that the LSTM reads."""
    lstm_units: tuple[Annotated[int, Field(ge=1, le=2048)], ...] = Field((24,), min_length=1, max_length=4)
    """The size of each LSTM layer."""
    dense_units: int = Field(16, ge=1, le=2048)
    """The size of the ReLU layer after them. The feed-forward network has one of twice this size before it."""
    dropout: float = Field(0.1, ge=0, lt=1)
    """The share of units left out of each training step."""
    batch_norm: bool = False
    """Normalise the LSTM's output."""
    batch_size: int = Field(128, ge=16)
    """The most examples in one training step."""
    learning_rate: float = Field(3e-3, gt=0, le=1)
    """Of a fit."""
    online_rate: float = Field(2e-3, gt=0, le=1)
    """The learning rate of the daily step. A higher one follows a change sooner, and noise too."""
    epochs: int = Field(30, ge=1, le=1000)
    """The most passes over the training days."""
    patience: PositiveInt = 3
    """A fit ends after this many passes with no gain on its validation days."""
    trials: int = Field(0, ge=0, le=1000)
    """Tuning trials for the network's sizes, dropout and batch. With 0 they are as set here."""
    history_days: int = Field(2500, ge=100)
    """The most weekdays before the first forecast that are learned from. With over 12 shares there are fewer."""
    retrain_days: PositiveInt = 21
    """Trading days between refits, under sliding and retrain. A long test has 12 refits, further apart."""
    reuse_days: int = Field(92, ge=0)
    """A saved model is updated online for this many days, and then trained afresh."""
    cost_bps: float = Field(10, ge=0, le=1000)
    """What the simulated strategy pays to buy, and again to sell, in hundredths of a percent."""
    compare: tuple[Comparison, ...] = get_args(Comparison)
    """The tables of `backtest next-day`: groups, subsets, training and data."""
    fred_series: tuple[Annotated[str, Field(pattern=r"^\w{1,40}$")], ...] = ()
    """Series to fetch from FRED, such as ["UMCSENT", "PERMIT"]. FRED_API_KEY in .env adds their true release dates."""
    sec_contact: str | None = Field(None, pattern=r"^[ -~]+@[ -~]+$")
    """Your name and e-mail address, which the SEC requires. Setting it turns on the fetching of earnings."""
    fred_url: BaseAddress = "https://api.stlouisfed.org"
    """Change this and the next three only for a mirror."""
    fred_keyless_url: BaseAddress = "https://fred.stlouisfed.org"
    """FRED without a key."""
    sec_url: BaseAddress = "https://data.sec.gov"
    """The SEC's company facts."""
    sec_tickers_url: BaseAddress = "https://www.sec.gov"
    """The SEC's list of tickers."""
