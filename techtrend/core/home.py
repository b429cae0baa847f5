"""The home folder: where everything that techtrend loads, computes and writes is kept."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from techtrend.core.errors import StorageError

KINDS = ("news", "prices", "patents", "papers", "posts", "tweets", "macro", "earnings")


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def locate(cls, path: str | Path | None = None) -> Home:
        """The given folder, else TECHTREND_HOME, else ~/techtrend-data."""
        chosen = path or os.environ.get("TECHTREND_HOME") or "~/techtrend-data"
        return cls(Path(chosen).expanduser().resolve())

    def create(self) -> None:
        """A new home is its owner's alone. One in use, or a folder with other things in it, keeps its access."""
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"Cannot create {self.root}: {error.strerror}. Choose another with --home.") from error
        prepared = {self.settings_file, self.secrets_file, self.edits_file, self.root / "inbox", self.cache}
        # A mounted folder may belong to someone else, who then decides.
        with suppress(PermissionError):
            if not self.warehouse.exists() and prepared.issuperset(self.root.iterdir()):
                self.root.chmod(0o700)

    def secret(self, name: str) -> str | None:
        """A token from the environment, else from the home's .env file."""
        from dotenv import dotenv_values

        return os.environ.get(name) or dotenv_values(self.secrets_file, encoding="utf-8-sig").get(name) or None

    def inbox(self, kind: str) -> Path:
        return self.root / "inbox" / kind

    @property
    def settings_file(self) -> Path:
        return self.root / "techtrend.toml"

    @property
    def secrets_file(self) -> Path:
        return self.root / ".env"

    @property
    def edits_file(self) -> Path:
        return self.root / "edits.toml"

    @property
    def warehouse(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def snapshot(self) -> Path:
        return self.root / "results.duckdb"

    @property
    def spare_snapshot(self) -> Path:
        """The snapshot before the last, from which the next is made. A backup leaves it out with the warehouse."""
        return self.root / "warehouse.duckdb.spare"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def models(self) -> Path:
        return self.root / "models"

    @property
    def cache(self) -> Path:
        return self.root / "cache"
