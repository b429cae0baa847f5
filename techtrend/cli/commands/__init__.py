"""One module per group of commands. Each has a `commands` Typer, which the app collects."""
