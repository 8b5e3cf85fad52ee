"""One series' pieces into a Dataset, or into rows that add to one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import cast, get_args

import numpy as np

from forecasting.core.errors import DataError
from forecasting.data.clock import DAY_SECONDS
from forecasting.data.dataset import (
    TEMPERATURES,
    WEATHER_KINDS,
    Dataset,
    Factor,
    FactorKind,
    MeterReading,
)
from forecasting.data.merge import Rows
from forecasting.data.reading.files.header import distinct_names
from forecasting.data.reading.files.limits import check_grid
from forecasting.data.reading.journal import Journal, counted, listed, moment, quoted
from forecasting.data.reading.series import days_off, meter
from forecasting.data.reading.series.roles import is_misnamed
from forecasting.data.reading.series.temperature import on_one_scale, on_stored_scale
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
from forecasting.data.reading.times.timeline import Timeline, local_zone, timeline_of, zone_of_rows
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


def load_name(data: Dataset) -> str:
    """The name that the load goes by among a Dataset's columns."""
    return distinct_names([*data.factors, *data.rivals, data.name])[-1]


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
        self.pieces, self.load, self.choices, self.journal = pieces, load, choices, journal
        self.earlier = earlier
        self.meter_reading: MeterReading | None = None
        loads = [piece for piece in pieces if load in piece.columns]
        if earlier:
            self.zone = zone_of_rows(pieces, earlier.timezone, journal)
        else:
            self.zone = local_zone(loads, pieces, journal)
        self.misnamed = self._misnamed()
        usual = earlier.step // SECOND if earlier else _usual_step(loads)
        self.timelines: dict[Piece, Timeline] = {
            piece: timeline_of(
                piece,
                self.zone,
                journal,
                holds_load=piece in loads,
                usual=usual,
                is_added=bool(earlier),
            )
            for piece in pieces
        }

    def dataset(self, name: str) -> Dataset:
        parts, options = self._parts(self.load, own_pace=True), self.journal.options
        if not parts:
            raise DataError(f"{quoted(self.load)} holds no numbers.")
        load, step = self._load(parts)
        rows = self._rows(load, step, int(load.times[0]), int(load.times[-1]))
        assert rows.calendar
        return Dataset(
            rows.first_day,
            rows.step,
            rows.load,
            rows.factors,
            rows.calendar,
            rows.rivals,
            options.exclude,
            name,
            options.unit or load.unit,
            self.zone,
            meter_reading=rows.meter_reading,
        )

    def rows(self) -> Rows:
        assert self.earlier
        earlier, step = self.earlier, self.earlier.step // SECOND
        parts = self._parts(self.load, own_pace=True)
        load = self._load(parts)[0] if parts else None
        times = [_seconds(earlier, 0), _seconds(earlier, earlier.end - 1)]
        times += load.times[[0, -1]].tolist() if load else []
        return self._rows(load, step, min(times), max(times))

    def _rows(self, load: Track | None, step: int, first: int, last_load: int) -> Rows:
        """The days from `first`, to the last load or to the last value that is known ahead."""
        end = last_load + step
        names = dict.fromkeys(n for piece in self.pieces for n in piece.columns if n != self.load)
        calendars = {n: t for n in names if self._is_calendar(n) and (t := self._track(n, end, {}))}
        tracks: dict[str, Track] = {}
        for column in names:
            if not self._is_calendar(column) and (track := self._track(column, end, tracks)):
                tracks[column] = track
        rivals = [column for column, track in tracks.items() if self._is_rival(column, track, load)]
        tracks = self._useful(tracks)
        ahead = [t.times[-1] for n, t in tracks.items() if n in rivals or self._is_known(n)]
        last = min(max([last_load, *ahead]), end + MOST_DAYS_AHEAD * DAY_SECONDS)
        start, stop = first // DAY_SECONDS, int(last) // DAY_SECONDS + 1
        check_grid((stop - start) * DAY_SECONDS // step, 1 + len(tracks), _span(first, last))
        years = range(_day(start).year, _day(stop - 1).year + 2)
        known_days = self.earlier.calendar if self.earlier else None
        calendar = days_off.calendar_from(calendars, years, self.journal, known_days)
        if self.earlier:  # only the days that the files touch
            firsts = [int(track.times[0]) for track in (load, *tracks.values()) if track]
            start = min(max(min(firsts, default=end) // DAY_SECONDS, start), stop - 1)
        grid = Grid(start * DAY_SECONDS, step, (stop - start) * DAY_SECONDS // step)
        return Rows(
            _day(start),
            timedelta(seconds=step),
            on_grid(load, grid, "hold") if load else np.full(grid.size, np.nan),
            {n: self._factor(n, track, grid) for n, track in tracks.items() if n not in rivals},
            {column: on_grid(tracks[column], grid, "hold") for column in rivals},
            calendar,
            self.meter_reading,
        )

    def _parts(self, name: str, *, own_pace: bool) -> dict[Piece, Track]:
        parts = {
            piece: track_of(piece.columns[name], timeline, own_pace=own_pace)
            for piece, timeline in self.timelines.items()
            if name in piece.columns
        }
        return {piece: track for piece, track in parts.items() if len(track.times)}

    def _load(self, parts: Mapping[Piece, Track]) -> tuple[Track, int]:
        """The load's track, scaled to its step, and that step."""
        journal, earlier = self.journal, self.earlier
        for track in parts.values():
            if track.categories:
                raise DataError(
                    f"{quoted(self.load)} holds text, such as {listed(track.categories[:3])}, "
                    "and not numbers. Name the load's column with --load."
                )
        tracks = meter.in_one_unit(list(parts.values()), journal, earlier.unit if earlier else "")
        kind = journal.options.meter
        if kind is None and meter.is_cumulative(self.load, joined(tracks)):
            kind = "cumulative"
        if kind == "cumulative":
            # A register is read when its interval ends.
            instants = [
                replace(track, times=track.times + track.spans * self.timelines[piece].is_labelled)
                for piece, track in zip(parts, tracks, strict=True)
            ]
            if earlier and earlier.meter_reading:
                instants.append(meter.as_track(earlier.meter_reading, instants[0].spans[0]))
            self.meter_reading = meter.last_reading(instants)
            tracks = [meter.consumption(instants, journal)]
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
        tracks, stored = list(parts.values()), self._earlier(name)
        if stored and any(bool(t.categories) != bool(stored.categories) for t in tracks):
            was, now = ("text", "numbers") if stored.categories else ("numbers", "text")
            raise DataError(f"{quoted(name)} held {was} before, and holds {now} in the new rows.")
        if self._kind(name) not in TEMPERATURES or any(t.categories for t in tracks):
            unit = stored.unit if stored else ""
            track = joined(meter.in_one_unit(tracks, self.journal, unit))
        elif self.earlier and stored and stored.unit in ("°C", "°F"):
            track = on_stored_scale(name, tracks, _as_track(self.earlier, stored), self.journal)
        else:
            beside = next((t.unit for t in others.values() if t.unit in ("°C", "°F")), None)
            track = on_one_scale(name, tracks, load_end, self.journal, beside)
        return self._settled(name, track)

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
            if repeats.agreeing:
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
        return self.earlier.factors.get(name) if self.earlier else None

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

    def _is_rival(self, name: str, track: Track, load: Track | None) -> bool:
        if self.choices.rivals is not None:
            return name in self.choices.rivals and not track.categories
        if self.earlier and (name in self.earlier.rivals or name in self.earlier.factors):
            return name in self.earlier.rivals
        if meaning(name) != "rival" or track.categories or self._is_known(name):
            return False
        loads = self.earlier.load if self.earlier else load.values if load else np.zeros(1)
        size, own = (np.nanmedian(np.abs(values)) for values in (track.values, loads))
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


def _usual_step(loads: Sequence[Piece]) -> int | None:
    longest = max(loads, key=lambda piece: len(piece.ranks))
    if longest.stamps.step is None and len(longest.ranks) >= FEW:
        return int(np.median(spans_between(longest.stamps.wall[-2000:])))
    return longest.stamps.step


def _as_track(data: Dataset, factor: Factor) -> Track:
    seen, step = np.flatnonzero(~np.isnan(factor.values)), data.step // SECOND
    times, spans = _seconds(data, 0) + seen * step, np.full(len(seen), step)
    return Track(times, spans, np.full(len(seen), -1), factor.values[seen], factor.unit)


def _seconds(data: Dataset, position: int) -> int:
    return int(data.time(position).timestamp())


def _day(number: int) -> date:
    return date(1970, 1, 1) + timedelta(number)


def _span(first: int, last: int) -> str:
    return f"from {moment(first)} to {moment(last)}"
