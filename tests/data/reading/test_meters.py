"""Meters' exports: records of several kinds, registers, and logs of changes."""

import numpy as np
import pandas as pd
import pytest

from forecasting.data.reading import Question, read_each, read_rows
from tests.data.reading.look_alikes import (
    air,
    assert_same,
    lines,
    reading,
    series,
    table,
    temperature_in,
    text,
)

DRAWN = (series("2021-05-03", 6, 30) / 1000).round(3)
HOURS = DRAWN.index.hour + DRAWN.index.minute / 60
FED = pd.Series(np.clip(np.sin((HOURS - 7) * np.pi / 11), 0, None).round(3), DRAWN.index)
FED[HOURS < 7] = 0
IS_DAY = (HOURS >= 7) & (HOURS < 22)


def day_record(values):
    day = values.index[0]
    entered = day + pd.Timedelta(hours=27, minutes=7 * day.day)
    return f"300,{day:%Y%m%d},{','.join(map(str, values))},A,,,{entered:%Y%m%d%H%M%S},"


def records(channels, *, by_day=False):
    """Numbered kinds of record: 200 heads a channel, 300 holds a day, 400 remarks on it."""
    blocks = [
        (day, f"200,4000000001,E1B1,{code},{code},N1,0001,{unit},30,", day_record(values))
        for code, (unit, load) in channels.items()
        for day, values in load.groupby(load.index.date)
    ]
    rows, heading = ["100,DATA,202106110900,FROM,TO"], None
    for _, own, record in sorted(blocks) if by_day else blocks:
        rows += [own] * (own != heading) + [record] + ["400,1,48,A,,"] * by_day
        heading = own
    return text("\r\n".join([*rows, "900"]))


def test_the_time_of_an_update_is_not_the_readings_time():
    found = reading(records({"E1": ("kWh", DRAWN)}))
    np.testing.assert_allclose(found.dataset.load, DRAWN)
    assert (found.dataset.first_day, found.dataset.unit) == (DRAWN.index[0].date(), "kWh")
    assert not found.alerts


@pytest.mark.parametrize("row", ["{x},{t},{v}", "{x},{t:%F},{t:%R},{v}"])
def test_a_nameless_stamp_of_entry_beside_each_row(row):
    rows = (
        row.format(t=t, v=v, x=t + pd.Timedelta(hours=5, seconds=61 + 7 * (n % 30)))
        for n, (t, v) in enumerate(DRAWN.items())
    )
    assert_same(table(text("\n".join(rows))).load, DRAWN)


def long_rows(header, row, imports, exports):
    rows = [
        row.format(t=t, e=t + pd.Timedelta("30min"), name=names[int(is_day)], v=load[t])
        for t, is_day in zip(DRAWN.index, IS_DAY, strict=True)
        for names, load in ((imports, DRAWN), (exports, FED))
    ]
    content = "\n".join([header, *rows])
    return text(content.replace(".", ",") if ";" in header else content)


CHANNELS = {"E1": ("kWh", DRAWN), "B1": ("kWh", FED), "Q1": ("kVArh", DRAWN / 2)}
REGISTERS = {
    "channels": records(CHANNELS),
    "channels by day": records(CHANNELS, by_day=True),
    "day and night": long_rows(
        "Van;Meter;Register;Volume;Eenheid",
        "{t};1SAG0;{name};{v};kWh",
        ("Afname Nacht", "Afname Dag"),
        ("Injectie Nacht", "Injectie Dag"),
    ),
    "unit in the label": long_rows(
        "Number,Read Value,Read Type,End Time",
        "1000,{v},Active {name} Interval (kWh),{e}",
        ("Import",) * 2,
        ("Export",) * 2,
    ),
    "two keys": long_rows(
        "Data;Strefa;Rodzaj;Wartość kWh",
        "{t};{name};{v}",
        ("T2;pobór", "T1;pobór"),
        ("T2;oddanie", "T1;oddanie"),
    ),
    "consumption and export": long_rows(
        "time,USAGE_KWH,KIND", "{t},{v},{name}", ("Consumption",) * 2, ("Export",) * 2
    ),
    "codes": long_rows("time,OBIS,kWh", "{t},{name},{v}", ("1-1:1.29.0",) * 2, ("1-1:2.29.0",) * 2),
}


@pytest.mark.parametrize("kind", REGISTERS)
def test_one_question_then_import_export_or_net(kind):
    with pytest.raises(Question) as asked:
        reading(REGISTERS[kind])
    assert (asked.value.option, asked.value.answers) == ("series", ("import", "export", "net"))
    for answer, expected in (("import", DRAWN), ("export", FED), ("net", DRAWN - FED)):
        data = reading(REGISTERS[kind], series=answer).dataset
        np.testing.assert_allclose(data.load, expected, atol=1e-9)
        assert (data.first_day, data.unit) == (DRAWN.index[0].date(), "kWh")


