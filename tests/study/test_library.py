import os
import stat
import time

import pytest

from forecasting.core.errors import LoadscopeError
from forecasting.study import library as module
from forecasting.study.folder import Visitor
from forecasting.study.library import Library
from forecasting.study.store import NoRoom
from forecasting.study.study import Study
from tests.made_up import town

STUDY = Study(town(20))
FIRST, SECOND = Visitor("a" * 32), Visitor("b" * 32)
OWNER, GUEST = Visitor("c" * 32, is_owner=True), Visitor("d" * 32, is_guest=True)
YEAR = 365 * 24 * 3600


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "data" / "studies")


def names(library, visitor):
    return [each.name for each in library.studies(visitor)]


def test_a_browser_sees_only_what_it_made_and_the_owner_sees_all(library):
    first, guests = library.add(FIRST, STUDY), library.add(GUEST, STUDY.with_name("Class"))
    STUDY.with_name("Shell").save(library.folder / "north.study")
    library = Library(library.folder)  # as after a restart
    assert [names(library, v) for v in (FIRST, SECOND, GUEST)] == [["Town"], [], ["Class"]]
    assert names(library, OWNER) == ["Shell", "Town", "Class"]
    for id in (first, guests, "north", f"../studies/{first}", str(library.folder / "north")):
        for use in (library.file, library.delete):
            with pytest.raises(LoadscopeError, match="another browser"):
                use(SECOND, id)


def test_a_study_that_the_shell_makes_in_a_deleted_ones_place_is_not_the_browsers(library):
    path = library.file(FIRST, library.add(FIRST, STUDY)).path
    path.unlink()
    STUDY.save(path)
    assert names(library, FIRST) == []


@pytest.mark.parametrize("name", ["Town", "../up", "NUL", "热浪", "***", "x" * 80])
def test_any_name_gets_a_file_of_its_own_in_the_folder(library, name):
    ids = [library.add(visitor, STUDY.with_name(name)) for visitor in (FIRST, FIRST, SECOND)]
    assert len(set(ids)) == len(list(library.folder.iterdir())) == 3
    assert len(set(names(library, FIRST))) == 2
    library.delete(FIRST, ids[0])
    assert [each.id for each in library.studies(FIRST)] == [ids[1]]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_nobody_else_can_read_the_store(library, tmp_path):
    library.add(FIRST, STUDY), library.add(GUEST, STUDY)
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")} == {0o600, 0o700}


def test_a_guest_has_a_quota(library, monkeypatch):
    id = library.add(GUEST, STUDY)
    monkeypatch.setattr(module, "GUEST_BYTES", int(2.5 * library.studies(GUEST)[0].size))
    library.add(GUEST, STUDY)
    with pytest.raises(NoRoom, match="no room"):
        library.add(GUEST, STUDY)
    with pytest.raises(NoRoom, match="no room"):
        library.file(GUEST, id).update(lambda _: Study(town(200)), "Grow")
    monkeypatch.setattr(module, "GUEST_STUDIES", 2)
    with pytest.raises(NoRoom, match="can keep 2 studies"):
        library.add(GUEST, STUDY)
    assert library.file(GUEST, id).read().data.digest == STUDY.data.digest
    library.add(FIRST, Study(town(200)))


def test_only_guests_who_stay_away_lose_their_studies(library):
    returning = Visitor("e" * 32, is_guest=True)
    for visitor in (FIRST, GUEST, returning):
        library.add(visitor, STUDY)
    for path in library.folder.rglob("*"):
        os.utime(path, (time.time() - YEAR,) * 2)
    library.greet(returning)
    library.expire()
    assert [len(names(library, v)) for v in (FIRST, GUEST, returning)] == [1, 0, 1]
