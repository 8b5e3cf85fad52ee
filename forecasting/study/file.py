"""A study's file, which pages, the shell and Python may all have open at the same time."""

import io
import os
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from forecasting.core.errors import DataError, LoadscopeError
from forecasting.core.files import write_atomically
from forecasting.study import parts, store, version_1
from forecasting.study.folder import PRIVATE
from forecasting.study.store import Listing, Revision, Store
from forecasting.study.study import Study

SUFFIX = ".study"
UNMIGRATED = ""  # stands for the first revision, which a file of version 1 does not have yet


@dataclass(frozen=True)
class _Snapshot:
    """A revision as it was last read or written. Parts that are unchanged are not read again."""

    study: Study | None = None
    checksum: str = ""
    listing: Listing = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)


class Update(NamedTuple):
    study: Study
    changed: bool


class StudyFile:
    """`most_bytes` gives the size that the file may grow to, where there is a quota."""

    def __init__(self, path: str | Path, most_bytes: Callable[[], int] | None = None) -> None:
        self.path, self._most_bytes = Path(path).expanduser(), most_bytes
        self._last, self._lock = _Snapshot(), threading.Lock()

    @property
    def exists(self) -> bool:
        """A first save that is cut short leaves a blank file, which counts as none."""
        return self.path.exists() and store.kind_of(self.path) != "blank"

    def read(self) -> Study:
        """The study as it now is. The file is left alone, whatever its version."""
        content = self.path.read_bytes() if self._is_version_1() else b""
        if content.startswith(version_1.SIGNATURE):  # unless it was migrated just now
            if self._last.checksum != (checksum := str(hash(content))):
                self._last = _Snapshot(version_1.migrated(content, self.path.name), checksum)
            assert self._last.study
            return replace(self._last.study, revisions={self.path.resolve(): UNMIGRATED})
        with store.on_disk(self.path) as opened:
            return self._seen_here(self._read(opened), opened)

    def describe(self) -> tuple[str, str]:
        """The study's name and the browser that made it, without reading its data."""
        if self._is_version_1():
            return self.path.stem, ""
        with store.on_disk(self.path) as opened, parts.untrusted(self.path.name):
            return _choices(opened)["name"], opened.maker

    def history(self, most: int = store.KEPT_REVISIONS) -> list[Revision]:
        """The latest change first. All but the last in the list can be undone."""
        if self._is_version_1():
            return []
        with store.on_disk(self.path) as opened, parts.untrusted(self.path.name):
            return opened.revisions(most)

    def create(self, study: Study, maker: str = "") -> bool:
        """Make the file. False if it holds a study already, which is left as it is."""
        try:
            with suppress(FileExistsError):
                self.path.touch(PRIVATE, exist_ok=False)
        except OSError as error:
            raise LoadscopeError(f"Cannot write {self.path}: {error.strerror}.") from None
        try:
            with self._writing() as opened:
                if not opened.is_empty:
                    return False
                opened.create(maker)
                self._last = _write(opened, study, _Snapshot(), "Create the study")
                return True
        finally:
            if not self.exists:
                self.path.unlink(missing_ok=True)

    def update(self, change: Callable[[Study], Study], action: str | None) -> Update:
        """Apply a change to the study as it now is, while other writers wait.

        `action` says what is done, for the list of changes. Without one it is no step to undo.
        """
        with self._writing() as opened:
            before = self._read(opened)
            changed = change(self._seen_here(before, opened))
            self._last = after = _write(opened, changed, before, action)
            return Update(self._seen_here(after, opened), after.checksum != before.checksum)

    def save(self, study: Study) -> None:
        """Write a study whole. If it came from this file, nobody else may have changed that."""
        place = self.path.resolve()
        if self.exists or not self.create(study):
            with self._writing() as opened:
                before, head = self._read(opened), opened.head
                current = (head.id, UNMIGRATED) if head.number == 1 else (head.id,)
                if study.revisions.get(place, head.id) not in current:
                    raise LoadscopeError(
                        f"{self.path.name} was changed after it was opened ({head.action}), and "
                        "saving would lose that. Open it again, or use Study.update."
                    )
                _write(opened, study, before, "Save from Python")
                head = opened.head
        else:
            head = self.history()[-1]
        study.revisions[place] = head.id

    def undo(self, expected: str | None = None) -> Revision:
        """Take back the last change: only if it is still the `expected` one, if given."""
        if self._is_version_1():
            raise LoadscopeError(f"{self.path.name} has no change to undo.")
        with self._writing() as opened, parts.untrusted(self.path.name):
            if expected not in (None, opened.head.id):
                raise LoadscopeError("The study has changed meanwhile, so nothing was undone.")
            undone = opened.undo()
            opened.listing()
            return undone

    def check_writable(self) -> None:
        """A file that is marked read-only is not changed, even by the administrator."""
        self._is_version_1()  # says so if the file cannot be read
        if not (self.path.stat().st_mode & stat.S_IWUSR and os.access(self.path, os.W_OK)):
            raise LoadscopeError(f"{self.path} is read-only, so the study cannot be changed.")

    @contextmanager
    def _writing(self) -> Iterator[Store]:
        self.check_writable()
        if self._is_version_1():
            self._migrate()
        with store.on_disk(self.path, writing=True) as opened:
            if self._most_bytes:
                opened.limit_size(self._most_bytes())
            yield opened

    def _migrate(self) -> None:
        path = self.path.resolve()
        lock = path.with_name(f".{path.name}.lock")
        with FileLock(lock, mode=PRIVATE):
            if self._is_version_1():  # unless another writer came first
                write_atomically(path, to_bytes(self.read()))
        with suppress(OSError):  # whoever comes later finds nothing left to migrate
            lock.unlink()

    def _read(self, opened: Store) -> _Snapshot:
        with self._lock, parts.untrusted(self.path.name):
            if opened.is_empty:
                raise store.damaged(self.path.name)
            if self._last.checksum != opened.head.checksum:
                self._last = _read(opened, self._last)
            return self._last

    def _seen_here(self, snapshot: _Snapshot, opened: Store) -> Study:
        assert snapshot.study
        return replace(snapshot.study, revisions={self.path.resolve(): opened.head.id})

    def _is_version_1(self) -> bool:
        if store.kind_of(self.path) != "other":
            return False
        try:
            with self.path.open("rb") as file:
                return file.read(len(version_1.SIGNATURE)) == version_1.SIGNATURE
        except OSError as error:
            raise DataError(f"Cannot read {self.path}: {error.strerror}.") from None


