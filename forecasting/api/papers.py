"""Running a paper's experiment."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from forecasting.api.arguments import Source, Words, as_tuple
from forecasting.api.reading import read_one
from forecasting.core.backend_names import open_backend
from forecasting.core.backends import Serial
from forecasting.core.displayable import Display, Displayable
from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress
from forecasting.core.progress_bars import progress_bar
from forecasting.core.spark import Spark
from forecasting.data.samples import load_sample
from forecasting.papers.catalog import PAPERS
from forecasting.papers.exhibits import Chart
from forecasting.papers.experiment import Report, run_paper
from forecasting.reports.forecast.papers import chart_figure, claims_table
from forecasting.reports.style import Shown

# Only the synthetic sample has the factors that Papers A, B and E ask for.
SAMPLES = {"A": "synthetic", "B": "synthetic", "C": "victoria", "D": "victoria", "E": "synthetic"}


@dataclass(frozen=True, eq=False, repr=False)
class PaperResult(Displayable, Report):
    """`outcomes` holds each reading's tables, charts and judgements."""

    def _display(self) -> Display:
        paper, data = self.paper, self.material.data
        lines = [f"Series: {data.name}{' (made-up data)' * data.synthetic}", self.provenance]
        charts = {
            f"{reading.name}: {chart.title}": partial(_shown, chart)
            for reading, outcome in self.outcomes.items()
            for chart in outcome.charts
        }
        title = f"Paper {paper.letter}: {paper.title}"
        return Display(title, [*lines, self.effort], self.verdicts.frame, self._claims, charts)

    def _claims(self) -> pd.DataFrame:
        tables = (
            claims_table(outcome.judgements)[0].assign(Reading=reading.name)
            for reading, outcome in self.outcomes.items()
        )
        return pd.concat(tables, ignore_index=True)


def paper(
    letter: str,
    source: Source | None = None,
    *,
    seeds: int = 5,
    seed: int = 0,
    quick: bool = False,
    reading: Words = (),
    causal: bool = False,
    backend: str = "pool",
    progress: Progress | bool = True,
    **options: Any,
) -> PaperResult:
    """Run a paper's experiment, and set its claims beside the measurements.

    Parameters
    ----------
    letter
        The paper, from "A" to "E".
    source
        The data: anything that `read` takes. By default, a sample.
    seeds
        How many seeds to run.
    seed
        The first of them.
    quick
        Whether to use small budgets, for a first look.
    reading
        Run only these readings of the paper's text. By default, all of them.
    causal
        Whether to skip the readings that look ahead.
    backend, progress
        As for `backtest`.
    **options
        File options, as for `read`.

    Examples
    --------
    >>> result = forecasting.paper("B", seeds=1, quick=True, causal=True)
    >>> list(result.to_frame())[:4]
    ['Claim', 'Verdict', 'Published', 'Measured']
    """
    if (letter := str(letter).upper()) not in PAPERS:
        raise SettingError(f"There is no paper '{letter}'. Try: {', '.join(PAPERS)}.")
    runner = open_backend(backend)
    data = read_one(load_sample(SAMPLES[letter]) if source is None else source, **options)
    with progress_bar(f"Paper {letter}", progress) as bar:
        report = run_paper(
            PAPERS[letter],
            data,
            readings=as_tuple(reading),
            seeds=seeds,
            first_seed=seed,
            quick=quick,
            look_ahead=not causal,
            backend=None if seeds == 1 or isinstance(runner, Serial) else runner,
            cluster=runner if isinstance(runner, Spark) else None,
            progress=bar,
        )
    return PaperResult(**vars(report))


def _shown(chart: Chart) -> Shown:
    return chart_figure(chart), chart.title
