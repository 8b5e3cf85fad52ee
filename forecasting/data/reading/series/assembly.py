"""One series' pieces into a Dataset, or into rows that add to one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import cast, get_args

import numpy as np

from forecasting.core.errors import DataError
from forecasting.data.archive import archive_of
from forecasting.data.clock import DAY_SECONDS, HOUR
from forecasting.data.countries import not_covered, place_named
from forecasting.data.dataset import (
    TEMPERATURES,
    WEATHER_KINDS,
    Dataset,
    Factor,
    FactorKind,
)
from forecasting.data.merge import Rows, with_archives
from forecasting.data.reading.files.header import distinct_names
from forecasting.data.reading.files.limits import check_grid
from forecasting.data.reading.journal import FEW_CELLS, Journal, Question, listed, moment, quoted
from forecasting.data.reading.series import days_off, forecasts, meter, roles, states
from forecasting.data.reading.series.load_track import Load, load_of, tell_conflicts
from forecasting.data.reading.series.temperature import Clues, on_one_scale
from forecasting.data.reading.series.tracks import (
    Grid,
    Repeats,
    Spread,
    Track,
    joined,
    on_grid,
    settled,
    track_of,
)
from forecasting.data.reading.tables.issue_column import NO_COLUMN
from forecasting.data.reading.tables.pieces import Piece
from forecasting.data.reading.times import zones
from forecasting.data.reading.times.spacing import FEW, spans_between
from forecasting.data.reading.times.timeline import Timeline, timeline_of

SECOND = timedelta(seconds=1)
KNOWN_KINDS = (*WEATHER_KINDS, "calendar")
SMOOTH = ("temperature", "dew_point", "humidity", "wind", "solar")
MOST_CATEGORIES = 100
MOST_DAYS_AHEAD = 366
DAYS_OF_HOLIDAYS_CHECKED = 31  # past the last load


@dataclass(frozen=True)
class ColumnChoices:
    """The user's lists of columns, under the names that the columns now have."""

    known: frozenset[str] | None
    rivals: frozenset[str] | None
    unread: tuple[str, ...]  # the files' other columns, one of which may hold issue times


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
        self.load, self.choices, self.journal, self.earlier = load, choices, journal, earlier
        fixed = earlier.step // SECOND if earlier else None
        step = fixed or 60 * (journal.options.step or 0)
        self.pieces = [self._clocked(self._named_apart(piece), step) for piece in pieces]
        self.meanings = {name: c.meaning for name, c in roles.columns_in(self.pieces).items()}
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

    def _named_apart(self, piece: Piece) -> Piece:
        """Issued values under the load's own name are a forecast of it."""
        if not piece.stamps.issued or self.load not in piece.columns:
            return piece
        columns = dict(piece.columns)
        columns[f"{self.load} forecast"] = replace(columns.pop(self.load), meaning="rival")
        return replace(piece, columns=columns)

    def _clocked(self, piece: Piece, step: int) -> Piece:
        holds_load = self.load in piece.columns
        option = "file_timezone" if holds_load else "weather_timezone"
        piece = replace(piece, stamps=zones.with_clock(piece.stamps, option, self.journal))
        return states.in_steps(piece, step, self.journal) if holds_load else piece

    def dataset(self, name: str) -> Dataset:
        load, options = self._load(), self.journal.options
        if load is None:
            raise DataError(f"{quoted(self.load)} holds no numbers.")
        times = load.track.times
        rows = self._rows(load, load.step, int(times[0]), int(times[-1]))
        if options.country:
            last = _day(int(times[-1]) // DAY_SECONDS + DAYS_OF_HOLIDAYS_CHECKED)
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
        earlier, step = self.earlier, self.earlier.step // SECOND
        load = self._load()
        times = [_seconds(earlier, 0), _seconds(earlier, earlier.end - 1)]
        times += load.track.times[[0, -1]].tolist() if load else []
        return self._rows(load, step, min(times), max(times))

    def _rows(self, found: Load | None, step: int, first: int, last_load: int) -> Rows:
        """The days from `first`, to the last load or to the last value that is known ahead."""
        load, end = found.track if found else None, last_load + step
        names = dict.fromkeys(n for piece in self.pieces for n in piece.columns if n != self.load)
        calendars = {
            n: t for n in names if self._is_calendar(n) and (t := self._track(n, end, {}, load))
        }
        tracks: dict[str, Track] = {}
        for column in names:
            if not self._is_calendar(column) and (track := self._track(column, end, tracks, load)):
                tracks[column] = track
        issued = {n: own for n in names if (own := self._issued(n, end, tracks, load))}
        samples = {name: joined(own) for name, own in issued.items()} | tracks
        rivals = [n for n, track in samples.items() if self._is_rival(n, track, load, n in issued)]
        issued = {
            n: own for n, own in issued.items() if n in (*rivals, *tracks) or self._is_kept(n)
        }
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
        tracks |= {
            name: own[0].take(np.zeros(0, int))
            for name, own in issued.items()
            if name not in tracks
        }
        archives = {
            name: archive_of(
                forecasts.issues_of(own, step, self._spread(name, own[0])), timedelta(seconds=step)
            )
            for name, own in issued.items()
        }
        return Rows(
            _day(start),
            timedelta(seconds=step),
            on_grid(load, grid, "hold") if load else np.full(grid.size, np.nan),
            {n: self._factor(n, track, grid) for n, track in tracks.items() if n not in rivals},
            {column: on_grid(tracks[column], grid, "hold") for column in rivals},
            calendar,
            found.meter_reading if found else None,
            self.zone,
            archives,
        )

    def _parts(self, name: str, *, own_pace: bool, issued: bool = False) -> dict[Piece, Track]:
        parts = {
            piece: track_of(piece.columns[name], timeline, own_pace=own_pace)
            for piece, timeline in self.timelines.items()
            if name in piece.columns and bool(piece.stamps.issued) == issued
        }
        return {piece: track for piece, track in parts.items() if len(track.times)}

    def _load(self) -> Load | None:
        if not (parts := self._parts(self.load, own_pace=True)):
            return None
        labelled = [self.timelines[piece].is_labelled for piece in parts]
        return load_of(self.load, list(parts.values()), labelled, self.journal, self.earlier)

    def _track(
        self, name: str, load_end: int, others: Mapping[str, Track], load: Track | None
    ) -> Track | None:
        parts = self._parts(name, own_pace=self._is_known(name) and not self._is_calendar(name))
        if not parts:
            return None
        track, repeats = settled(
            self._in_one_unit(name, list(parts.values()), load_end, others, load)
        )
        is_ahead = self._is_known(name) or self._may_be_rival(name)
        if (
            is_ahead
            and repeats.within_a_file > 2 * FEW
            and self.journal.options.issued != NO_COLUMN
        ):
            raise self._which_issue(name, repeats)
        if is_ahead or not repeats.within_a_file:
            tell_conflicts(name, repeats, self.journal)
        return track

    def _which_issue(self, name: str, repeats: Repeats) -> Question:
        """To let the latest value win would show a method forecasts made after its origin."""
        lost = repeats.overruled
        assert lost
        answers = dict.fromkeys(self.choices.unread, "It says when each row was issued")
        return Question(
            f"{quoted(name)} has several values for one time. When was each issued?",
            "issued",
            answers | {NO_COLUMN: "The later row wins, even for earlier forecasts"},
            {
                "Time": [*map(moment, lost.times[:FEW_CELLS])],
                name: lost.values[:FEW_CELLS].tolist(),
            },
        )

    def _issued(
        self, name: str, load_end: int, others: Mapping[str, Track], load: Track | None
    ) -> list[Track]:
        """A column's forecasts, in the unit of its observations. Each rank is an issue."""
        horizon, found = load_end + MOST_DAYS_AHEAD * DAY_SECONDS, []
        for track in self._parts(name, own_pace=False, issued=True).values():
            track = track.take(track.times < horizon)
            if len(track.times) and not (track.categories or self._is_calendar(name)):
                whole = replace(track, ranks=np.zeros_like(track.ranks))
                converted = self._in_one_unit(name, [whole], horizon, others, load)
                found.append(replace(converted, ranks=track.ranks))
        return found

    def _is_kept(self, name: str) -> bool:
        """Beside a forecast stand its lead time, its member's number and so on."""
        return self._kind(name) != "other" or self._is_known(name) or bool(self._earlier(name))

    def _in_one_unit(
        self,
        name: str,
        tracks: list[Track],
        load_end: int,
        others: Mapping[str, Track],
        load: Track | None,
    ) -> Track:
        stored, observed = self._earlier(name), others.get(name)
        if stored and any(bool(t.categories) != bool(stored.categories) for t in tracks):
            was, now = ("text", "numbers") if stored.categories else ("numbers", "text")
            raise DataError(f"{quoted(name)} held {was} before, and holds {now} in the new rows.")
        if self._kind(name) not in TEMPERATURES or any(t.categories for t in tracks):
            unit = stored.unit if stored else observed.unit if observed else ""
            if self._may_be_rival(name):  # it goes wherever the load's unit went
                written = self.journal.options.file_unit or self.journal.settled.get(
                    "file_unit", ""
                )
                tracks = [replace(track, unit=track.unit or written) for track in tracks]
                unit = load.unit if load else self.earlier.unit if self.earlier else ""
            track = joined(meter.in_one_unit(tracks, self.journal, unit))
        else:
            beside = next((t.unit for t in others.values() if t.unit in ("°C", "°F")), None)
            is_scaled = stored and stored.unit in ("°C", "°F")
            before = (
                _as_track(self.earlier, stored) if self.earlier and stored and is_scaled else None
            )
            clues = Clues(load, load_end, beside, self.zone, before or observed)
            track = on_one_scale(name, tracks, clues, self.journal)
        if self._kind(name) in WEATHER_KINDS and (hours := self.journal.options.weather_shift):
            moved = round(hours * HOUR) * (track.spans < DAY_SECONDS)
            track = replace(track, times=track.times + moved)
            self.journal.note(f"The weather was moved by {hours:+g} hours.", "weather_shift")
        return track

    def _earlier(self, name: str) -> Factor | None:
        return self.earlier.factors.get(name) if self.earlier else None

    def _kind(self, name: str) -> FactorKind:
        if factor := self._earlier(name):
            return factor.kind
        kind = self.meanings[name]
        return cast(FactorKind, kind if kind in get_args(FactorKind) else "other")

    def _is_calendar(self, name: str) -> bool:
        return self.meanings[name] in days_off.MEANINGS and not self._earlier(name)

    def _is_known(self, name: str) -> bool:
        if self.choices.known is not None:
            return name in self.choices.known
        if factor := self._earlier(name):
            return factor.known_ahead
        return self._kind(name) in KNOWN_KINDS

    def _may_be_rival(self, name: str) -> bool:
        listed = self.earlier.rivals if self.earlier else self.choices.rivals or ()
        return name in listed or (self.meanings[name] == "rival" and not self._earlier(name))

    def _is_rival(self, name: str, track: Track, load: Track | None, is_issued: bool) -> bool:
        if self.choices.rivals is not None:
            return name in self.choices.rivals and not track.categories
        if self.earlier and (name in self.earlier.rivals or name in self.earlier.factors):
            return name in self.earlier.rivals
        meanings = ("rival", "other") if is_issued else ("rival",)
        if self.meanings[name] not in meanings or track.categories or self._is_known(name):
            return False
        loads = self.earlier.load if self.earlier else load.values if load else np.zeros(1)
        size, own = (np.nanmedian(np.abs(values)) for values in (track.values, loads))
        # Beside forecasts for other zones, only one of the load's own size is a rival.
        slack = 1.25 if list(self.meanings.values()).count("rival") > 1 else 5
        if is_issued:  # its quantiles may lie wide, and a lead time is no forecast
            slack = 5 if self.meanings[name] == "rival" else 1.25
        return bool(own / slack <= size <= own * slack)

    def _useful(self, tracks: dict[str, Track]) -> dict[str, Track]:
        """Without columns that never change, and text that is hardly ever the same."""

        def is_idle(name: str, track: Track) -> bool:
            labels, values = len(track.categories), track.values
            if self._earlier(name) or self._is_known(name):
                return labels > 10 * MOST_CATEGORIES
            if labels:
                return not 1 < labels <= min(MOST_CATEGORIES, len(values) / 2)
            is_code = (
                self.meanings[name] in ("other", "power")
                and len(values) >= 2 * FEW
                and values[0] != 0
            )
            return bool(is_code and values[0] == values[-1] and (values == values[0]).all())

        idle = [name for name, track in tracks.items() if is_idle(name, track)]
        if idle:
            self.journal.note(f"Left out as remarks, labels or constants: {listed(idle)}.")
        return {name: track for name, track in tracks.items() if name not in idle}

    def _spread(self, name: str, track: Track) -> Spread:
        if self._is_known(name):
            return "interpolate" if self._kind(name) in SMOOTH and not track.categories else "hold"
        return "hold" if self.meanings[name] == "rival" else "last slot"

    def _factor(self, name: str, track: Track, grid: Grid) -> Factor:
        kind, known = self._kind(name), self._is_known(name)
        pace = max(int(track.spans.max(initial=0)) // grid.step, 1)
        if pace > 1:
            self.journal.note(
                "Coarser factors that are known ahead are interpolated, or held for their day."
                if known
                else "A past-only factor coarser than an hour stands where its interval ends."
            )
        kind = "weather" if track.categories and kind in SMOOTH else kind
        values = on_grid(track, grid, self._spread(name, track) if known else "last slot")
        return Factor(values, known, kind, track.unit, track.categories, pace if known else 1)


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
