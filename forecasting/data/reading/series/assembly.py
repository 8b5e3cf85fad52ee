"""One series' pieces into a Dataset, or into rows that add to one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from forecasting.core.errors import DataError
from forecasting.data.archive import archive_of
from forecasting.data.calendar import date_from_number
from forecasting.data.clock import DAY_SECONDS
from forecasting.data.countries import not_covered, place_named
from forecasting.data.dataset import (
    CONTINUOUS_WEATHER,
    Dataset,
    Factor,
)
from forecasting.data.merge import Rows, with_archives
from forecasting.data.reading.files.cells import distinct_names
from forecasting.data.reading.files.limits import check_grid
from forecasting.data.reading.journal import Journal, listed, quoted, span_text
from forecasting.data.reading.series import change_log, days_off, forecasts
from forecasting.data.reading.series.column_roles import ColumnChoices, ColumnRoles
from forecasting.data.reading.series.factor_tracks import FactorTracks
from forecasting.data.reading.series.load_track import Load, load_of
from forecasting.data.reading.series.tracks import (
    Grid,
    Track,
    joined,
    on_grid,
    tracks_in,
)
from forecasting.data.reading.tables.pieces import Piece, columns_in
from forecasting.data.reading.times import zones
from forecasting.data.reading.times.spacing import FEW, spans_between
from forecasting.data.reading.times.timeline import Timeline, timeline_of

DAYS_OF_HOLIDAYS_CHECKED = 31  # past the last load


def load_name(data: Dataset) -> str:
    """The name that the load goes by among a Dataset's columns."""
    return distinct_names([*data.factors, *data.rivals, data.name])[-1]


@dataclass(frozen=True, eq=False)
class _Columns:
    """The columns beside the load, by what becomes of them."""

    observed: dict[str, Track]
    issued: dict[str, list[Track]]  # forecasts with issue times, for the archives
    calendars: dict[str, Track]
    rivals: list[str]  # the published forecasts among the observed and the issued


