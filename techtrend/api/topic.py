"""Looking up any subject."""

from typing import Unpack

from techtrend.core.errors import InputError
from techtrend.tasks.lookup.topic import Topic, look_up
from techtrend.tasks.runtime.context import RunOptions, reading

_LONGEST_TOPIC = 200


def topic(text: str, **options: Unpack[RunOptions]) -> Topic:
    """A subject's share of news, patents and papers over time, its companies, nearest trends and best examples.

    It looks through everything that is loaded; `field` and `preset` choose whose trends it is compared with.
    """
    text = " ".join(text.split())
    if not any(map(str.isalnum, text)) or len(text) > _LONGEST_TOPIC:
        raise InputError(f'Give a topic of at most {_LONGEST_TOPIC} characters, such as "solid-state batteries".')
    return look_up(reading(**options), text)
