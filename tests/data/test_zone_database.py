import os
import subprocess
import sys
from importlib.resources import files

import pandas as pd
import pyarrow as pa
import pytest

from forecasting.core.errors import SettingError
from forecasting.data.clock import zone_named
from forecasting.data.reading.files.cells import as_text

HOUR_IN_BERLIN = """
import datetime, numpy, zoneinfo
print(datetime.datetime.fromtimestamp(0, zoneinfo.ZoneInfo("Europe/Berlin")).hour)
from forecasting.data.clock import wall_clock
print(wall_clock(numpy.array([0]), "Europe/Berlin")[0] // 3600)
"""


@pytest.mark.slow
def test_the_systems_own_zone_rules_are_not_used(tmp_path):
    (tmp_path / "Europe").mkdir()
    tokyo = files("tzdata").joinpath("zoneinfo/Asia/Tokyo").read_bytes()
    (tmp_path / "Europe" / "Berlin").write_bytes(tokyo)
    environment = os.environ | {"PYTHONTZPATH": str(tmp_path)}
    hours = subprocess.check_output([sys.executable, "-c", HOUR_IN_BERLIN], env=environment)
    assert hours.split() == [b"9", b"1"]


def test_a_zones_name_means_the_same_on_every_file_system():
    assert zone_named("europe/LONDON") is zone_named("Europe/London")
    for name in ("Europe", "localtime", "posix/Europe/London"):
        with pytest.raises(SettingError, match="no time zone"):
            zone_named(name)


def test_zoned_times_become_text_without_arrows_database():
    times = pd.Series(pd.to_datetime(["2021-06-01 12:00", None])).dt.tz_localize("Europe/London")
    # Arrow itself writes +0100.
    assert as_text(pa.array(times)).to_pylist() == ["2021-06-01 12:00:00+01:00", None]
