"""The file: every version opens whole, damage is named, and writers lose nothing."""

import io
import json
import os
import shutil
import sqlite3
import stat
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import forecasting
from forecasting.core.backends import Serial
from forecasting.core.errors import DataError, LoadscopeError
from forecasting.evaluation.backtest import run_backtest
from forecasting.evaluation.plan import Plan
from forecasting.methods.registry import Variant
from forecasting.outlook.request import Request
from forecasting.outlook.scenario import Scenario
from forecasting.study import parts, store, version_1
from forecasting.study.file import StudyFile, from_bytes, is_study, to_bytes
from forecasting.study.study import Study
from tests.made_up import town
from tests.mornings import EXACT, rows
from tests.mornings import exact_method as exact_method
from tests.study.steps import TOWN, history, issued, next_morning, of_files

KEPT_FILES = Path(__file__).parent / "studies"
OLD = (KEPT_FILES / "version-1.study").read_bytes()


@pytest.fixture
def study():
    return issued(of_files(history(), known="temperature", holidays="2021-05-03"))


@pytest.fixture
def file(study, tmp_path):
    study.save(tmp_path / "north.study")
    return StudyFile(tmp_path / "north.study")


def with_limit(limit):
    return lambda study: study.with_limit(limit)


def test_everything_comes_back_from_the_file(study, tmp_path):
    variants = (EXACT, Variant("mine", "auto", {"none.such": 3}))
    study = replace(
        next_morning(study, 71),
        variants=variants,
        request=Request(horizon="2d", issue_time="06:00"),
        limit=1300.5,
        scenarios=(Scenario(name="热浪", temperature=3, edit={"1-2": 5}),),
        name="Nord/Süd",
    )
    study = study.with_backtest(run_backtest(study.data, Plan(3), variants, Serial()), variants)
    study.save(tmp_path / "renamed#.db")
    assert is_study(tmp_path / "renamed#.db")
    opened = Study.open(tmp_path / "renamed#.db")
    assert (opened.data.digest, opened.data.options) == (study.data.digest, study.data.options)
    for name in ("name", "options", "variants", "request", "limit", "scenarios"):
        assert getattr(opened, name) == getattr(study, name)
    assert [s.uploads for s in opened.sources] == [s.uploads for s in study.sources]
    pd.testing.assert_frame_equal(opened.backtest.table, study.backtest.table)
    assert list(opened.backtest.failures) == ["mine"]
    pd.testing.assert_frame_equal(opened.scores, study.scores)
    pd.testing.assert_frame_equal(opened.outlook().table(), study.outlook().table())


@pytest.mark.parametrize("version", range(1, store.VERSION + 1))
def test_every_version_of_the_format_opens_whole_and_can_be_changed(version, tmp_path):
    path = Path(shutil.copy(KEPT_FILES / f"version-{version}.study", tmp_path))
    before, load = path.read_bytes(), town(80).load.round()
    opened = Study.open(path)
    assert path.read_bytes() == before
    Study.update(path, lambda study: study.with_name("North"))
    assert store.recognises(path.read_bytes()) and list(tmp_path.iterdir()) == [path]
    for study in (opened, Study.open(path)):
        np.testing.assert_allclose(study.data.load[: 30 * 24], load[: 30 * 24])
        assert (study.limit, study.scenarios[0].temperature) == (1300, 3)
        assert list(study.backtest.leaderboard.index) == ["last-week"]
        by_hand = np.abs(load[29 * 24 :][:24] - load[22 * 24 :][:24])
        assert list(study.scores["MAE"]) == [pytest.approx(by_hand.mean())]
        np.testing.assert_allclose(study.outlook().forecast, study.issued[-1].forecast)
        assert len(study.warm_starts) == len(opened.warm_starts) > 0
    StudyFile(path).undo()
    assert Study.open(path).name == opened.name


def test_python_takes_a_study_with_files_after_it_as_the_shell_does(file):
    assert forecasting.read([file.path]).digest == file.read().data.digest
    assert forecasting.read([file.path, rows(TOWN, 70, "load")], unit="kW").end == 71 * 24
    assert file.read().data.end == 70 * 24


