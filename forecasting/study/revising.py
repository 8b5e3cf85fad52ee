"""Changes to a study's data: new rows, typed weather, and its files read in another way."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from forecasting.core.errors import SettingError
from forecasting.data.dataset import Dataset
from forecasting.data.merge import Rows
from forecasting.data.read_options import ALL_SERIES, ReadOptions
from forecasting.data.reading import Sources, Upload
from forecasting.data.reading.uploads import as_uploads
from forecasting.data.sharing import have_in_common
from forecasting.study.contents import Contents
from forecasting.study.fleet_rows import add_to_each
from forecasting.study.fleet_sources import replay_each
from forecasting.study.new_rows import Addition, add_rows
from forecasting.study.relabelling import without_rereading
from forecasting.study.rereading import Rereading
from forecasting.study.series import Series
from forecasting.study.sources import (
    GivenFiles,
    Source,
    about_data,
    about_files,
    non_default,
    replay,
    with_changed_options,
    with_typed,
)


class Revising(Contents):
    def with_rows(
        self,
        sources: Sources,
        options: ReadOptions | None = None,
        *,
        once: bool = False,
        accept: Collection[str] = (),
    ) -> tuple[Self, Addition]:
        """Add new load or weather, read as the study's own files were unless `options` differ.

        It returns the new study, and an account of what was added.

        Parameters
        ----------
        sources
            A path, a DataFrame, or a list of them.
        options
            File options, which become the study's own.
        once
            Whether the options are for these files alone.
        accept
            Rows that do not fit raise Misfit, unless its kind is here: "dates", "scale" or "clock".

        Examples
        --------
        >>> data = forecasting.load_sample("victoria")
        >>> rows = data.to_frame().tail(48).assign(load=data.load[-96:-48])
        >>> study, added = forecasting.Study(data).with_rows(rows)
        >>> study.data.end - data.end
        48
        """
        typed = options.model_dump(exclude_unset=True) if options else {}
        describing, of_files, uploads = about_data(typed), about_files(typed), as_uploads(sources)
        own = about_files(non_default(self.options)) | of_files  # these files are kept with them
        if not self.data.timezone and describing.get("timezone"):
            own["timezone"] = describing["timezone"]
        # The stored columns keep their roles, and a new one takes the role that its kind suggests.
        changes = {"known": None} | own
        if not once:
            changes |= {n: describing[n] for n in describing.keys() & {"ignore", "exclude"}}
        if self.is_fleet:
            if (chosen := of_files.pop("series", None)) not in (None, ALL_SERIES):
                changes["series"] = own["series"] = self.named(chosen)
            study, addition = self._with_rows_of_each(uploads, changes, accept)
            study = study if chosen in (None, ALL_SERIES) else study.on(chosen)
        else:
            addition = add_rows(self.data, uploads, self.data.options.changed(**changes), accept)
            study = replace(self, data=addition.data) if addition.changes else self
        if addition.changes:
            files = GivenFiles.of(uploads, own)
            files = replace(files, new_columns=addition.new_columns, left_out=addition.skipped)
            study = replace(study, sources=(*self.sources, files))
            study = study._remembering(self._roles_with(addition))
        return (study if once else study._remembering(of_files).read_with(describing)), addition

    def with_weather(self, typed: Rows) -> Self:
        """In a fleet, it goes to every series that has the same weather as this one."""
        if self.is_fleet:
            alike = [
                name
                for name, data in self.datasets(made=False).items()
                if all(have_in_common(self.data, data, column) for column in typed.factors)
            ]
            if not alike:
                raise SettingError("The total's weather is the mean of its parts'. Type theirs.")
            typed = replace(typed, series=tuple(alike))
        study = self.with_each(lambda data: with_typed(data, typed))
        return replace(study, sources=(*self.sources, typed))

    def read_with(self, changes: Mapping[str, Any]) -> Self:
        """The study with other file options, as if its files had been read so from the start.

        In a fleet, `series` only says which one to work on.
        """
        if self.is_fleet and (chosen := changes.get("series")) not in (None, ALL_SERIES):
            return self.on(str(chosen)).read_with({**changes, "series": ALL_SERIES})
        options = self.options.changed(**changes)
        changes = {name: value for name, value in options if value != getattr(self.options, name)}
        if not changes:
            return self
        sources = tuple(
            with_changed_options(source, self.options, changes) for source in self.sources
        )
        stored = self.datasets(made=False)
        quick = {
            name: new for name, data in stored.items() if (new := without_rereading(data, changes))
        }
        read = quick if len(quick) == len(stored) else self._replayed(sources, options)
        return replace(self._reread(read), sources=sources, options=options)

    def without_file(self, source: int, file: int) -> Self:
        """The study as if one of its files had never been given."""
        sources, holder = list(self.sources), self.sources[source]
        if isinstance(holder, GivenFiles) and len(holder.files) > 1:
            sources[source] = replace(holder, files=holder.files[:file] + holder.files[file + 1 :])
        elif source:
            del sources[source]
        else:
            raise SettingError("A study cannot do without its first file.")
        return replace(self._reread(self._replayed(sources, self.options)), sources=tuple(sources))

    def _replayed(self, sources: Sequence[Source], options: ReadOptions) -> dict[str, Dataset]:
        if options.series == ALL_SERIES:
            return replay_each(sources, options, self.data.options)
        data = replay(sources, options, self.data.options)
        return {data.name: data}

    def _reread(self, read: Mapping[str, Dataset]) -> Self:
        """With the same data read in another way, and all that is measured in them to match."""
        old = self.series if self.is_fleet or len(read) > 1 else dict.fromkeys(read, self._own)
        shared = next((name for name in read if name in old), None)
        scale = Rereading(old[shared].data, read[shared]).scale if shared else 1
        series = [
            old[name].reread(data) if name in old else Series(data)
            for name, data in self._with_made_total(read).items()
        ]
        scenarios = tuple(scenario.scaled(scale) for scenario in self.scenarios)
        return replace(self._holding(series), scenarios=scenarios)

    def _with_rows_of_each(
        self, uploads: Sequence[Upload], changes: Mapping[str, Any], accept: Collection[str]
    ) -> tuple[Self, Addition]:
        made = [self.total.name] if self.total and self.total.is_made else []
        read, addition = add_to_each(self.datasets(made=False), uploads, changes, accept, made)
        study = self._with_data(read) if addition.changes else self
        return study, replace(addition, data=study.data, skipped=(*made, *addition.refused))

    def _roles_with(self, addition: Addition) -> dict[str, Any]:
        """A list of the columns that are known ahead must take in the new ones that are."""
        factors = addition.data.factors
        new = [n for n in addition.new_columns if n in factors and factors[n].known_ahead]
        known = self.options.known
        return {"known": (*known, *new)} if new and known is not None else {}

    def _remembering(self, changes: Mapping[str, Any]) -> Self:
        """With options for the files to come. Those that it holds are read as they were."""
        if not changes:
            return self
        study = self.with_each(lambda data: replace(data, options=data.options.changed(**changes)))
        return replace(study, options=self.options.changed(**changes))