class Assembly:
    """`earlier` is the Dataset that the pieces add to. It lends its grid, roles and units."""

    def __init__(
        self,
        pieces: Sequence[Piece],
        load: str,
        choices: ColumnChoices,
        journal: Journal,
        earlier: Dataset | None = None,
    ) -> None:
        self.load, self.journal, self.earlier = load, journal, earlier
        fixed = earlier.step_seconds if earlier else None
        step = fixed or 60 * (journal.options.step or 0)
        self.pieces = [
            self._with_clock(self._with_forecast_renamed(piece), step) for piece in pieces
        ]
        meanings = {name: c.meaning for name, c in columns_in(self.pieces).items()}
        self.roles = ColumnRoles(meanings, choices, earlier)
        loads = [piece for piece in self.pieces if load in piece.columns]
        own = [piece.stamps for piece in loads]
        others = [piece.stamps for piece in self.pieces if load not in piece.columns]
        if earlier:
            self.zone = zones.zone_of_rows(own, others, earlier, journal)
        else:
            self.zone = zones.local_zone(own, others, journal)
        self.pieces = [
            forecasts.ranked_by_issue(p, self.zone) if p.stamps.issued else p for p in self.pieces
        ]
        usual = fixed or _usual_step(loads)
        self.timelines: dict[Piece, Timeline] = {
            piece: timeline_of(
                piece,
                self.zone,
                journal,
                holds_load=piece in loads,
                usual=usual,
                is_added=bool(earlier),
            )
            for piece in self.pieces
        }

    def _with_forecast_renamed(self, piece: Piece) -> Piece:
        """Issued values under the load's own name are a forecast of it."""
        if not piece.stamps.issued or self.load not in piece.columns:
            return piece
        columns = dict(piece.columns)
        columns[f"{self.load} forecast"] = replace(columns.pop(self.load), meaning="rival")
        return replace(piece, columns=columns)

    def _with_clock(self, piece: Piece, step: int) -> Piece:
        holds_load = self.load in piece.columns
        option = "file_timezone" if holds_load else "weather_timezone"
        piece = replace(piece, stamps=zones.with_clock(piece.stamps, option, self.journal))
        return change_log.in_steps(piece, step, self.journal) if holds_load else piece

    def dataset(self, name: str) -> Dataset:
        load, options = self._load(), self.journal.options
        if load is None:
            raise DataError(f"{quoted(self.load)} holds no numbers.")
        times = load.track.times
        rows = self._rows(load, load.step, int(times[0]), int(times[-1]))
        if options.country:
            last = date_from_number(int(times[-1]) // DAY_SECONDS + DAYS_OF_HOLIDAYS_CHECKED)
            for gap in not_covered(place_named(options.country), rows.first_day, last):
                self.journal.alert(gap, "country")
        assert rows.calendar
        data = Dataset(
            rows.first_day,
            rows.step,
            rows.load,
            rows.factors,
            rows.calendar,
            rows.rivals,
            options.exclude,
            name,
            options.unit or load.track.unit,
            self.zone,
            meter_reading=rows.meter_reading,
        )
        return with_archives(data, rows.archives)

    def rows(self) -> Rows:
        assert self.earlier
        earlier, step = self.earlier, self.earlier.step_seconds
        load = self._load()
        times = [_seconds(earlier, 0), _seconds(earlier, earlier.end - 1)]
        times += load.track.times[[0, -1]].tolist() if load else []
        return self._rows(load, step, min(times), max(times))

    def _rows(self, found: Load | None, step: int, first: int, last_load: int) -> Rows:
        """The days from `first`, to the last load or to the last value that is known ahead."""
        load, end, roles = found.track if found else None, last_load + step, self.roles
        source = FactorTracks(self.timelines, roles, self.journal, self.zone, load, end)
        columns = self._columns_by_role(source, load)
        tracks, rivals = columns.observed, columns.rivals

        ahead = [t.times[-1] for n, t in tracks.items() if n in rivals or roles.is_known(n)]
        last = min(max([last_load, *ahead]), source.horizon)
        start, stop = first // DAY_SECONDS, int(last) // DAY_SECONDS + 1
        check_grid((stop - start) * DAY_SECONDS // step, 1 + len(tracks), span_text(first, last))
        years = range(date_from_number(start).year, date_from_number(stop - 1).year + 2)
        known_days = self.earlier.calendar if self.earlier else None
        calendar = days_off.calendar_from(columns.calendars, years, self.journal, known_days)
        if self.earlier:  # only the days that the files touch
            firsts = [int(track.times[0]) for track in (load, *tracks.values()) if track]
            start = min(max(min(firsts, default=end) // DAY_SECONDS, start), stop - 1)
        grid = Grid(start * DAY_SECONDS, step, (stop - start) * DAY_SECONDS // step)

        archives = {}
        for name, own in columns.issued.items():
            tracks.setdefault(name, own[0].take(np.zeros(0, int)))  # it was never observed
            spread = "hold" if name in rivals else roles.spread(name, own[0])
            issues = forecasts.issues_of(own, step, spread)
            archives[name] = archive_of(issues, timedelta(seconds=step))
        return Rows(
            date_from_number(start),
            timedelta(seconds=step),
            on_grid(load, grid, "hold") if load else np.full(grid.size, np.nan),
            {n: self._factor(n, track, grid) for n, track in tracks.items() if n not in rivals},
            {n: on_grid(tracks[n], grid, "hold") for n in rivals if n in tracks},
            calendar,
            found.meter_reading if found else None,
            self.zone,
            archives,
        )

    def _columns_by_role(self, source: FactorTracks, load: Track | None) -> _Columns:
        roles = self.roles
        names = [name for name in roles.meanings if name != self.load]
        tracks = {name: track for name in names if (track := source.observed(name))}
        calendars = {name: tracks.pop(name) for name in list(tracks) if roles.is_calendar(name)}
        issued = {name: own for name in names if (own := source.issued(name))}
        samples = {name: joined(own) for name, own in issued.items()} | tracks
        rivals = [
            n for n, t in samples.items() if roles.is_rival(n, t, load, is_issued=n in issued)
        ]
        issued = {
            n: own for n, own in issued.items() if n in (*rivals, *tracks) or roles.is_archived(n)
        }
        if left_out := [n for n, track in tracks.items() if roles.is_uninformative(n, track)]:
            self.journal.note(f"Left out as remarks, labels or constants: {listed(left_out)}.")
        observed = {name: track for name, track in tracks.items() if name not in left_out}
        return _Columns(observed, issued, calendars, rivals)

    def _load(self) -> Load | None:
        if not (parts := tracks_in(self.timelines, self.load, own_pace=True)):
            return None
        labelled = [self.timelines[piece].is_labelled for piece in parts]
        return load_of(self.load, list(parts.values()), labelled, self.journal, self.earlier)

    def _factor(self, name: str, track: Track, grid: Grid) -> Factor:
        kind, known = self.roles.kind(name), self.roles.is_known(name)
        pace = max(int(track.spans.max(initial=0)) // grid.step, 1)
        if pace > 1:
            self.journal.note(
                "Coarser factors that are known ahead are interpolated, or held for their day."
                if known
                else "A past-only factor coarser than an hour stands where its interval ends."
            )
        kind = "weather" if track.categories and kind in CONTINUOUS_WEATHER else kind
        values = on_grid(track, grid, self.roles.spread(name, track))
        return Factor(values, known, kind, track.unit, track.categories, pace if known else 1)


def _usual_step(loads: Sequence[Piece]) -> int | None:
    longest = max(loads, key=lambda piece: len(piece.ranks))
    if longest.stamps.step is None and len(longest.ranks) >= FEW:
        return int(np.median(spans_between(longest.stamps.wall[-2000:])))
    return longest.stamps.step


def _seconds(data: Dataset, position: int) -> int:
    return int(data.time(position).timestamp())
