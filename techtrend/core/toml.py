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
    sentences = []
    for problem in error.errors():
        key = ".".join(map(str, problem["loc"]))
        unknown = problem["type"] == "extra_forbidden"
        sentences.append(f"Unknown key '{key}'." if unknown else f"'{key}': {problem['msg']}.")
    return " ".join(sentences)
