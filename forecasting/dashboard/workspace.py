"""Each user's work, kept on the server so that a refresh loses none of it."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from forecasting.data.dataset import Dataset
from forecasting.data.reading import ReadOptions, Upload
from forecasting.data.samples import load_sample
from forecasting.methods.registry import Variant

if TYPE_CHECKING:
    from forecasting.outlook.scenario import Scenario
    from forecasting.study.study import Study

FIRST_SAMPLE = "victoria"
MOST_WORKSPACES = 200
MOST_BYTES = 2 * 2**30
IDLE_SECONDS = 24 * 3600


@dataclass(eq=False)
class Workspace:
    sample: str | None = FIRST_SAMPLE  # None while the user's own data is in use
    own: Dataset | None = None  # kept while they look at a sample
    files: tuple[Upload, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    variants: dict[str, Variant] = field(default_factory=dict)
    scenarios: dict[str, "Scenario"] = field(default_factory=dict)
    study: dict[str, "Study"] = field(default_factory=dict)  # by the digest of their data
    results: dict[str, Any] = field(default_factory=dict)  # whatever else a page keeps, by name
    controls: dict[str, dict[str, Any]] = field(default_factory=dict)  # by page, then by key

    @property
    def dataset(self) -> Dataset:
        if self.sample is None and self.own is not None:
            return self.own
        return load_sample(self.sample or FIRST_SAMPLE)

    def use(self, dataset: Dataset) -> None:
        """Work on the user's own data from here on."""
        self.own, self.sample = dataset, None

    @property
    def holds_work(self) -> bool:
        return bool(self.own or self.files or self.variants or self.scenarios)

    @property
    def size(self) -> int:
        """Bytes of files and data, which dwarf the rest. Cleaning about triples a column."""
        held = {self.own, *(study.data for study in self.study.values())}
        columns = sum(d.load.nbytes * (1 + len(d.factors) + len(d.rivals)) for d in held if d)
        return 3 * columns + sum(len(file.content) for file in self.files)


class Workspaces:
    """Bounded in number, bytes and idle time. Those that hold no work are dropped first."""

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
            del kept[min(kept, key=lambda user: kept[user][0].holds_work)]
        sizes = {user: size for user, (workspace, _) in kept.items() if (size := workspace.size)}
        while sizes and sum(sizes.values()) > room:
            oldest = next(iter(sizes))
            del kept[oldest], sizes[oldest]
