"""Writing techtrend.toml: the commented template, and additions that leave the user's comments as they are."""

import shutil
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, get_args

import tomlkit
from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from techtrend.core.errors import InputError
from techtrend.core.files import replacing
from techtrend.core.home import Home
from techtrend.core.settings import Settings, load_settings
from techtrend.core.settings.section import Section
from techtrend.core.toml import describe_invalid

_PREAMBLE = """\
Settings for techtrend. Each key is shown with its default: remove the # in front of one to change it.
A key can also be set as a variable, such as TECHTREND_SEED=1 or TECHTREND_PRICES__TRIALS=20, which then wins.
Tokens never go here. Put them in the .env file beside this one."""

_EXAMPLES = {
    "watchlist": ("[[watchlist]]", {"name": "Northvolt"}),
    "fields": ("[fields.batteries]", {"about": "batteries and energy storage"}),
}


def settings_template() -> str:
    lines = [*(f"# {line}" for line in _PREAMBLE.splitlines()), "", *_described(Settings, {})]
    for name, (header, example) in _EXAMPLES.items():
        [entry] = (kind for kind in get_args(Settings.model_fields[name].annotation) if _is_section(kind))
        lines += ["", *_comment(entry.__doc__), f"# {header}", *_described(entry, example)]
    return "\n".join(lines) + "\n"


@contextmanager
def editing_settings(home: Home, *, save: bool = True) -> Iterator[tomlkit.TOMLDocument]:
    """Yield the file to change. It is written back only if it is still valid."""
    load_settings(home)
    path = home.settings_file.resolve()
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else settings_template())
    yield document
    checked(document)
    if save:
        with replacing(path) as draft:
            draft.write_text(tomlkit.dumps(document), encoding="utf-8")
            if path.exists():
                shutil.copymode(path, draft)


def checked(document: tomlkit.TOMLDocument) -> Settings:
    try:
        return Settings(**document.unwrap())
    except ValidationError as error:
        raise InputError(describe_invalid(error)) from None


def follow_company(document: tomlkit.TOMLDocument, keys: dict[str, Any]) -> str:
    """Add a watchlist entry, or change the one of that name. Returns the name as the file has it."""
    entries = document.setdefault("watchlist", tomlkit.aot())
    for entry in entries:
        if entry["name"].casefold() == keys["name"].casefold():
            entry.update({key: value for key, value in keys.items() if key != "name"})
            for key in {"always", "ignore"} & set(entry):
                del entry[key]
            return str(entry["name"])
    entries.append(keys)
    return keys["name"]


def _described(model: type[BaseModel], example: dict[str, str], prefix: str = "") -> Iterator[str]:
    sections = {}
    for name, key in model.model_fields.items():
        if isinstance(key.default, Section):
            sections[prefix + name] = type(key.default)
        elif model is not Settings or name not in _EXAMPLES:
            default = example.get(name, key.get_default(call_default_factory=True))
            yield from _comment(key.description)
            yield f"# {name} = {'...' if default is None else _inline(to_jsonable_python(default))}"
    for name, section in sections.items():
        yield from ["", *_comment(section.__doc__), f"[{name}]", *_described(section, {}, f"{name}.")]


def _inline(value: object) -> str:
    """As one line of TOML, which an array's member always is."""
    holder = tomlkit.array()
    holder.append(value)
    return holder.as_string()[1:-1]


def _comment(text: str | None) -> list[str]:
    return textwrap.wrap(" ".join((text or "").split()), 120, initial_indent="## ", subsequent_indent="## ")


def _is_section(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Section)
