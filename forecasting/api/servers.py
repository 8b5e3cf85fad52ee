"""Starting Spark on this machine."""

from contextlib import AbstractContextManager

from forecasting.core.errors import SettingError
from forecasting.core.spark_cluster import MOST_WORKERS, SparkCluster, local_cluster


def cluster(workers: int = 2, port: int = 7077) -> AbstractContextManager[SparkCluster]:
    """A Spark master and workers on loopback, for as long as a `with` block lasts.

    Its `.url` is a `backend` for the other functions. It needs Java and the `spark` extra.

    Parameters
    ----------
    workers
        How many workers, each with one core.
    port
        The master's port. 0 takes any that is free.

    Examples
    --------
    >>> with forecasting.cluster(workers=1, port=0) as spark:
    ...     spark.url.startswith("spark://127.0.0.1:")
    True
    """
    if not 1 <= workers <= MOST_WORKERS:
        raise SettingError(f"A cluster has 1 to {MOST_WORKERS} workers, not {workers}.")
    if not 0 <= port <= 65535:
        raise SettingError(f"The port must be from 0 to 65535, not {port}.")
    return local_cluster(workers, port)
