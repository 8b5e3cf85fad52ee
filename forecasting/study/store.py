"""Revisions of named parts in one SQLite file. A change writes only the pieces that differ."""

import hashlib
import secrets
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from forecasting.core.errors import DataError, LoadscopeError

VERSION = 2
SIGNATURE = b"SQLite format 3\0"
APPLICATION_ID = int.from_bytes(b"LdSc")
LARGEST = 4 * 2**30  # bytes in one revision
KEPT_REVISIONS = 200
KEPT_BYTES = 512 * 2**20  # for undoing; a fleet's morning replaces a part of every series
PATIENCE_SECONDS = 120  # for another writer to finish

# A piece belongs to the revisions from `since` up to, but not including, `until`.
SCHEMA = (
    "CREATE TABLE maker (browser TEXT)",
    "CREATE TABLE revisions "
    "(number INTEGER PRIMARY KEY, id TEXT, time TEXT, action TEXT, checksum TEXT)",
    "CREATE TABLE pieces "
    "(part TEXT, piece TEXT, since INTEGER, until INTEGER, checksum TEXT, content BLOB)",
    "CREATE INDEX current ON pieces (until, part, piece, checksum)",
)

Pieces = Mapping[str, bytes]
Listing = dict[str, dict[str, str]]  # checksums, by part and then by piece


class NoRoom(LoadscopeError):
    """The disk or a quota is full. What was saved before is whole."""


@dataclass(frozen=True)
class Revision:
    number: int
    id: str  # unlike the number, never used again after an undo
    time: datetime
    action: str
    checksum: str


