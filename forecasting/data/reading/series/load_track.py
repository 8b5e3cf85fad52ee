"""The load's column, through all its files, as one track in one unit and at one step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forecasting.core.text import counted
from forecasting.data.clock import HOUR
from forecasting.data.dataset import Dataset, MeterReading
from forecasting.data.reading.journal import Journal, ReadError, listed, moment, quoted
from forecasting.data.reading.series import meter
from forecasting.data.reading.series.tracks import Repeats, Track, joined, without_repeats
from forecasting.data.reading.times.spacing import FEW
from forecasting.data.reading.units import is_energy, unit_named, watts


@dataclass(frozen=True, eq=False)
class Load:
    track: Track
    step: int
    meter_reading: MeterReading | None


def load_of(
    name: str,
    tracks: Sequence[Track],
    labelled: Sequence[bool],
    journal: Journal,
    earlier: Dataset | None,
) -> Load:
    """`labelled` says of each track whether its stamps named intervals, and not instants."""
    options = journal.options
    for track in tracks:
        if track.categories:
            examples = listed(track.categories[:3])
            raise ReadError(f"{quoted(name)} holds text, such as {examples}, not numbers.", "load")
    if options.file_unit:
        tracks = [replace(t, unit=t.unit or unit_named(options.file_unit)) for t in tracks]
    unit = unit_named(earlier.unit if earlier else options.unit or "")
    if watts(tracks[0].unit):
        journal.settled["file_unit"] = tracks[0].unit
    is_metered = options.meter != "power" and any(is_energy(track.unit) for track in tracks)
    # Energy becomes power last of all, when a running reading has become its gains.
    into_power = is_metered and f"{unit}h" == unit_named(f"{unit}h") and bool(watts(unit))
    if options.meter == "power" and watts(unit) and not is_energy(unit):
        tracks = [replace(track, unit=track.unit.removesuffix("h")) for track in tracks]
    tracks = meter.in_one_unit(tracks, journal, f"{unit}h" if into_power else unit)
    kind, reading = options.meter, None
    if kind == "cumulative" or (kind is None and meter.is_cumulative(name, joined(tracks))):
        # A register is read when its interval ends.
        instants = [
            replace(track, times=track.times + track.spans * is_labelled)
            for track, is_labelled in zip(tracks, labelled, strict=True)
        ]
        if earlier and earlier.meter_reading:
            instants.append(meter.as_track(earlier.meter_reading, instants[0].spans[0]))
        kind, reading = "cumulative", meter.last_reading(instants)
        tracks = [meter.consumption(instants, journal)]
    track, repeats = without_repeats(joined(tracks))
    _tell_repeats(name, repeats, len(track.times), journal)
    track = meter.without_strays(name, track, journal)
    fixed = earlier.step_seconds if earlier else None
    step = meter.choose_step(track, journal, fixed)
    kind = kind or ("energy" if meter.measures_energy(track) else None)
    if kind in ("energy", "cumulative"):
        journal.settled["meter"] = kind
    if into_power:
        track = replace(track, values=track.values * (HOUR / track.spans), unit=unit)
        journal.alert(f"Energy in each step was converted to mean power, in {unit}.", "unit")
    elif kind in ("energy", "cumulative"):
        track = replace(track, values=track.values * (step / track.spans))
        journal.note("The load is energy in each step, and stays in that unit.", "meter")
    return Load(track, step, reading)


def tell_conflicts(name: str, repeats: Repeats, journal: Journal) -> None:
    if lost := repeats.overruled:
        later = "row" if repeats.within_a_file else "file"
        duplicates = "Duplicate times" if repeats.within_a_file else "Overlapping files"
        journal.alert(
            f"{duplicates} conflict on {counted(len(lost.times), 'value')} of {quoted(name)}, "
            f"the first at {moment(lost.times[0])}. The later {later} wins."
        )


def _tell_repeats(name: str, repeats: Repeats, times: int, journal: Journal) -> None:
    if repeats.overruled and repeats.within_a_file > max(FEW, 0.25 * times):
        raise ReadError(
            f"{quoted(name)} has different values for the same time in "
            f"{counted(repeats.within_a_file, 'row')}, first at "
            f"{moment(repeats.overruled.times[0])}. The time of day, AM and PM, or a column that "
            "names the series is missing.",
            "time",
        )
    if repeats.agreeing:
        dropped = counted(repeats.agreeing, "duplicate")
        journal.note(f"Dropped {dropped} with the same time and load.")
    if repeats.averaged:
        twice = counted(repeats.averaged, "time")
        journal.note(f"At {twice} that the clock showed twice, the load is the mean of both.")
    tell_conflicts(name, repeats, journal)
