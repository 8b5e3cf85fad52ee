"""Sources as bytes that can be kept, and read again later with other options."""

import gzip
from io import BytesIO

import pandas as pd
import pyarrow as pa

from forecasting.data.read_options import ReadOptions
from forecasting.data.reading.files.limits import MAX_BYTES, Allowance
from forecasting.data.reading.files.sources import Opener, Upload, read_path
from forecasting.data.reading.journal import Journal
from forecasting.data.reading.reader import Source, Sources, listed_sources


def as_uploads(sources: Sources) -> tuple[Upload, ...]:
    """Each source's content. A pipe can be read only once, and a file may change."""
    allowance, uploads = Allowance(), []
    for source in listed_sources(sources):
        uploads.append(upload := _upload(source, allowance))
        allowance.take_file(upload.name, len(upload.content))
    return tuple(uploads)


def packed(upload: Upload) -> Upload:
    return Upload(upload.name, gzip.compress(upload.content, compresslevel=1, mtime=0))


def unpacked(upload: Upload) -> Upload:
    with gzip.open(BytesIO(upload.content)) as file:
        return Upload(upload.name, file.read(MAX_BYTES + 1))


def _upload(source: Source, allowance: Allowance) -> Upload:
    if isinstance(source, Upload):
        return source
    if isinstance(source, pd.DataFrame | pd.Series):
        import pyarrow.parquet

        (table,), content = Opener(Journal(ReadOptions())).tables(source), BytesIO()
        pyarrow.parquet.write_table(pa.table(dict(table.columns)), content)
        return Upload("DataFrame.parquet", content.getvalue())
    return read_path(source, allowance)
