"""Finished series, kept on disk so that an interrupted run can resume."""

import hashlib
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

from forecasting.fleet.tasks import Job, Result, Results, SeriesTask

# All that a checkpoint may name. Any other object could run code as it is loaded.
PLAIN = {
    "numpy": ("dtype", "ndarray"),
    "numpy._core.multiarray": ("_reconstruct", "scalar"),
    "numpy._core.numeric": ("_frombuffer",),
    "forecasting.fleet.tasks": ("Backtested", "Past", "Predicted", "Response"),
    "forecasting.methods.record": ("Issued", "Record"),
    "forecasting.outlook.warm_start": ("WarmStart",),
}


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.resumed = 0  # series that were found here

    def load[Kind: Result](self, task: SeriesTask[Kind], job: Job) -> Results[Kind] | None:
        """One that is absent or was cut short is simply run again."""
        with suppress(Exception), self._path(task, job).open("rb") as file:
            results = _PlainUnpickler(file).load()
            self.resumed += 1
            return results
        return None

    def save[Kind: Result](self, task: SeriesTask[Kind], job: Job, results: Results[Kind]) -> None:
        with suppress(OSError):  # the run can do without
            self.folder.mkdir(exist_ok=True)
            self._path(task, job).write_bytes(pickle.dumps(results))

    def clear(self) -> None:
        for path in self.folder.glob("series-*.part"):
            path.unlink()
        with suppress(OSError):  # absent, or holding someone's other files
            self.folder.rmdir()

    def _path(self, task: SeriesTask[Any], job: Job) -> Path:
        described = repr((task, job.data.digest, job.start_keys, job.priors))
        return self.folder / f"series-{hashlib.sha256(described.encode()).hexdigest()[:24]}.part"


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name not in PLAIN.get(module, ()):
            raise pickle.UnpicklingError(f"{module}.{name} has no place in a checkpoint")
        return super().find_class(module, name)
