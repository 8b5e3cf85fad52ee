"""Making a study, or making files and choices its own, as one change."""

from dataclasses import dataclass, replace
from typing import Literal

from forecasting.core.backends import Backend
from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress, silent
from forecasting.evaluation.backtest import run_backtest
from forecasting.evaluation.plan import Plan
from forecasting.study.changes import Choices, NewFiles
from forecasting.study.feed import Fetch, fetch
from forecasting.study.file import StudyFile
from forecasting.study.study import Study


@dataclass(frozen=True, eq=False)
class Saved:
    study: Study
    notes: tuple[str, ...] = ()
    outcome: Literal["Created", "Updated", ""] = ""


@dataclass(frozen=True)
class SetUp:
    choices: Choices
    files: NewFiles
    name: str | None = None
    test_days: int | None = None  # on which to compare the study's methods

    def create(
        self, file: StudyFile, study: Study, backend: Backend, progress: Progress = silent
    ) -> Saved:
        """`study` is the reading of the files. If another program came first, they are added."""
        study = self.choices.applied_to(study.with_name(self.name or file.path.stem))
        study, notes = _with_weather(study, self._fetched(study, progress))
        if file.create(self._compared(study, backend, progress)):
            return Saved(file.read(), notes, "Created")
        return self.update(file, backend, progress)

    def update(self, file: StudyFile, backend: Backend, progress: Progress = silent) -> Saved:
        if not (action := self.action):
            return Saved(file.read())
        file.check_writable()
        notes: list[str] = []
        comparison = fetched = None
        # These take long, so other writers do not wait for them.
        if self.choices.places or self.test_days is not None:
            seen = self._applied(file.read())[0]
            fetched = self._fetched(seen, progress)
            if self.test_days is not None:
                seen = _with_weather(seen, fetched)[0]
                comparison = self._compared(seen, backend, progress).comparison

        def change(study: Study) -> Study:
            study, notes[:] = self._applied(study)
            study, on_weather = _with_weather(study, fetched)
            notes.extend(on_weather)
            return replace(study, comparison=comparison or study.comparison)

        study, changed = file.update(change, action)
        return Saved(study, tuple(notes), "Updated" if changed else "")

    @property
    def action(self) -> str:
        has_choices = replace(self.choices, places=(), series=None) != Choices()
        chosen = {"series"} if has_choices else set()  # it then says whose they are
        steps = {
            self.files.action: self.files.uploads,
            "Change how the data are read": self.files.options.model_fields_set - chosen,
            "Change the choices": has_choices,
            "Set the places": self.choices.places,
            "Rename": self.name is not None,
            "Compare methods": self.test_days is not None,
        }
        return "; ".join(step for step, is_asked in steps.items() if is_asked)

    def _applied(self, study: Study) -> tuple[Study, tuple[str, ...]]:
        study, notes = self.files.added_to(study, once=False)
        study = study if self.name is None else study.with_name(self.name)
        return self.choices.applied_to(study), notes

    def _fetched(self, study: Study, progress: Progress) -> Fetch | None:
        return fetch(study, self.choices.places, progress) if self.choices.places else None

    def _compared(self, study: Study, backend: Backend, progress: Progress) -> Study:
        if self.test_days is None:
            return study
        if self.choices.is_for_all(study):
            raise SettingError("A study compares methods on one series. Name it with --series.")
        request, variants = study.request, study.variants or (study.variant,)
        plan = Plan(
            self.test_days,
            horizon=request.horizon,
            issue_time=request.issue_time,
            seed=request.seed,
        )
        backtest = run_backtest(study.data, plan, variants, backend, progress)
        return study.with_backtest(backtest, variants)


def _with_weather(study: Study, fetched: Fetch | None) -> tuple[Study, tuple[str, ...]]:
    """The places are kept even if their weather did not come, for the next morning to fetch."""
    if fetched is None:
        return study, ()
    return fetched.added_to(study), (*fetched.notes, *filter(None, [fetched.failure]))