class Store:
    """One transaction on a study's file. The file may come from anyone, so all is checked."""

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._connection, self.name = connection, name
        self._run = connection.execute
        try:
            schema = [sql for (sql,) in self._run("SELECT sql FROM sqlite_master")]
        except UnicodeDecodeError:  # SQLite's own message quotes the damaged schema
            raise damaged(name) from None
        self.is_empty = not schema
        if self.is_empty:
            return
        if self._value("PRAGMA application_id") != APPLICATION_ID:
            raise damaged(name)
        check_version(self._value("PRAGMA user_version"), name)
        if set(schema) != set(SCHEMA):  # a trigger or a view could run for ever
            raise damaged(name)

    def create(self, maker: str) -> None:
        self._run(f"PRAGMA application_id = {APPLICATION_ID}")
        self._run(f"PRAGMA user_version = {VERSION}")
        for statement in SCHEMA:
            self._run(statement)
        self._run("INSERT INTO maker VALUES (?)", [maker])
        self.is_empty = False

    @property
    def maker(self) -> str:
        """The browser that made the study; empty for the shell and Python."""
        return str(self._value("SELECT browser FROM maker"))

    @property
    def head(self) -> Revision:
        return self.revisions(1)[0]

    def revisions(self, most: int = KEPT_REVISIONS) -> list[Revision]:
        """The latest first."""
        rows = self._run("SELECT * FROM revisions ORDER BY number DESC LIMIT ?", [most])
        return [
            Revision(int(number), str(id), datetime.fromisoformat(time), str(action), checksum)
            for number, id, time, action, checksum in rows
        ]

    def listing(self) -> Listing:
        listing = self._listing()
        if _checksum(repr(listing).encode()) != self.head.checksum:
            raise damaged(self.name)
        size = self._value("SELECT total(length(content)) FROM pieces WHERE until IS NULL")
        if size > LARGEST:
            raise DataError(f"{self.name} holds more than {LARGEST >> 30} GB.")
        return listing

    def read(self, part: str) -> dict[str, bytes]:
        query = "SELECT piece, checksum, content FROM pieces WHERE until IS NULL AND part = ?"
        pieces = {}
        for piece, checksum, content in self._run(query, [part]):
            if _checksum(content) != checksum:
                raise damaged(self.name)
            pieces[piece] = content
        return pieces

    def write(self, parts: Mapping[str, Pieces], action: str | None) -> Listing:
        """Replace these parts; one with no pieces is dropped. If none differs, nothing is written.

        Without an `action` the latest revision is amended, so there is nothing new to undo.
        """
        listing, changes = self._listing(), []
        for part, pieces in parts.items():
            old = listing.get(part, {})
            new = {piece: _checksum(content) for piece, content in pieces.items()}
            changes += [(part, p, new.get(p)) for p in old | new if old.get(p) != new.get(p)]
        if not changes:
            return listing
        if action:
            row = (secrets.token_hex(8), datetime.now(UTC).isoformat(timespec="seconds"), action)
            self._run("INSERT INTO revisions (id, time, action) VALUES (?, ?, ?)", row)
        number = self.head.number
        for part, piece, checksum in changes:
            current = "until IS NULL AND part = ? AND piece = ?"
            self._run(f"DELETE FROM pieces WHERE since = ? AND {current}", (number, part, piece))
            self._run(f"UPDATE pieces SET until = ? WHERE {current}", (number, part, piece))
            if checksum:
                values = (part, piece, number, checksum, parts[part][piece])
                self._run("INSERT INTO pieces VALUES (?, ?, ?, NULL, ?, ?)", values)
        oldest = self._oldest_kept(number)
        self._run("DELETE FROM revisions WHERE number < ?", [oldest])
        self._run("DELETE FROM pieces WHERE until <= ?", [oldest])
        listing = self._listing()
        sealed = (_checksum(repr(listing).encode()), number)
        self._run("UPDATE revisions SET checksum = ? WHERE number = ?", sealed)
        return listing

    def undo(self) -> Revision:
        """Drop the latest revision, and return it."""
        latest, *earlier = self.revisions(2)
        if not earlier:
            raise LoadscopeError(f"{self.name} has no change to undo.")
        self._run("DELETE FROM pieces WHERE until IS NULL AND since = ?", [latest.number])
        self._run("UPDATE pieces SET until = NULL WHERE until = ?", [latest.number])
        self._run("DELETE FROM revisions WHERE number = ?", [latest.number])
        return latest

    def limit_size(self, most_bytes: int) -> None:
        """The file may not grow past this. One that is larger already may stay so."""
        pages = max(most_bytes // self._value("PRAGMA page_size"), 1)
        self._run(f"PRAGMA max_page_count = {pages}")

    def to_bytes(self) -> bytes:
        self._run("COMMIT")
        return self._connection.serialize()

    def _oldest_kept(self, latest: int) -> int:
        """However large the latest change is, it can be undone."""
        oldest, size = latest - KEPT_REVISIONS + 1, 0.0
        for until, replaced in self._run(
            "SELECT until, total(length(content)) FROM pieces WHERE until IS NOT NULL "
            "GROUP BY until ORDER BY until DESC"
        ).fetchall():
            if (size := size + replaced) > KEPT_BYTES and until < latest:
                return max(oldest, until)
        return oldest

    def _listing(self) -> Listing:
        listing: Listing = {}
        query = "SELECT part, piece, checksum FROM pieces WHERE until IS NULL ORDER BY part, piece"
        for part, piece, checksum in self._run(query):
            listing.setdefault(part, {})[piece] = checksum
        return listing

    def _value(self, query: str) -> int:
        return self._run(query).fetchone()[0]


@contextmanager
def on_disk(path: Path, *, writing: bool = False) -> Iterator[Store]:
    """Writers take turns. All of the block is saved or none of it, even if the process dies."""
    with _explained(path.name):
        connection = _connect(path)
        with closing(connection):
            if writing and not path.stat().st_size:
                connection.execute("PRAGMA auto_vacuum = FULL")
            yield _begun(connection, path.name, writing=writing)
            connection.commit()


@contextmanager
def in_memory(name: str, content: bytes = b"") -> Iterator[Store]:
    with _explained(name), closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        if content:
            connection.deserialize(content)
        yield _begun(connection, name, writing=False)


def recognises(content: bytes) -> bool:
    """Whether a file that starts so is a study. SQLite keeps the application's id at byte 68."""
    return content.startswith(SIGNATURE) and int.from_bytes(content[68:72]) == APPLICATION_ID


def kind_of(path: Path) -> Literal["study", "blank", "other"]:
    """Only SQLite may open a study: on Unix, closing any other handle drops the process's locks."""
    try:
        with closing(_connect(path)) as connection:
            (application,) = connection.execute("PRAGMA application_id").fetchone()
            if application == APPLICATION_ID:
                return "study"
            return (
                "other" if connection.execute("SELECT 1 FROM sqlite_master").fetchone() else "blank"
            )
    except sqlite3.Error:
        return "other"


def damaged(name: str) -> DataError:
    return DataError(f"{name} is damaged, or is not a Loadscope study.")


def check_version(version: int, name: str) -> None:
    if version > VERSION:
        raise DataError(
            f"{name} was saved by a newer Loadscope (format {version}; this one reads up to "
            f"{VERSION}). Update Loadscope to open it."
        )


def _connect(path: Path) -> sqlite3.Connection:
    address = f"{path.resolve().as_uri()}?mode=rw"  # never makes a file
    return sqlite3.connect(address, timeout=PATIENCE_SECONDS, isolation_level=None, uri=True)


def _begun(connection: sqlite3.Connection, name: str, *, writing: bool) -> Store:
    # Undone and replaced data are wiped, so that a file which is passed on does not hold them.
    for pragma in ("trusted_schema = OFF", "cell_size_check = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
    connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
    return Store(connection, name)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_FULL:
                raise NoRoom(f"There is no room left for {name}. Nothing was changed.") from None
            case sqlite3.SQLITE_BUSY:
                raise LoadscopeError(f"Another program keeps {name} busy. Try again.") from None
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_IOERR:
                raise LoadscopeError(f"Cannot use {name}: {error}. Nothing was changed.") from None
        raise damaged(name) from None


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