def test_a_small_change_writes_only_small_pieces(tmp_path):
    file, data = StudyFile(tmp_path / "long.study"), town(400, minutes=5)
    file.create(Study(data.between(0, 399)))

    def written(change):
        file.update(change, "Change")
        with closing(sqlite3.connect(file.path)) as database:
            query = "SELECT total(length(content)) FROM pieces WHERE since = ?"
            return database.execute(query, [file.history()[0].number]).fetchone()[0]

    assert written(with_limit(5)) < 100
    assert written(lambda study: study.read_with({"holidays": "2021-05-03"})) < 10_000
    assert (
        written(lambda study: study.with_rows(rows(data, 399, "load"))[0]) < 4 * parts.PIECE_BYTES
    )


def test_undo_goes_back_step_by_step_and_never_past_the_start(file, monkeypatch):
    for limit in (1, 2, 2):
        file.update(with_limit(limit), f"Set {limit}")
    file.update(lambda study: study.with_name("amended"), None)
    assert [revision.action for revision in file.history()] == [
        "Set 2",
        "Set 1",
        "Create the study",
    ]
    seen = file.history()[1].id
    with pytest.raises(LoadscopeError, match="changed meanwhile"):
        file.undo(seen)
    assert (file.undo().action, file.read().limit, file.read().name) == ("Set 2", 1, "rows")
    file.undo(seen)
    with pytest.raises(LoadscopeError, match="no change to undo"):
        file.undo()
    monkeypatch.setattr(store, "KEPT_REVISIONS", 3)
    for limit in range(9):
        file.update(with_limit(limit), "Set")
    file.undo(), file.undo()
    assert (len(file.history()), Study.open(file.path).limit) == (1, 6)


def test_saving_from_python_never_loses_anothers_change(file):
    mine = Study.open(file.path)
    mine.with_limit(1).save(file.path)
    mine.with_limit(2).save(file.path)
    file.update(lambda study: next_morning(study, 71), "Add rows")
    with pytest.raises(LoadscopeError, match=r"changed after it was opened \(Add rows\)"):
        mine.with_limit(3).save(file.path)
    assert (file.read().limit, file.read().data.end) == (2, 71 * 24)


@pytest.mark.parametrize("is_old", [False, True])
def test_writers_take_turns(file, is_old):
    if is_old:
        file.path.write_bytes(OLD)

    def write(number):
        Study.update(file.path, lambda s: s.with_new_scenario(Scenario(name=f"n{number}")))

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(write, range(16)))
    assert {f"n{number}" for number in range(16)} <= {s.name for s in file.read().scenarios}


TAKE_THE_LOCK = """
import sqlite3, sys
sqlite3.connect(sys.argv[1], timeout=0).execute("BEGIN IMMEDIATE")
"""


def test_looking_at_the_file_does_not_release_a_writers_lock(file):
    """On Unix, closing any handle of a file drops every lock that the process has on it."""
    file = StudyFile(file.path.rename(file.path.with_suffix(".renamed")))

    def look(study):
        other = StudyFile(file.path)
        assert other.exists and other.describe() and other.history() and is_study(file.path)
        other.read(), other.check_writable()
        intruder = subprocess.run(
            [sys.executable, "-c", TAKE_THE_LOCK, file.path], capture_output=True
        )
        assert b"database is locked" in intruder.stderr
        return study

    file.update(look, "Look")


KILLED = """
import os, sys
from forecasting import Study
from forecasting.study.store import Store
from tests.made_up import town

write = Store.write
def write_and_die(self, *change):
    write(self, *change)
    os._exit(9)
Store.write = write_and_die
Study.update(sys.argv[1], lambda _: Study(town(900, minutes=5)))
"""


@pytest.mark.slow
def test_a_kill_in_mid_save_leaves_the_study_as_it_was(file, study):
    before = file.path.read_bytes()
    assert subprocess.run([sys.executable, "-c", KILLED, file.path]).returncode == 9
    assert file.path.read_bytes() != before
    assert Study.open(file.path).data.digest == study.data.digest
    assert file.update(with_limit(1), "Set").changed


