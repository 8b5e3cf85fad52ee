"""What a command was given, as a study of many series."""

from dataclasses import dataclass, field
from pathlib import Path

from forecasting.core.errors import SettingError
from forecasting.data.dataset import Dataset
from forecasting.data.reading import Note
from forecasting.study.changes import NewFiles
from forecasting.study.file import StudyFile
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


def open_fleet(path: str | Path | None, files: NewFiles) -> OpenFleet:
    """The study at `path` and the files to add to it, or else a study of the files."""
    if path:
        file = StudyFile(path)
        return OpenFleet(file.read(), files, file)
    study, alerts = fleet_for_one_run(files.uploads, files.options)
    return OpenFleet(study, alerts=alerts)


def freshest(study: Study) -> Dataset:
    """The series share their stamps and their weather, so doubts about those need only one."""
    return min(
        study.datasets().values(), key=lambda data: (-data.time(data.end).value, data.first_day)
    )
