"""What a user asks of a study in one go, in any interface: choices, and files to add."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from forecasting.data.read_options import ALL_SERIES, ReadOptions
from forecasting.data.reading import Upload
from forecasting.methods.registry import Variant, choose
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.what_if import check_scenario
from forecasting.study.sources import about_data
from forecasting.study.study import Study

NO_TOTAL = "none"


@dataclass(frozen=True)
class Choices:
    """What a user asked for. Whatever is left empty follows the study."""

    methods: Sequence[str | Variant] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    request: Mapping[str, Any] = field(default_factory=dict)
    limit: float | None = None
    scenarios: Sequence[Scenario] = ()
    places: Sequence[str] = ()  # as typed; `feed.fetch` looks them up
    floor: float | None = None
    series: str | None = None  # of a fleet; without one, `limit` and `floor` are for every series
    limits: Mapping[str, float | None] = field(default_factory=dict)  # by series
    total: str | None = None

    def is_for_all(self, study: Study) -> bool:
        return study.is_fleet and self.series in (None, ALL_SERIES)

    def variants(self, study: Study) -> list[Variant]:
        own = {variant.name: variant for variant in study.variants}
        methods = [own.get(m, m) if isinstance(m, str) else m for m in self.methods]
        return choose(methods or [study.variant], self.settings)

    def applied_to(self, study: Study) -> Study:
        study = self.on_series(self.with_total(study))
        for scenario in self.scenarios:
            check_scenario(study.data, scenario)
        if self.methods or self.settings:
            study = study.with_variants(self.variants(study))
        if (self.limit, self.floor) != (None, None):
            study = (
                study.for_each(self._bounded) if self.is_for_all(study) else self._bounded(study)
            )
        if self.limits:
            study = study.with_limits(self.limits)
        return study.with_scenarios(self.scenarios).with_request(self.request)

    def on_series(self, study: Study) -> Study:
        is_chosen = study.is_fleet and not self.is_for_all(study)
        return study.on(str(self.series)) if is_chosen else study

    def scores(self, study: Study) -> pd.DataFrame:
        """Of the chosen series; or of all, with `series` as the last column."""
        if not self.is_for_all(study):
            return self.on_series(study).scores
        issuing = [name for name, each in study.series.items() if each.issued] or [study.data.name]
        tables = [study.alone(name).scores.assign(series=name) for name in issuing]
        return pd.concat([each for each in tables if len(each)] or tables, ignore_index=True)

    def with_total(self, study: Study) -> Study:
        if self.total is None:
            return study
        return study.with_total(None if self.total.lower() == NO_TOTAL else self.total)

    def _bounded(self, study: Study) -> Study:
        study = study if self.limit is None else study.with_limit(self.limit)
        return study if self.floor is None else study.with_floor(self.floor)


@dataclass(frozen=True)
class NewFiles:
    """Files to add, with file options and the misfits that the user accepts. Any may be empty."""

    uploads: Sequence[Upload] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    accept: Collection[str] = ()

    @property
    def action(self) -> str:
        names = [upload.name for upload in self.uploads]
        return f"Add {', '.join(names[:3])}" + f" and {len(names) - 3} more" * (len(names) > 3)

    def added_to(self, study: Study, *, once: bool) -> tuple[Study, tuple[str, ...]]:
        """The study with their rows, and notes. The options stay, unless they are for `once`."""
        typed = self._typed(study)
        if self.uploads:
            options = ReadOptions(**typed)
            study, addition = study.with_rows(self.uploads, options, once=once, accept=self.accept)
            return study, addition.notes
        return (study if once else study.read_with(typed)), ()

    def reread(self, study: Study) -> Study:
        """With the options for one run. Those about files touch only the new ones, if any."""
        typed = self._typed(study)
        return study.read_with(about_data(typed) if self.uploads else typed)

    def seen_with(self, study: Study) -> Study:
        """The study as one run sees it."""
        return self.reread(self.added_to(study, once=True)[0])

    def _typed(self, study: Study) -> dict[str, Any]:
        """Days, spans and ignored columns join the study's own. An empty list clears those."""
        typed, own = self.options.model_dump(exclude_unset=True), study.options
        for name, opposite in (("holidays", "workdays"), ("workdays", "holidays")):
            days, moved = typed.get(name), getattr(self.options, opposite)
            if days or (days is None and set(moved) & set(getattr(own, name))):
                typed[name] = sorted({*getattr(own, name), *(days or ())} - set(moved))
        for name in ("exclude", "ignore"):
            if typed.get(name):
                typed[name] = tuple(dict.fromkeys((*getattr(own, name), *typed[name])))
        return typed
