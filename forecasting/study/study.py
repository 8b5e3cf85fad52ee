"""A study: a user's data, choices and issued forecasts, and everything that changes them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Self

from forecasting.core.displayable import Displayable
from forecasting.core.errors import SettingError
from forecasting.data.dataset import Dataset
from forecasting.data.read_options import ALL_SERIES, ReadOptions
from forecasting.data.reading import Upload
from forecasting.data.sharing import with_shared_columns
from forecasting.study.choosing import LONGEST_NAME, Choosing
from forecasting.study.predicting import Predicting
from forecasting.study.revising import Revising
from forecasting.study.series import Series
from forecasting.study.sources import (
    GivenFiles,
    about_files,
    non_default,
)

if TYPE_CHECKING:
    from forecasting.study.file import StudyFile


@dataclass(frozen=True, eq=False, repr=False)
class Study(Predicting, Revising, Choosing, Displayable):
    """Immutable: each `with_` method returns a new study, which `save` or `update` then keeps.

    It may hold many series, and is always `on` one of them, whose `data` and `limit` it shows.
    """

    @classmethod
    def of_series(cls, series: Mapping[str, Dataset]) -> Self:
        """A study of many series, by name, on the first of them."""
        if not series:
            raise SettingError("A study needs at least one series.")
        named = {n: d if d.name == n else replace(d, name=n) for n, d in series.items()}
        first, *others = with_shared_columns(named).values()
        options = first.options.changed(series=ALL_SERIES, load=None)
        after = tuple(map(Series, others))
        return cls(first, options, sources=(first, *others), name="Fleet", after=after)

    @classmethod
    def of_files(
        cls, uploads: Sequence[Upload], options: ReadOptions, data: Dataset | Mapping[str, Dataset]
    ) -> Self:
        """A study that keeps the files which `data` were read from, named after the first."""
        files = GivenFiles.of(uploads, about_files(non_default(options)))
        name = PurePath(uploads[0].name).stem[:LONGEST_NAME]
        study = cls(data) if isinstance(data, Dataset) else cls.of_series(data)
        return replace(study, options=options, sources=(files,), name=name)

    @staticmethod
    def open(path: str | Path) -> Study:
        """Read a study's file. Nothing in it can run.

        Parameters
        ----------
        path
            The file, as the shell, the dashboard or `save` wrote it.

        Examples
        --------
        >>> forecasting.Study(forecasting.load_sample("victoria")).save("north.study")
        >>> forecasting.Study.open("north.study").data.unit
        'MW'
        """
        return _file(path).read()

    @staticmethod
    def update(path: str | Path, change: Callable[[Study], Study]) -> Study:
        """Change the study in a file as it now is. Other writers wait, so no change is lost.

        Parameters
        ----------
        path
            The study's file.
        change
            A function from the study to the changed study, which is saved and returned.

        Examples
        --------
        >>> forecasting.Study(forecasting.load_sample("victoria")).save("north.study")
        >>> forecasting.Study.update("north.study", lambda study: study.with_name("North")).name
        'North'
        """
        return _file(path).update(change, "Update from Python").study

    def save(self, path: str | Path) -> None:
        """Write the study. Of a method that was given as an object, it keeps the name and results.

        Parameters
        ----------
        path
            The file. It is refused if the study came from it, and someone has changed it since.

        Examples
        --------
        >>> forecasting.Study(forecasting.load_sample("victoria")).save("north.study")
        """
        _file(path).save(self)

    @property
    def revision(self) -> str:
        """Of the file that it was last read from or written to; empty if there is none."""
        return next(reversed(self.revisions.values()), "")

    def with_fetched_weather(self, place: str | Sequence[str] = ()) -> Study:
        """Fetch what it lacks for these places, which become its own, or else for its own."""
        from forecasting.study.feed import fetch_into  # which changes studies, and so imports this

        return fetch_into(self, [place] if isinstance(place, str) else place)[0]


def _file(path: str | Path) -> StudyFile:
    from forecasting.study.file import StudyFile  # which makes studies, and so imports this

    return StudyFile(path)
