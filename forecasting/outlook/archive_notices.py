"""What a reader must know about which weather forecast an outlook rests on."""

from collections.abc import Iterator

import numpy as np

from forecasting.data.archive import issued_by, placed
from forecasting.data.dataset import DAY, Dataset
from forecasting.data.foresight import archived, states_issue_times
from forecasting.methods.schedule import Schedule


def archive_notices(
    data: Dataset, origin: int, schedule: Schedule, *, is_live: bool
) -> Iterator[str]:
    start, moment = data.time(origin), data.time(origin + schedule.late)
    for name in archived(data):
        archive = data.archives[name]
        known = issued_by(archive, moment)
        ahead = (
            i
            for i in reversed(known)
            if not np.isnan(placed(i, start, schedule.horizon, data.step)).all()
        )
        if (latest := next(ahead, None)) and moment - latest.at >= DAY:
            yield f"The latest weather forecast for this is from {latest.at:%a %d %b, %H:%M}."
        if is_live and len(known) < len(archive) and archive[len(known)].at - moment < DAY / 2:
            yield (
                f"The weather forecast of {archive[len(known)].at:%a %d %b, %H:%M} came after the "
                "origin, and was not used. Set a later time of issue to use it."
            )
        if not known and states_issue_times(archive):
            yield "No weather forecast had been issued yet, so observed weather stood in."
