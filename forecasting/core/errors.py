"""Errors whose message is meant for the user, and is shown without a traceback."""


class LoadscopeError(Exception):
    """Something the user can put right; the message says how."""


class DataError(LoadscopeError):
    """A file or table cannot be read as load data."""


class SettingError(LoadscopeError):
    """An option is unknown, malformed or out of bounds."""


class UnknownNameError(SettingError):
    """A method or a part is not known here. In a study, that means a plug-in is missing."""

    def __init__(self, message: str, lack: str) -> None:
        super().__init__(message, lack)
        self.message, self.lack = message, lack

    def __str__(self) -> str:
        return self.message


class HistoryError(LoadscopeError):
    """There is less history than the work needs."""


class MissingExtraError(LoadscopeError):
    """An optional dependency is not installed."""


class AlertError(LoadscopeError):
    """A forecast was made and written, and an alert that was asked for applies to it."""


class Cancelled(BaseException):
    """Raised by a progress callback to stop work. It passes `except Exception`."""


def explain(error: Exception) -> str:
    """One plain line for any failure."""
    if isinstance(error, LoadscopeError):
        return str(error)
    return f"Unexpected {type(error).__name__}: {error}"
