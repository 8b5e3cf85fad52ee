"""A paper's experiment: cut the data once, run each reading for each seed, judge the claims."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from forecasting.core.backends import Backend, Serial
from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress, portion, silent
from forecasting.core.threads import one_thread
from forecasting.data.dataset import Dataset
from forecasting.papers.claims import Claim, Judgement, Measure, judge
from forecasting.papers.exhibits import Chart, Diagram, PaperTable, over_seeds

MOST_SEEDS = 100


@dataclass(frozen=True, eq=False)
class Material:
    """The part of a Dataset that a protocol uses, and how it differs from the paper's."""

    data: Dataset
    protocol: str  # a sentence: which days train and test, and how far ahead
    own_data: bool = False
    lacking: tuple[str, ...] = ()  # inputs of the paper's that these data do not have


@dataclass(frozen=True)
class Reading:
    """One way to take a paper's text where it allows several, or a check that departs from it."""

    name: str  # in the shell and in links
    title: str
    meaning: str  # what is run, and what in the text calls for it
    looks_ahead: bool = False
    in_paper: bool = True

    @property
    def label(self) -> str:
        return (
            self.title + " (leaky)" * self.looks_ahead + " (not in the paper)" * (not self.in_paper)
        )


@dataclass(frozen=True)
class Trial:
    """One seed's run."""

    seed: int = 0
    quick: bool = False
    readings: tuple[Reading, ...] = ()
    progress: Progress = silent

    def budget[Budget](self, *, full: Budget, quick: Budget) -> Budget:
        return quick if self.quick else full

    def during(self, start: float, stop: float) -> Trial:
        return replace(self, progress=portion(self.progress, start, stop))

    def split(self, parts: int) -> list[Trial]:
        """The same trial for each of some sub-tasks, which share the progress bar equally."""
        return [self.during(part / parts, (part + 1) / parts) for part in range(parts)]

    def each[Item](self, tasks: Collection[Item]) -> Iterator[tuple[Item, Trial]]:
        """Each sub-task, with its share of the progress bar."""
        return zip(tasks, self.split(len(tasks)), strict=True)


@dataclass(frozen=True, eq=False)
class TrialResult:
    measures: Mapping[Claim, Measure]
    tables: Sequence[PaperTable] = ()
    charts: Sequence[Chart] = ()


Results = Mapping[Reading, TrialResult]


@dataclass(frozen=True)
class Paper:
    letter: str
    authors: str
    title: str
    system: str  # the everyday method that it became
    own_data: str  # what it was run on
    budget: str  # a sentence: the full budget, and which of it the paper publishes
    diagrams: tuple[Diagram, ...]  # the pipeline first
    claims: tuple[Claim, ...]
    readings: tuple[Reading, ...]  # the closest to the text first
    prepare: Callable[[Dataset], Material]  # raises HistoryError or DataError if unsuitable
    run: Callable[[Dataset, Trial], Results]  # given `Material.data`; a module-level function
    # A part that runs once, in the calling process, to compare a back end with none.
    time_backend: Callable[[Dataset, Trial, Backend | None], TrialResult] | None = None

    def chosen(
        self, names: Collection[str] = (), *, look_ahead: bool = True
    ) -> tuple[Reading, ...]:
        """The readings of these names, or all; without `look_ahead`, only the causal ones."""
        known = [reading.name for reading in self.readings]
        if unknown := [name for name in names if name not in known]:
            raise SettingError(
                f"Paper {self.letter} has no reading '{unknown[0]}'. Try: {', '.join(known)}."
            )
        named = [reading for reading in self.readings if reading.name in (names or known)]
        readings = tuple(reading for reading in named if look_ahead or not reading.looks_ahead)
        if not readings:
            raise SettingError(f"The reading '{named[0].name}' looks ahead, so it is not causal.")
        return readings


@dataclass(frozen=True, eq=False)
class ReadingResult:
    """One reading, over all seeds."""

    judgements: list[Judgement]
    tables: list[PaperTable]  # as text
    charts: Sequence[Chart] = field(repr=False)  # of the first seed


@dataclass(frozen=True, eq=False)
class Report:
    paper: Paper
    material: Material
    seeds: int
    quick: bool
    outcomes: Mapping[Reading, ReadingResult]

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
            return f"A quick run: {seeds}, on budgets too small to judge the paper by."
        return f"A full run: {seeds}. {self.paper.budget}"

    @property
    def verdicts(self) -> PaperTable:
        """Each claim's verdict under every reading, side by side."""
        by_claim = zip(*(outcome.judgements for outcome in self.outcomes.values()), strict=True)
        rows = [(same[0].claim.statement, *(each.verdict for each in same)) for same in by_claim]
        columns = ("Claim", *(reading.label for reading in self.outcomes))
        return PaperTable("Verdicts by reading", columns, rows)


def run_paper(
    paper: Paper,
    data: Dataset,
    *,
    readings: Collection[str] = (),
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
    chosen, material = paper.chosen(readings, look_ahead=look_ahead), paper.prepare(data)
    trials = [Trial(first_seed + number, quick, chosen) for number in range(seeds)]
    if backend is None:  # a callback cannot follow a task into another process
        trials = [
            replace(trial, progress=portion(progress, number / seeds, (number + 1) / seeds))
            for number, trial in enumerate(trials)
        ]
    by_seed = []
    for results in (backend or Serial()).map(partial(_run, paper.run, material.data), trials):
        by_seed.append(results)
        progress(len(by_seed) / seeds, f"Finished seed {len(by_seed)} of {seeds}")
    timing = paper.time_backend(material.data, trials[0], cluster) if paper.time_backend else None
    return summarise(paper, material, by_seed, timing, quick=quick)


def summarise(
    paper: Paper,
    material: Material,
    by_seed: Sequence[Results],
    timing: TrialResult | None = None,
    *,
    quick: bool = False,
) -> Report:
    """Judge every claim under every reading, and merge the seeds' tables."""

    def outcome(trials: list[TrialResult]) -> ReadingResult:
        groups = [trials, [timing]] if timing else [trials]
        judgements = [
            judge(claim, [each.measures[claim] for each in group], own_data=material.own_data)
            for claim in paper.claims
            for group in groups
            if claim in group[0].measures
        ]
        tables = [
            over_seeds(same)
            for group in groups
            for same in zip(*(each.tables for each in group), strict=True)
        ]
        return ReadingResult(judgements, tables, trials[0].charts)

    outcomes = {reading: outcome([each[reading] for each in by_seed]) for reading in by_seed[0]}
    return Report(paper, material, len(by_seed), quick, outcomes)


def _run(run: Callable[[Dataset, Trial], Results], data: Dataset, trial: Trial) -> Results:
    import scipy.linalg  # noqa: F401  (it has a BLAS of its own, which is limited only once loaded)

    with one_thread():
        return run(data, trial)
