"""What a command was given, as a study of many series."""

from dataclasses import dataclass, field
from pathlib import Path

from forecasting.core.errors import SettingError
from forecasting.data.dataset import Dataset
from forecasting.data.read_options import ALL_SERIES
from forecasting.data.reading import Note
from forecasting.study.changes import Choices, NewFiles
from forecasting.study.file import StudyFile
from forecasting.study.glance import holds_fleet
from forecasting.study.opening import fleet_for_one_run
from forecasting.study.study import Study


@dataclass(frozen=True, eq=False)
class OpenFleet:
    study: Study
    files: NewFiles = field(default_factory=NewFiles)  # yet to be added
    file: StudyFile | None = None  # the study's own, which need not decode it again to change it
    alerts: tuple[Note, ...] = ()

    def __post_init__(self) -> None:
        if not self.study.is_fleet:
            raise SettingError(
                "The study holds one series. To have it take all those of its files, give "
                "--series all to `loadscope study`."
            )

    def file_to_issue_in(self, choices: Choices) -> StudyFile | None:
        """The study's file, checked before any work, if a forecast will change it."""
        if not self.file or (choices.request.get("day") and not self.files.uploads):
            return None
        self.file.check_writable()
        return self.file


def open_fleet(path: str | Path | None, files: NewFiles) -> OpenFleet:
    """The study at `path` and the files to add to it, or else a study of the files."""
    if path:
        file = StudyFile(path)
        return OpenFleet(file.read(), files, file)
    study, alerts = fleet_for_one_run(files.uploads, files.options)
    return OpenFleet(study, alerts=alerts)


def asks_for_all(path: str | Path | None, series: str | None, total: str | None) -> bool:
    """A study of many series is worked on whole, unless one of them is named."""
    is_whole = series == ALL_SERIES or bool(path and not series and holds_fleet(path))
    if total is not None and not is_whole:
        raise SettingError("A total is that of many series. Give --series all with --total.")
    return is_whole


def freshest(study: Study) -> Dataset:
    """The series share their stamps and their weather, so doubts about those need only one."""
    return min(
        study.datasets().values(), key=lambda data: (-data.time(data.end).value, data.first_day)
    )
