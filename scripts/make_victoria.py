"""Write sample_data/victoria.csv from `vic_elec` in the R package tsibbledata. Needs no R.

micromamba create -p ENV --no-deps -c conda-forge r-tsibbledata=0.4.1
python -m scripts.make_victoria ENV/lib/R/library/tsibbledata
"""

import argparse
import warnings
import zlib
from pathlib import Path

import pandas as pd
import rdata

from forecasting.data.samples import SAMPLES

WITHHELD_FROM = "2014-12-31"  # this day keeps only its weather, to stand in for a forecast
LENGTH_PREFIX = 4  # bytes before each zlib block


def read_lazy_data(package: Path, name: str) -> pd.DataFrame:
    """One object of an installed R package: Rdata.rdx gives its block's place in Rdata.rdb."""
    offset, length = rdata.read_rds(package / "data/Rdata.rdx")["variables"][name]
    block = (package / "data/Rdata.rdb").read_bytes()[offset + LENGTH_PREFIX : offset + length]
    with warnings.catch_warnings(action="ignore"):  # about R classes with no Python counterpart
        return rdata.conversion.convert(
            rdata.parser.parse_data(zlib.decompress(block), extension=".rds")
        )


def victoria(source: pd.DataFrame) -> pd.DataFrame:
    moments = pd.to_datetime(source["Time"], unit="s", utc=True)
    clock = moments.dt.tz_convert(SAMPLES["victoria"].options.timezone).dt.tz_localize(None)
    return pd.DataFrame(
        {
            "timestamp": clock,
            "load": source["Demand"].round(1).where(clock < WITHHELD_FROM),
            "temperature": source["Temperature"].round(2),
            "holiday": source["Holiday"].astype(int),
        }
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path, help="the folder of the installed R package")
    table = victoria(read_lazy_data(parser.parse_args().package, "vic_elec"))
    table.to_csv(SAMPLES["victoria"].path, index=False, date_format="%Y-%m-%d %H:%M")
