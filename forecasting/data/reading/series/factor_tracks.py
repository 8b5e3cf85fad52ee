"""Each column beside the load, through all its files, as observed and as it was forecast."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from forecasting.core.errors import DataError
from forecasting.data.clock import DAY_SECONDS, HOUR
from forecasting.data.dataset import TEMPERATURES, WEATHER_KINDS
from forecasting.data.reading.journal import FEW_CELLS, Journal, Question, moment, quoted
from forecasting.data.reading.series import meter
from forecasting.data.reading.series.column_roles import ColumnRoles
from forecasting.data.reading.series.load_track import tell_conflicts
from forecasting.data.reading.series.temperature import Clues, on_one_scale
from forecasting.data.reading.series.tracks import Track, joined, tracks_in, without_repeats
from forecasting.data.reading.tables.issue_column import NO_COLUMN
from forecasting.data.reading.tables.pieces import Piece
from forecasting.data.reading.times.spacing import FEW
from forecasting.data.reading.times.timeline import Timeline
from forecasting.data.reading.units import TEMPERATURE_SCALES

MOST_DAYS_AHEAD = 366


@dataclass
class FactorTracks:
    timelines: Mapping[Piece, Timeline]
    roles: ColumnRoles
    journal: Journal
    zone: str | None
    load: Track | None
    load_end: int
    found: dict[str, Track] = field(default_factory=dict)  # later columns take their units

    @property
    def horizon(self) -> int:
        return self.load_end + MOST_DAYS_AHEAD * DAY_SECONDS

    def observed(self, name: str) -> Track | None:
        roles = self.roles
        own_pace = roles.is_known(name) and not roles.is_calendar(name)
        if not (parts := tracks_in(self.timelines, name, own_pace=own_pace)):
            return None
        track, repeats = without_repeats(
            self._in_one_unit(name, list(parts.values()), self.load_end)
        )
        is_ahead = roles.is_known(name) or roles.may_be_rival(name)
        may_be_issues = is_ahead and self.journal.options.issued != NO_COLUMN
        if may_be_issues and repeats.overruled and repeats.within_a_file > 2 * FEW:
            raise self._which_issue(name, repeats.overruled)
        if is_ahead or not repeats.within_a_file:
            tell_conflicts(name, repeats, self.journal)
        self.found[name] = track
        return track

    def issued(self, name: str) -> list[Track]:
        """A column's forecasts, in the unit of its observations. Each rank is an issue."""
        tracks = []
        for track in tracks_in(self.timelines, name, own_pace=False, issued=True).values():
            track = track.take(track.times < self.horizon)
            if len(track.times) and not (track.categories or self.roles.is_calendar(name)):
                whole = replace(track, ranks=np.zeros_like(track.ranks))
                converted = self._in_one_unit(name, [whole], self.horizon)
                tracks.append(replace(converted, ranks=track.ranks))
        return tracks

    def _in_one_unit(self, name: str, tracks: list[Track], history_end: int) -> Track:
        stored, kind = self.roles.stored(name), self.roles.kind(name)
        if stored and any(bool(t.categories) != bool(stored.categories) for t in tracks):
            was, now = ("text", "numbers") if stored.categories else ("numbers", "text")
            raise DataError(f"{quoted(name)} held {was} before, and holds {now} in the new rows.")
        if kind in TEMPERATURES and not any(track.categories for track in tracks):
            beside = next(
                (t.unit for t in self.found.values() if t.unit in TEMPERATURE_SCALES), None
            )
            before = self._stored_temperatures(name) or self.found.get(name)
            clues = Clues(self.load, history_end, beside, self.zone, before)
            track = on_one_scale(name, tracks, clues, self.journal)
        elif self.roles.may_be_rival(name):
            track = self._in_the_loads_unit(tracks)
        else:
            known = stored or self.found.get(name)
            track = joined(meter.in_one_unit(tracks, self.journal, known.unit if known else ""))
        if kind in WEATHER_KINDS and (hours := self.journal.options.weather_shift):
            moved = round(hours * HOUR) * (track.spans < DAY_SECONDS)
            track = replace(track, times=track.times + moved)
            self.journal.note(f"The weather was moved by {hours:+g} hours.", "weather_shift")
        return track

    def _in_the_loads_unit(self, tracks: list[Track]) -> Track:
        written = self.journal.options.file_unit or self.journal.settled.get("file_unit", "")
        tracks = [replace(track, unit=track.unit or written) for track in tracks]
        load = self.load or self.roles.earlier
        return joined(meter.in_one_unit(tracks, self.journal, load.unit if load else ""))

    def _stored_temperatures(self, name: str) -> Track | None:
        data, factor = self.roles.earlier, self.roles.stored(name)
        if not (data and factor and factor.unit in TEMPERATURE_SCALES):
            return None
        seen, step = np.flatnonzero(~np.isnan(factor.values)), data.step_seconds
        times, spans = int(data.time(0).timestamp()) + seen * step, np.full(len(seen), step)
        return Track(times, spans, np.full(len(seen), -1), factor.values[seen], factor.unit)

    def _which_issue(self, name: str, lost: Track) -> Question:
        """To let the latest value win would show a method forecasts made after its origin."""
        answers = dict.fromkeys(self.roles.choices.unread, "It says when each row was issued")
        shown = lost.take(np.arange(FEW_CELLS))
        return Question(
            f"{quoted(name)} has several values for one time. When was each issued?",
            "issued",
            answers | {NO_COLUMN: "The later row wins, even for earlier forecasts"},
            {"Time": [*map(moment, shown.times)], name: shown.values.tolist()},
        )
