"""Where tasks run. A back end is an ordered map; every task carries its own seed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence

from forecasting.core.progress import Progress, portion


class Backend(ABC):
    @abstractmethod
    def map[Task, Result](
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        """Results in the order of the tasks. Function and tasks must be picklable."""

    def prepare(self, *modules: str) -> None:  # noqa: B027
        """Start workers that import these, while the caller is still starting or reading."""

    def watch[Task, Result](
        self, function: Callable[..., Result], tasks: Sequence[Task], progress: Progress
    ) -> Iterator[Result]:
        """`map` with progress, for a function that also takes an optional `progress` callback."""
        for done, result in enumerate(self.map(function, tasks), 1):
            yield result
            progress(done / len(tasks))


class Serial(Backend):
    def map[Task, Result](
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        return map(function, tasks)

    def watch[Task, Result](
        self, function: Callable[..., Result], tasks: Sequence[Task], progress: Progress
    ) -> Iterator[Result]:
        for done, task in enumerate(tasks):
            yield function(
                task, progress=portion(progress, done / len(tasks), (done + 1) / len(tasks))
            )
