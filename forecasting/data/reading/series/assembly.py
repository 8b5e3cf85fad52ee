"""One series' pieces into a Dataset."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import cast, get_args

import numpy as np

from forecasting.core.errors import DataError
from forecasting.data.clock import DAY_SECONDS
from forecasting.data.dataset import TEMPERATURES, WEATHER_KINDS, Dataset, Factor, FactorKind
from forecasting.data.reading.files.limits import check_grid
from forecasting.data.reading.journal import Journal, counted, listed, moment, quoted
from forecasting.data.reading.series import days_off, meter
from forecasting.data.reading.series.roles import is_misnamed
from forecasting.data.reading.series.temperature import on_one_scale
from forecasting.data.reading.series.tracks import (
    Grid,
    Spread,
    Track,
    joined,
    on_grid,
    settled,
    track_of,
)
from forecasting.data.reading.tables.pieces import Piece
from forecasting.data.reading.times.spacing import FEW, spans_between
from forecasting.data.reading.times.timeline import Timeline, local_zone, timeline_of
from forecasting.data.reading.vocabulary import meaning

SECOND = timedelta(seconds=1)
KNOWN_KINDS = (*WEATHER_KINDS, "calendar")
SMOOTH = ("temperature", "dew_point", "humidity", "wind", "solar")
MOST_CATEGORIES = 100
MOST_DAYS_AHEAD = 366


@dataclass(frozen=True)
class ColumnChoices:
    """The user's lists of columns, under the names that the columns now have."""

    known: frozenset[str] | None
    rivals: frozenset[str] | None
    earlier: Dataset | None  # the Dataset that these files add to


