"""The `techtrend` program: gathers the commands and turns failures into one clear message."""

import gc
import logging
import os
import signal
import sys
from typing import Annotated

from typer import Exit, Option, Typer

from techtrend.cli.options import HomeOption, OfflineOption
from techtrend.cli.output import say, warn
from techtrend.core.collector import rare_collections
from techtrend.core.discovery import modules_of
from techtrend.core.errors import TechtrendError

app = Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
backtest = Typer(no_args_is_help=True, help="Replay past dates and score the calls beside naive baselines.")

for module in modules_of("techtrend.cli.commands"):
    app.add_typer(module.commands)
    if hasattr(module, "backtests"):
        backtest.add_typer(module.backtests)
app.add_typer(backtest, name="backtest", rich_help_panel="Run one step")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(version("techtrend"))
        raise Exit


@app.callback()
def _before_any_command(
    home: HomeOption = None,
    offline: OfflineOption = False,
    traceback: Annotated[bool, Option("--traceback", help="On a failure, show where it happened.")] = False,
    _: Annotated[bool, Option("--version", help="Show the version.", callback=_show_version, is_eager=True)] = False,
) -> None:
    """Which technologies are on the rise, who is behind them, and how far to believe it."""
    given = {"TECHTREND_HOME": home, "TECHTREND_OFFLINE": offline, "TECHTREND_TRACEBACK": traceback}
    os.environ.update({name: str(value) for name, value in given.items() if value})


class _ProgressLines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def main() -> None:
    log = logging.getLogger("techtrend")
    log.setLevel(logging.INFO)
    log.addHandler(_ProgressLines())
    log.propagate = False
    # Unwind as for Ctrl-C, so that servers are stopped and drafts removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with rare_collections():
            app(prog_name="techtrend")
    except Exception as error:
        if os.environ.get("TECHTREND_TRACEBACK"):
            raise
        if isinstance(error, TechtrendError | OSError):
            warn(f"Error: {error}")
        else:
            warn(f"Unexpected {type(error).__name__}: {error}\nRun `techtrend --traceback ...` and report the output.")
        sys.exit(1)
    finally:
        # Or the interpreter, on its way out, would search all that was imported for garbage.
        gc.freeze()