def to_bytes(study: Study) -> bytes:
    """A file of the study as it now is, without its earlier revisions or its maker."""
    with store.in_memory(study.name) as opened:
        opened.create(maker="")
        _write(opened, study, _Snapshot(), "Create the study")
        return opened.to_bytes()


def from_bytes(content: bytes, name: str) -> Study:
    if content.startswith(version_1.SIGNATURE):
        return version_1.migrated(content, name)
    with store.in_memory(name, content) as opened, parts.untrusted(name):
        study = _read(opened, _Snapshot()).study
    assert study
    return study


def holds_study(name: str, content: bytes) -> bool:
    """By its ending or, if it was renamed, by its content."""
    is_named = name.lower().endswith(SUFFIX)
    return is_named or store.recognises(content) or version_1.recognises(io.BytesIO(content))


def is_study(source: object) -> bool:
    """Whether a source is the path of a study."""
    if not isinstance(source, str | Path):
        return False
    path = Path(source).expanduser()
    if path.suffix.lower() == SUFFIX:
        return True
    if not (path.is_file() and os.access(path, os.R_OK)):  # a pipe can be read only once
        return False
    return store.kind_of(path) == "study" or version_1.recognises(path)


def _choices(opened: Store) -> dict[str, Any]:
    return parts.decoded(parts.CHOICES, opened.read(parts.CHOICES), opened.name)


def _read(opened: Store, last: _Snapshot) -> _Snapshot:
    listing = opened.listing()
    values = {
        part: last.values[part]
        if last.listing.get(part) == pieces and part in last.values
        else parts.decoded(part, opened.read(part), opened.name)
        for part, pieces in listing.items()
    }
    return _Snapshot(parts.study_of(values), opened.head.checksum, listing, values)


def _write(opened: Store, study: Study, before: _Snapshot, action: str | None) -> _Snapshot:
    values = parts.parts_of(study)
    changed: dict[str, store.Pieces] = {part: {} for part in before.listing if part not in values}
    for part, value in values.items():
        if not parts.is_same(value, before.values.get(part)):
            changed[part] = parts.encoded(part, value)
    listing = opened.write(changed, action)
    whole = {part: value for part, value in values.items() if value is not study}
    return _Snapshot(study.on(next(iter(study.series))), opened.head.checksum, listing, whole)
