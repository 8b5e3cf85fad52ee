"""Fetching the weather that a study lacks. Nothing else in a study reaches the network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from forecasting.core.errors import LoadscopeError, SettingError
from forecasting.core.progress import Progress, silent
from forecasting.data.clock import is_fixed
from forecasting.data.dataset import DAY, Dataset
from forecasting.data.feeds import open_meteo
from forecasting.data.feeds.fetched import FetchedWeather, columns_of
from forecasting.data.feeds.locations import Location, locate, zone_at_point
from forecasting.data.feeds.missing_days import missing_days
from forecasting.data.feeds.open_meteo import Answer
from forecasting.data.feeds.server import FeedError, Server
from forecasting.data.reading.vocabulary import find_name
from forecasting.data.sharing import columns_key, shared_change
from forecasting.study.choosing import unused_name
from forecasting.study.relabelling import without_columns
from forecasting.study.sources import with_fetched
from forecasting.study.study import Study

NOWHERE = "none"  # typed in place of a place, to stop the feed
MOST_PLACES = 10


@dataclass(frozen=True, eq=False)
class Fetch:
    """What was fetched, apart from any study, so that no other writer waits for the network."""

    places: tuple[Location, ...]
    weather: FetchedWeather | None = None
    notes: tuple[str, ...] = ()
    failure: str = ""  # why the history or the coming days did not all come

    def added_to(self, study: Study) -> Study:
        if self.places != study.places:
            study = _moved(study, self.places).read_with(_proposed(study.data, self.places))
        if not self.weather:
            return study
        change = partial(with_fetched, weather=self.weather, chosen=study.options)
        extended = study.with_each(shared_change(change))
        is_forecast = all(answer.kind == "forecast" for answer in self.weather.answers)
        if is_forecast and _digests(extended) == _digests(study):
            return study
        return replace(extended, sources=(*study.sources, self.weather))


def fetch(study: Study, typed: Sequence[str] = (), progress: Progress = silent) -> Fetch:
    """For the places that are typed, or else the study's own. With neither, nothing is asked.

    Raises FeedError if a place cannot be looked up. After that, whatever came is kept.
    """
    server, now = Server.configured(), _now()
    places = _located(typed, study, server) if typed else study.places
    if not places:
        return Fetch(())
    data = Fetch(places).added_to(study).longest  # it lacks the most
    held = [source for source in study.sources if isinstance(source, FetchedWeather)]
    requests = missing_days(data, places, held, now.date())
    answers: list[Answer] = []
    notes, failure = [*_on_places(study, places)], ""
    for done, wanted in enumerate(requests):
        progress(done / len(requests), f"Fetching the weather for {wanted.place.name}")
        try:
            answer = open_meteo.parse(server.get(wanted.kind, open_meteo.query(*wanted)), *wanted)
        except FeedError as error:
            if wanted.kind == "past forecasts":
                notes.append(f"Past forecasts could not be fetched for backtests. {error}")
            else:
                failure = f"The weather {wanted.kind} could not be fetched. {error}"
            break
        answers.append(answer)
        if wanted.kind == "forecast" and open_meteo.names_for("forecast")[0] not in answer.values:
            failure = f"The weather service has no temperature forecast for {wanted.place.name}."
    if answers and (now.date() - data.time(data.end).date()) > 2 * DAY:
        notes.append("The load ends some days ago, so the weather just after it is as observed.")
    weather = FetchedWeather(now, tuple(answers)) if answers else None
    return Fetch(places, weather, tuple(notes), failure)


def fetch_into(study: Study, typed: Sequence[str]) -> tuple[Study, tuple[str, ...]]:
    """The study with the weather that it lacked, and notes. A failure is an error."""
    fetched = fetch(study, typed)
    if fetched.failure:
        raise LoadscopeError(fetched.failure)
    return fetched.added_to(study), fetched.notes


def _digests(study: Study) -> list[str]:
    """Of one series for each set of columns."""
    return [d.digest for d in {columns_key(d): d for d in study.datasets().values()}.values()]


def _now() -> datetime:
    return datetime.now(UTC)


def _located(typed: Sequence[str], study: Study, server: Server) -> tuple[Location, ...]:
    """A place that the study has is not looked up again, and keeps its weather."""
    texts = list(dict.fromkeys(" ".join(text.split()) for text in typed))
    if [text.casefold() for text in texts] == [NOWHERE]:
        return ()
    if len(texts) > MOST_PLACES:
        raise SettingError(f"Give at most {MOST_PLACES} places, not {len(texts)}.")
    data = study.data
    places: dict[tuple[float, float], Location] = {}
    own = {text.casefold(): place for place in study.places for text in (place.name, place.label)}
    stations = [name.rpartition(" (")[2].removesuffix(")") for name in data.factors]
    taken = [*stations, *(place.name for place in study.places)]
    for text in texts:
        found = own.get(text.casefold()) or locate(text, server, data.timezone)
        if found.point not in (kept := {place.point: place for place in study.places} | places):
            taken.append(unused_name(found.name, taken))
            kept[found.point] = found.model_copy(update={"name": taken[-1]})
        places[found.point] = kept[found.point]
    first, *others = places.values()
    if _lacks_zone(data) and not any(place.timezone for place in places.values()):
        first = first.model_copy(update={"timezone": zone_at_point(first, server)})
        if not (first.timezone or data.timezone):
            raise SettingError(f"The time zone at {first.label} is not known. Give the time zone.")
    return (first, *others)


def _moved(study: Study, places: tuple[Location, ...]) -> Study:
    """The weather of a place that is dropped goes with it, and so do choices about its columns."""
    gone = [c for p in study.places if p not in places for c in columns_of(p).values()]
    new = [c for p in places if p not in study.places for c in columns_of(p).values()]
    kept = (s.only(places) if isinstance(s, FetchedWeather) else s for s in study.sources)

    def staying(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(name for name in names if not find_name(name, gone))

    roles = {}
    if study.options.known is not None:
        roles["known"] = (*staying(study.options.known), *new)
    if study.options.ignore:
        roles["ignore"] = staying(study.options.ignore)

    def without_gone(data: Dataset) -> Dataset:
        return replace(without_columns(data, gone), options=data.options.changed(**roles))

    return replace(
        study.with_each(without_gone),
        options=study.options.changed(**roles),
        places=places,
        sources=tuple(s for s in kept if not isinstance(s, FetchedWeather) or s.answers),
    )


def _lacks_zone(data: Dataset) -> bool:
    return not data.timezone or (is_fixed(data.timezone) and not data.options.timezone)


def _proposed(data: Dataset, places: Sequence[Location]) -> dict[str, str]:
    """Only what neither the user nor the files have said."""
    proposed = {}
    if (zones := [place.timezone for place in places if place.timezone]) and _lacks_zone(data):
        proposed["timezone"] = zones[0]
    regions = {place.country for place in places if place.country}
    shared = regions if len(regions) == 1 else {region.partition("-")[0] for region in regions}
    if len(shared) == 1 and not (data.calendar.country or data.calendar.holidays):
        proposed["country"] = shared.pop()
    return proposed


def _on_places(study: Study, places: Sequence[Location]) -> Iterator[str]:
    if tuple(places) == study.places:
        return
    yield f"The weather is for {'; '.join(place.label for place in places)}."
    words = {"timezone": "The time zone", "country": "The calendar of holidays"}
    for option, value in _proposed(study.data, places).items():
        yield f"{words[option]} is taken from the place: {value}."
