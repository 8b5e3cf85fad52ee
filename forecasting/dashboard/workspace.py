"""Where each browser has got to, so that a refresh loses nothing. Its work is in its studies."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from forecasting.core.errors import LoadscopeError
from forecasting.data.reading import Upload

MOST_WORKSPACES = 1000
MOST_BYTES = 2 * 2**30
IDLE_SECONDS = 24 * 3600


@dataclass(frozen=True, eq=False)
class Draft:
    """Files, or a new reading of a study, that wait for an answer. Nothing of them is stored."""

    study: str  # the id of the study that was open
    files: tuple[Upload, ...] = ()
    adds: bool | None = None  # to that study, or else they start a new one; None if unclear
    options: Mapping[str, Any] = field(default_factory=dict)
    accept: tuple[str, ...] = ()
    problem: LoadscopeError | None = None


@dataclass(eq=False)
class Workspace:
    study: str | None = None  # the id of the one that a new tab opens
    series: str | None = None  # and, if that is a fleet, its series
    draft: Draft | None = None
    controls: dict[str, dict[str, Any]] = field(default_factory=dict)  # by page, then by key
    cancelled: dict[str, set[str]] = field(default_factory=dict)  # keys of jobs, by their place

    @property
    def size(self) -> int:
        return sum(len(file.content) for file in self.draft.files) if self.draft else 0


class Workspaces:
    """Bounded in number, bytes and idle time. The longest unused goes first."""

    def __init__(
        self,
        most: int = MOST_WORKSPACES,
        most_bytes: int = MOST_BYTES,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._most, self._most_bytes, self._clock = most, most_bytes, clock
        self._kept: OrderedDict[str, tuple[Workspace, float]] = OrderedDict()
        self._lock = threading.Lock()

    def open(self, user: str, in_use: Workspace | None = None) -> Workspace:
        """A user's workspace. One that was dropped comes back if a tab still has it `in_use`."""
        with self._lock:
            now = self._clock()
            workspace = self._kept.pop(user, (in_use or Workspace(), now))[0]
            for other, (_, seen) in list(self._kept.items()):
                if now - seen > IDLE_SECONDS:
                    del self._kept[other]
            self._make_room(self._most_bytes - workspace.size)
            self._kept[user] = (workspace, now)
            return workspace

    def _make_room(self, room: int) -> None:
        kept = self._kept
        while len(kept) >= self._most:
            kept.popitem(last=False)
        sizes = {user: size for user, (workspace, _) in kept.items() if (size := workspace.size)}
        while sizes and sum(sizes.values()) > room:
            oldest = next(iter(sizes))
            del kept[oldest], sizes[oldest]
