"""The folder of studies that a dashboard serves, and who may see which."""

import os
import re
import shutil
import threading
import time
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import count
from pathlib import Path

from forecasting.core.errors import LoadscopeError
from forecasting.study.choosing import LONGEST_NAME, unused_name
from forecasting.study.file import SUFFIX, StudyFile
from forecasting.study.folder import Visitor, make_private
from forecasting.study.store import NoRoom
from forecasting.study.study import Study

GUESTS = "guests"
GUEST_STUDIES, GUEST_BYTES, ALL_GUESTS_BYTES = 20, 250 * 2**20, 10 * 2**30
GUEST_LIFETIME = timedelta(days=30)  # from the last visit
OPEN_BYTES = 2**30  # of files whose studies are held in memory
LONGEST_STEM = 40


@dataclass(frozen=True)
class Listed:
    id: str  # the file's path in the folder, without its ending
    name: str
    maker: str
    modified: int
    size: int

    @property
    def is_a_guests(self) -> bool:
        return self.id.startswith(f"{GUESTS}/")


class Library:
    """Each guest's studies lie in a folder of their own. Nothing outside those ever expires."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._listed: dict[Path, Listed] = {}
        self._open: OrderedDict[str, tuple[StudyFile, int]] = OrderedDict()
        self._lock = threading.RLock()

    def studies(self, visitor: Visitor) -> list[Listed]:
        """Those that the visitor may see: their own first, and each kind by name."""
        guests = "*" if visitor.is_owner else visitor.browser
        paths = [*self.folder.glob(f"*{SUFFIX}"), *self.folder.glob(f"{GUESTS}/{guests}/*{SUFFIX}")]
        found = filter(None, map(self._describe, paths))
        seen = [each for each in found if visitor.is_owner or each.maker == visitor.browser]
        return sorted(seen, key=lambda each: (each.is_a_guests, each.name.casefold(), each.id))

    def file(self, visitor: Visitor, id: str) -> StudyFile:
        listed = next((each for each in self.studies(visitor) if each.id == id), None)
        if listed is None:
            raise LoadscopeError("That study was deleted or moved, or another browser made it.")
        with self._lock:
            file = self._open.pop(id, (None, 0))[0] or self._file(self.folder / f"{id}{SUFFIX}")
            while self._open and sum(size for _, size in self._open.values()) > OPEN_BYTES:
                self._open.popitem(last=False)
            self._open[id] = (file, listed.size)
            return file

    def add(self, visitor: Visitor, study: Study) -> str:
        """Keep a new study, under a name that the visitor does not use yet. Returns its id."""
        with self._lock:
            own = self.studies(visitor)
            if visitor.is_guest and sum(each.is_a_guests for each in own) >= GUEST_STUDIES:
                raise NoRoom(f"A guest can keep {GUEST_STUDIES} studies. Delete one first.")
            name = unused_name(study.name[: LONGEST_NAME - 4], [each.name for each in own])
            folder = self._guest_folder(visitor) if visitor.is_guest else self.folder
            make_private(folder)
        stem = re.sub(r"\W+", "-", name).strip("-").lower()[:LONGEST_STEM]
        if re.fullmatch(r"|con|prn|aux|nul|(com|lpt)\d", stem):  # Windows keeps these for devices
            stem = f"study-{stem}".strip("-")
        paths = (folder / f"{stem}{f'-{n}' * (n > 1)}{SUFFIX}" for n in count(1))
        unused = (path for path in paths if not os.path.lexists(path))
        named = replace(study, name=name)
        return self._id(next(p for p in unused if self._file(p).create(named, visitor.browser)))

    def delete(self, visitor: Visitor, id: str) -> None:
        file = self.file(visitor, id)
        file.check_writable()
        try:
            file.path.unlink()
        except OSError as error:
            raise LoadscopeError(f"Cannot delete the study: {error.strerror}.") from None
        with self._lock:
            self._open.pop(id, None)
            self._listed.pop(file.path, None)

    def greet(self, visitor: Visitor) -> None:
        """A visit starts a guest's lifetime again."""
        with suppress(OSError):
            os.utime(self._guest_folder(visitor))

    def expire(self, now: float | None = None) -> None:
        """Delete the studies of guests who have stayed away."""
        oldest = (now or time.time()) - GUEST_LIFETIME.total_seconds()
        for folder in self.folder.glob(f"{GUESTS}/{'[0-9a-f]' * 32}"):
            with suppress(OSError):
                if folder.stat().st_mtime < oldest:
                    shutil.rmtree(folder)

    def _guest_folder(self, visitor: Visitor) -> Path:
        return self.folder / GUESTS / visitor.browser

    def _id(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix().removesuffix(SUFFIX)

    def _file(self, path: Path) -> StudyFile:
        def room() -> int:
            own = GUEST_BYTES - _size(path.parent, but=path)
            return min(own, ALL_GUESTS_BYTES - _size(self.folder / GUESTS, but=path))

        return StudyFile(path, None if path.parent == self.folder else room)

    def _describe(self, path: Path) -> Listed | None:
        try:
            status, known = path.stat(), self._listed.get(path)
        except OSError:
            return None
        stamp = (status.st_mtime_ns, status.st_size)
        if not path.is_file():
            return None
        # Two changes within one tick of the disk's clock leave the same time on the file.
        if known and (known.modified, known.size) == stamp and time.time() - status.st_mtime > 2:
            return known
        try:
            if not (file := StudyFile(path)).exists:
                return None
            name, maker = file.describe()
        except LoadscopeError:  # listed still, so that opening it says what is wrong
            name, maker = (known.name, known.maker) if known else (path.stem, "")
        self._listed[path] = Listed(self._id(path), name, maker, *stamp)
        return self._listed[path]


def _size(folder: Path, but: Path) -> int:
    size = 0
    for path in folder.rglob(f"*{SUFFIX}"):
        with suppress(OSError):
            size += path.stat().st_size * (path != but)
    return size