class Assembly:
    def __init__(
        self, pieces: Sequence[Piece], load: str, choices: ColumnChoices, journal: Journal
    ) -> None:
        self.pieces, self.load, self.choices, self.journal = pieces, load, choices, journal
        loads = [piece for piece in pieces if load in piece.columns]
        self.zone = local_zone(loads, pieces, journal)
        self.misnamed = self._misnamed()
        longest = max(loads, key=lambda piece: len(piece.ranks))
        usual = longest.stamps.step
        if usual is None and len(longest.ranks) >= FEW:
            usual = int(np.median(spans_between(longest.stamps.wall[-2000:])))
        self.timelines: dict[Piece, Timeline] = {
            piece: timeline_of(piece, self.zone, journal, holds_load=piece in loads, usual=usual)
            for piece in pieces
        }

    def dataset(self, name: str) -> Dataset:
        options, earlier = self.journal.options, self.choices.earlier
        load, step = self._load()
        end = int(load.times[-1] + step)
        names = dict.fromkeys(n for piece in self.pieces for n in piece.columns if n != self.load)
        check_grid((end - load.times[0]) // step, 1 + len(names), _span(load.times[0], end))
        calendars = {n: t for n in names if self._is_calendar(n) and (t := self._track(n, end, {}))}
        tracks: dict[str, Track] = {}
        for column in names:
            if not self._is_calendar(column) and (track := self._track(column, end, tracks)):
                tracks[column] = track
        rivals = [column for column, track in tracks.items() if self._is_rival(column, track, load)]
        tracks = self._useful(tracks)
        ahead = [t.times[-1] for n, t in tracks.items() if n in rivals or self._is_known(n)]
        last = min(max([load.times[-1], *ahead]), end + MOST_DAYS_AHEAD * DAY_SECONDS)
        start, stop = load.times[0] // DAY_SECONDS, last // DAY_SECONDS + 1
        grid = Grid(int(start) * DAY_SECONDS, step, int(stop - start) * DAY_SECONDS // step)
        check_grid(grid.size, 1 + len(tracks), _span(load.times[0], last))
        first_day, last_day = (date(1970, 1, 1) + timedelta(int(day)) for day in (start, stop - 1))
        years = range(first_day.year, last_day.year + 2)
        known_days = earlier.calendar if earlier else None
        calendar = days_off.calendar_from(calendars, years, self.journal, known_days)
        return Dataset(
            first_day,
            timedelta(seconds=step),
            on_grid(load, grid, "hold"),
            {n: self._factor(n, track, grid) for n, track in tracks.items() if n not in rivals},
            calendar,
            {column: on_grid(tracks[column], grid, "hold") for column in rivals},
            tuple(dict.fromkeys((*(earlier.excluded if earlier else ()), *options.exclude))),
            earlier.name if earlier else name,
            options.unit or load.unit,
            self.zone,
            bool(earlier and earlier.synthetic),
        )

    def _parts(self, name: str, *, own_pace: bool) -> dict[Piece, Track]:
        parts = {
            piece: track_of(
                piece.columns[name], timeline, own_pace=own_pace and not piece.is_settled
            )
            for piece, timeline in self.timelines.items()
            if name in piece.columns
        }
        return {piece: track for piece, track in parts.items() if len(track.times)}

    def _load(self) -> tuple[Track, int]:
        """The load's track, scaled to its step, and that step."""
        journal, earlier = self.journal, self.choices.earlier
        parts = self._parts(self.load, own_pace=True)
        for track in parts.values():
            if track.categories:
                raise DataError(
                    f"{quoted(self.load)} holds text, such as {listed(track.categories[:3])}, "
                    "and not numbers. Name the load's column with --load."
                )
        if not parts:
            raise DataError(f"{quoted(self.load)} holds no numbers.")
        parts = dict(zip(parts, meter.in_one_unit(list(parts.values()), journal), strict=True))
        new = {piece: track for piece, track in parts.items() if not piece.is_settled}
        kind = journal.options.meter
        if kind is None and new and meter.is_cumulative(self.load, joined(list(new.values()))):
            kind = "cumulative"
        tracks = list(parts.values())
        if kind == "cumulative" and new:
            # A register is read when its interval ends.
            instants = [
                replace(track, times=track.times + track.spans * self.timelines[piece].is_labelled)
                for piece, track in new.items()
            ]
            kept = [track for piece, track in parts.items() if piece.is_settled]
            tracks = [*kept, meter.consumption(instants, journal)]
        track = meter.without_strays(self.load, self._settled(self.load, joined(tracks)), journal)
        step = meter.choose_step(track, journal, earlier.step // SECOND if earlier else None)
        kind = kind or ("energy" if meter.measures_energy(track) else None)
        if kind in ("energy", "cumulative"):
            track = replace(track, values=track.values * (step / track.spans))
            journal.settled["meter"] = kind
            journal.note("The load is energy in each step, and stays in that unit (--meter).")
        return track, step

    def _track(self, name: str, load_end: int, others: Mapping[str, Track]) -> Track | None:
        parts = self._parts(name, own_pace=self._is_known(name) and not self._is_calendar(name))
        if not parts:
            return None
        tracks = list(parts.values())
        if self._kind(name) in TEMPERATURES and not any(t.categories for t in tracks):
            beside = next((t.unit for t in others.values() if t.unit in ("°C", "°F")), None)
            return self._settled(name, on_one_scale(name, tracks, load_end, self.journal, beside))
        return self._settled(name, joined(meter.in_one_unit(tracks, self.journal)))

    def _settled(self, name: str, track: Track) -> Track:
        """One value a time, with a word on what had to give way."""
        result, repeats = settled(track)
        journal, lost = self.journal, repeats.overruled
        if name == self.load:
            if lost and repeats.within_a_file > max(FEW, 0.25 * len(result.times)):
                raise DataError(
                    f"{quoted(name)} has different values for the same time in "
                    f"{counted(repeats.within_a_file, 'row')}, first at {moment(lost.times[0])}. "
                    "The time of day, AM and PM, or a column that names the series is missing. "
                    "Check --time."
                )
            if repeats.agreeing and not self.choices.earlier:
                journal.note(
                    f"Dropped {counted(repeats.agreeing, 'duplicate')} with the same time and load."
                )
            if repeats.averaged:
                journal.note(
                    f"At {counted(repeats.averaged, 'time')} that the clock showed twice, "
                    "the load is the mean of both."
                )
        if lost and (name == self.load or self._is_known(name) or not repeats.within_a_file):
            later = "row" if repeats.within_a_file else "file"
            duplicates = "Duplicate times" if repeats.within_a_file else "Overlapping files"
            journal.alert(
                f"{duplicates} conflict on {counted(len(lost.times), 'value')} of {quoted(name)}, "
                f"the first at {moment(lost.times[0])}. The later {later} wins."
            )
        return result

    def _earlier(self, name: str) -> Factor | None:
        return self.choices.earlier.factors.get(name) if self.choices.earlier else None

    def _kind(self, name: str) -> FactorKind:
        if factor := self._earlier(name):
            return factor.kind
        is_kind = meaning(name) in get_args(FactorKind) and name not in self.misnamed
        return cast(FactorKind, meaning(name) if is_kind else "other")

    def _is_calendar(self, name: str) -> bool:
        return meaning(name) in days_off.MEANINGS and not self._earlier(name)

    def _is_known(self, name: str) -> bool:
        if self.choices.known is not None:
            return name in self.choices.known
        if factor := self._earlier(name):
            return factor.known_ahead
        return self._kind(name) in KNOWN_KINDS

    def _misnamed(self) -> set[str]:
        """Columns that their names would make known ahead, though they hold power."""
        first = {name: piece for piece in reversed(self.pieces) for name in piece.columns}
        names = [
            name
            for name, piece in first.items()
            if meaning(name) in KNOWN_KINDS
            and name not in (self.load, *(self.choices.known or ()))
            and not self._earlier(name)
            and is_misnamed(name, piece, self.load)
        ]
        if names:
            self.journal.alert(
                f"Kept past only, since the values look like power: {listed(names)} (--known)."
            )
        return set(names)

    def _is_rival(self, name: str, track: Track, load: Track) -> bool:
        if self.choices.rivals is not None:
            return name in self.choices.rivals and not track.categories
        if self.choices.earlier and name in self.choices.earlier.rivals:
            return True
        if meaning(name) != "rival" or track.categories or self._is_known(name):
            return False
        size, own = (np.median(np.abs(t.values)) for t in (track, load))
        # Beside forecasts for other zones, only one of the load's own size is a rival.
        names = {n for piece in self.pieces for n in piece.columns if meaning(n) == "rival"}
        slack = 1.25 if len(names) > 1 else 5
        return bool(own / slack <= size <= own * slack)

    def _useful(self, tracks: dict[str, Track]) -> dict[str, Track]:
        """Without text that never changes, or that is hardly ever the same."""
        idle = [
            name
            for name, track in tracks.items()
            if (
                track.categories
                and not self._earlier(name)
                and not self._is_known(name)
                and not 1 < len(track.categories) <= min(MOST_CATEGORIES, len(track.times) / 2)
            )
            or len(track.categories) > 10 * MOST_CATEGORIES
        ]
        if idle:
            self.journal.note(f"Left out as remarks or labels: {listed(idle)}.")
        return {name: track for name, track in tracks.items() if name not in idle}

    def _factor(self, name: str, track: Track, grid: Grid) -> Factor:
        kind, known = self._kind(name), self._is_known(name)
        spread: Spread = "hold" if known else "last slot"
        if known and kind in SMOOTH and not track.categories:
            spread = "interpolate"
        if track.spans.max() > grid.step:
            self.journal.note(
                "Coarser factors that are known ahead are interpolated, or held for their day."
                if known
                else "A past-only factor coarser than an hour stands where its interval ends."
            )
        kind = "weather" if track.categories and kind in SMOOTH else kind
        return Factor(on_grid(track, grid, spread), known, kind, track.unit, track.categories)


def _span(first: int, last: int) -> str:
    return f"from {moment(first)} to {moment(last)}"
