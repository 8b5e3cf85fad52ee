"""A paper's experiment: cut the data once, run a trial for each seed, judge the claims."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from threadpoolctl import threadpool_limits

from forecasting.core.backends import Backend, Serial
from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress, portion, silent
from forecasting.data.dataset import Dataset
from forecasting.papers.claims import Claim, Judgement, Measure, judge
from forecasting.papers.exhibits import Chart, Diagram, PaperTable, over_seeds

Budget = TypeVar("Budget")
MOST_SEEDS = 100


@dataclass(frozen=True, eq=False)
class Material:
    """The part of a Dataset that a protocol uses, and how it differs from the paper's."""

    data: Dataset
    protocol: str  # a sentence: which days train and test, and how far ahead
    own_data: bool = False
    lacking: tuple[str, ...] = ()  # inputs of the paper's that these data do not have


@dataclass(frozen=True)
class Trial:
    """One seed's run."""

    seed: int = 0
    quick: bool = False
    look_ahead: bool = True  # also run, labelled, what in the published protocol sees the future
    progress: Progress = silent

    def budget(self, *, published: Budget, quick: Budget) -> Budget:
        return quick if self.quick else published

    def during(self, start: float, stop: float) -> "Trial":
        return replace(self, progress=portion(self.progress, start, stop))

    def split(self, parts: int) -> list["Trial"]:
        """The same trial for each of some sub-tasks, which share the progress bar equally."""
        return [self.during(part / parts, (part + 1) / parts) for part in range(parts)]


@dataclass(frozen=True, eq=False)
class TrialResult:
    measures: Mapping[str, Measure]  # by `Claim.measure`
    tables: Sequence[PaperTable] = ()
    charts: Sequence[Chart] = ()


@dataclass(frozen=True)
class Paper:
    letter: str
    authors: str
    title: str
    system: str  # the everyday method that it became
    own_data: str  # what it was run on
    diagrams: tuple[Diagram, ...]  # the pipeline first
    claims: tuple[Claim, ...]  # one that no outcome measures was switched off, and is left out
    prepare: Callable[[Dataset], Material]  # raises HistoryError or DataError if unsuitable
    run: Callable[[Dataset, Trial], TrialResult]  # given `Material.data`; a module-level function
    looks_ahead: str = ""  # how the published protocol sees the future, if it does
    # A part that runs once, in the calling process, to compare a back end with none.
    time_backend: Callable[[Dataset, Trial, Backend | None], TrialResult] | None = None


@dataclass(frozen=True, eq=False)
class Report:
    paper: Paper
    material: Material
    seeds: int
    quick: bool
    findings: list[Judgement]
    tables: list[PaperTable]  # as text, over all seeds
    charts: Sequence[Chart] = field(repr=False)  # of the first seed

    @property
    def provenance(self) -> str:
        if self.material.own_data:
            source = f"These are the paper's own data: {self.paper.own_data}."
        else:
            source = f"These are not the paper's own data ({self.paper.own_data})."
        lacking = ", ".join(self.material.lacking)
        return f"{source} They {f'lack its {lacking}' if lacking else 'have all of its inputs'}."

    @property
    def effort(self) -> str:
        seeds = "one seed" if self.seeds == 1 else f"{self.seeds} seeds"
        if self.quick:
            return f"A quick run: {seeds}, with budgets well below the published ones."
        return f"The published budgets, over {seeds}."


def run_paper(
    paper: Paper,
    data: Dataset,
    *,
    seeds: int = 5,
    first_seed: int = 0,
    quick: bool = False,
    look_ahead: bool = True,
    backend: Backend | None = None,
    cluster: Backend | None = None,
    progress: Progress = silent,
) -> Report:
    """Seeds are spread over `backend`. `cluster` is the Spark back end that Paper C times."""
    if not 1 <= seeds <= MOST_SEEDS or first_seed < 0:
        raise SettingError(f"Ask for 1 to {MOST_SEEDS} seeds, starting from 0 or above.")
    material = paper.prepare(data)
    trials = [Trial(first_seed + number, quick, look_ahead) for number in range(seeds)]
    if backend is None:  # a callback cannot follow a task into another process
        trials = [
            replace(trial, progress=portion(progress, number / seeds, (number + 1) / seeds))
            for number, trial in enumerate(trials)
        ]
    outcomes = []
    for outcome in (backend or Serial()).map(partial(_run, paper.run, material.data), trials):
        outcomes.append(outcome)
        progress(len(outcomes) / seeds, f"Finished seed {len(outcomes)} of {seeds}")
    groups = [outcomes]
    if paper.time_backend:
        groups.append([paper.time_backend(material.data, trials[0], cluster)])
    findings = [
        judge(claim, [each.measures[claim.measure] for each in group], own_data=material.own_data)
        for claim in paper.claims
        for group in groups
        if claim.measure in group[0].measures
    ]
    tables = [
        over_seeds(same)
        for group in groups
        for same in zip(*(each.tables for each in group), strict=True)
    ]
    return Report(paper, material, seeds, quick, findings, tables, outcomes[0].charts)


def _run(run: Callable[[Dataset, Trial], TrialResult], data: Dataset, trial: Trial) -> TrialResult:
    with threadpool_limits(1):  # results then repeat on any machine and any back end
        return run(data, trial)
