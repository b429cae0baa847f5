"""Reading the TOML files that users edit, and telling them what is wrong."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from techtrend.core.errors import SettingsError


def read_toml(path: Path) -> dict[str, Any]:
    """A missing file is an empty one."""
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except UnicodeDecodeError:
        raise SettingsError(f"{path} is not UTF-8, as TOML must be. Save it again as UTF-8.") from None
    except (tomllib.TOMLDecodeError, OSError) as error:
        raise SettingsError(f"Cannot read {path}: {error}.") from None


def describe_invalid(error: ValidationError) -> str:
    """Names each wrong key. Values are left out, since one may be a token in the wrong place."""
    sentences: dict[str, str] = {}
    for problem in error.errors():
        # A list's wrong item is told once, under the list's key, and not again as a list that is too short.
        where = problem["loc"][:-1] if problem["loc"] and isinstance(problem["loc"][-1], int) else problem["loc"]
        key, unknown = ".".join(map(str, where)), problem["type"] == "extra_forbidden"
        sentences.setdefault(key, f"Unknown key '{key}'." if unknown else f"'{key}': {problem['msg']}.")
    return " ".join(sentences.values())
