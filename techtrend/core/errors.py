"""Failures that a user can act on. Each message gives the cause, then the next step."""


class TechtrendError(Exception):
    """Base of every error that is shown without a traceback."""


class InputError(TechtrendError):
    """A file, argument or query cannot be used."""


class SettingsError(TechtrendError):
    """A settings or edits file is wrong."""


class StorageError(TechtrendError):
    """The warehouse or the snapshot cannot be read or written."""


class ModelError(TechtrendError):
    """A pretrained or saved model is not available."""


class SourceError(TechtrendError):
    """A data service refused, and asking again now would not help."""


class TransientSourceError(SourceError):
    """A data service failed in a way that is worth retrying."""
