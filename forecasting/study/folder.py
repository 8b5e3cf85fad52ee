"""Where studies are kept, and who is asking. A server needs these before it loads the rest."""

import os
from dataclasses import dataclass
from pathlib import Path

from forecasting.core.errors import LoadscopeError

FOLDER_VARIABLE = "LOADSCOPE_STUDIES"
PRIVATE, PRIVATE_FOLDER = 0o600, 0o700


@dataclass(frozen=True)
class Visitor:
    browser: str
    is_owner: bool = False  # sees the whole folder
    is_guest: bool = False  # has a quota and a lifetime


def usual_folder() -> Path:
    from platformdirs import user_data_path

    named = os.environ.get(FOLDER_VARIABLE)
    return Path(named).expanduser() if named else user_data_path("Loadscope", False) / "studies"


def make_private(folder: Path) -> None:
    """Make a folder, and any that it lies in, for this user alone."""
    try:
        for each in reversed([folder, *folder.parents]):
            if not each.is_dir():
                each.mkdir(PRIVATE_FOLDER, exist_ok=True)
    except OSError as error:
        raise LoadscopeError(f"Cannot make the folder for studies: {error.strerror}.") from None