def test_a_full_disk_refuses_new_work_and_keeps_the_old(file, study, tmp_path):
    before = file.path.read_bytes()
    full = StudyFile(file.path, most_bytes=lambda: len(before))
    with pytest.raises(store.NoRoom):
        full.update(lambda _: Study(town(400)), "Grow")
    assert file.path.read_bytes() == before
    assert full.read().data.digest == study.data.digest
    with pytest.raises(store.NoRoom):
        StudyFile(tmp_path / "new.study", most_bytes=lambda: 30_000).create(study)
    assert list(tmp_path.iterdir()) == [file.path]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_the_file_is_private(file):
    assert stat.S_IMODE(file.path.stat().st_mode) == 0o600


def test_a_download_holds_neither_what_was_replaced_nor_the_maker(study, tmp_path):
    file = StudyFile(tmp_path / "north.study")
    file.create(study.with_name("a secret"), maker="my browser")
    content = to_bytes(file.update(lambda study: study.with_name("North"), "Rename").study)
    assert b"a secret" not in content and b"my browser" not in content


def zip_with(name, change):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(OLD)) as old, zipfile.ZipFile(changed, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return changed.getvalue()


def database_with(content, statement):
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.deserialize(content)
        database.execute(statement)
        return database.serialize()


def with_part(content, part, change):
    with store.in_memory("my.study", content) as opened:
        opened.write({part: change(opened.read(part))}, "Alter")
        return opened.to_bytes()


def test_a_damaged_file_gets_a_plain_message(study):
    content, pickled = to_bytes(study), io.BytesIO()
    np.save(pickled, np.array([{"a": 1}]))
    data = f"{parts.SERIES}/0/data"
    for damaged in (
        b"",
        b"timestamp,load",
        content[: len(content) // 2],
        database_with(content, "CREATE VIEW more AS SELECT 1"),
        database_with(content, "DELETE FROM pieces WHERE part LIKE '%issued'"),
        database_with(content, "DELETE FROM revisions"),
        with_part(content, data, lambda p: p | {"json": p["json"].replace(b"<f8", b"|O")}),
        with_part(content, data, lambda p: p | {"json": p["json"].replace(b'y":1,', b'y":0,')}),
        OLD[: len(OLD) // 2],
        zip_with("study.json", lambda text: b"[]"),
        zip_with("study.json", lambda text: text.replace(b'"load"', b'"lode"')),
        zip_with("arrays/0.npy", lambda array: array[:-8]),
        zip_with("arrays/0.npy", lambda array: pickled.getvalue()),
    ):
        with pytest.raises(DataError, match=r"my\.study is damaged"):
            from_bytes(damaged, "my.study")


def test_what_a_newer_release_added_is_never_dropped_unseen(study):
    content = to_bytes(study)
    for newer in (
        database_with(content, "PRAGMA user_version = 99"),
        with_part(content, "series/0/tariff", lambda _: {"json": b'{"limit": 1}'}),
        with_part(content, "choices", lambda p: {"json": p["json"][:-1] + b', "to_come": []}'}),
        zip_with("study.json", lambda text: json.dumps({"version": 99})),
    ):
        with pytest.raises(DataError, match="newer Loadscope"):
            from_bytes(newer, "my.study")


@pytest.mark.parametrize("is_old", [False, True])
def test_any_flipped_byte_is_noticed_or_harmless(study, is_old):
    content, noticed = OLD if is_old else to_bytes(study), 0
    whole = from_bytes(content, "my.study")
    for place in np.random.default_rng(0).integers(0, len(content), 120):
        flipped = content[:place] + bytes([content[place] ^ 0xFF]) + content[place + 1 :]
        try:
            opened = from_bytes(flipped, "my.study")
        except DataError as error:
            noticed += "my.study" in str(error)
        else:
            assert (opened.data.digest, len(opened.issued)) == (
                whole.data.digest,
                len(whole.issued),
            )
    assert noticed > 40


def test_a_file_that_holds_too_much_is_refused(study, monkeypatch):
    content = to_bytes(study)
    for module, file in ((version_1, OLD), (store, content)):
        monkeypatch.setattr(module, "LARGEST", 1000)
        with pytest.raises(DataError, match="more than"):
            from_bytes(file, "my.study")