def test_a_register_may_be_chosen_by_its_own_name_and_later_rows_follow_the_choice():
    assert_same(table(REGISTERS["channels"], series="B1").load, FED)
    data = reading(REGISTERS["day and night"], series="net").dataset
    rows, _ = read_rows(REGISTERS["day and night"], data)
    np.testing.assert_allclose(rows.load, DRAWN - FED, atol=1e-9)


def test_day_and_night_registers_alone_need_no_question():
    tariffs = pd.DataFrame({"T1": DRAWN * IS_DAY, "T2": DRAWN * ~IS_DAY})
    assert_same(table(tariffs.melt(ignore_index=False, value_name="kWh")).load, DRAWN)
    transformers = (tariffs + 1).melt(ignore_index=False, value_name="kWh")
    assert list(dict(read_each(transformers))) == ["T1", "T2"]


def test_registers_side_by_side_are_summed_too():
    parts = {"Import T1 kWh": DRAWN * IS_DAY, "Import T2 kWh": DRAWN * ~IS_DAY, "Export kWh": FED}
    with pytest.raises(Question, match="'import', 'export', 'net'"):
        reading(pd.DataFrame(parts))
    found = table(pd.DataFrame(parts), series="net")
    np.testing.assert_allclose(found.load, DRAWN - FED, atol=1e-9)
    assert_same(table(pd.DataFrame(parts), load="Export kWh").load, FED)


def test_buildings_with_codes_for_names_are_not_registers():
    file = records({"E1": ("kWh", DRAWN), "B1": ("kWh", DRAWN * 2)})
    assert [name for name, _ in read_each(file)] == ["E1", "B1"]


@pytest.mark.parametrize("heading", ["Meter: {}", "Meter,{}", "{}"])
def test_a_heading_for_each_meter(heading):
    blocks = (
        lines(f"{heading.format(name)}\ntime,kW", "{t},{v}", DRAWN * size).content.decode()
        for size, name in enumerate(("North", "South"), 1)
    )
    file = text("\n".join(blocks))
    with pytest.raises(Question, match="'North', 'South'"):
        reading(file)
    assert_same(table(file, series="South").load, DRAWN * 2)


def test_lines_of_text_among_the_rows_do_not_change_how_they_are_read():
    rows = lines("Times are UTC\ntime,kW", "{t},{v}", DRAWN).content.decode().splitlines()
    file = text("\n".join([*rows[:99], "Meter replaced", *rows[99:], "Summary", "Highest,5"]))
    assert_same(table(file, timezone="Asia/Tokyo").load, DRAWN.shift(9, freq="h"))


def test_a_heading_for_each_day_gives_its_date():
    days = DRAWN.groupby(DRAWN.index.date)
    blocks = (lines(f"Date: {d}\ntime,kW", "{t:%R},{v}", v).content.decode() for d, v in days)
    assert_same(table(text("\n".join(blocks))).load, DRAWN)


def changes(seed, days=4):
    """States at uneven times, with bursts while the power is high; and each second's power."""
    rng, seconds = np.random.default_rng(seed), days * 86400
    gaps = np.where(rng.random(days * 500) < 0.5, 15, 700) * rng.uniform(0.2, 1.8, days * 500)
    at = np.unique(np.concatenate([[0], np.cumsum(gaps), [seconds - 5]]).astype(int))
    at = at[at < seconds]
    power = np.where(np.diff(at, append=seconds) < 30, 2000, 200) + rng.integers(50, size=len(at))
    start = pd.Timestamp("2021-02-01")
    states = pd.Series(power, start + pd.to_timedelta(at, "s"))
    return states, states.reindex(pd.date_range(start, periods=seconds, freq="s"), method="ffill")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("step", [None, 60])
def test_each_state_holds_until_the_next(seed, step):
    states, power = changes(seed)
    file = lines("entity_id,state,last_changed", "sensor.power,{v},{t:%FT%T}.000Z", states)
    found = table(file, step=step, timezone="Europe/Berlin").load.dropna()
    expected = power.resample(f"{step or 15}min").mean().shift(1, freq="h")
    assert_same(found.round(3), expected.round(6).round(3))


def test_a_log_of_two_sensors_and_of_a_running_meter():
    states, power = changes(0)
    kwh = (power.cumsum() / 3.6e6)[states.index] + 5000
    warm = air(states)[::40].shift(1, freq="s")
    log = pd.concat({"sensor.energy_kwh": kwh, "sensor.outdoor_temperature": warm})
    log = log.rename_axis(["entity_id", "last_changed"]).rename("state").sort_index(level=1)
    found = reading(text(log.to_csv()), step=60)
    assert np.nansum(found.dataset.load) == pytest.approx(power[:-3600].sum() / 3.6e6, rel=0.01)
    assert np.nanmean(temperature_in(found)) == pytest.approx(warm.mean(), abs=0.5)


@pytest.mark.parametrize(("minutes", "share"), [(15, 0.5), (1, 0.7)])
def test_many_missing_rows_are_not_a_log_of_changes(minutes, share):
    load = series(days=60, minutes=minutes).sample(frac=share, random_state=0).sort_index()
    assert_same(table(load).load, load)
