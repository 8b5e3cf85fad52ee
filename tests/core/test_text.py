import pandas as pd
import pytest

from forecasting.core.errors import LoadscopeError
from forecasting.core.files import write_atomically
from forecasting.core.text import csv_download, printable, to_csv


def test_formulas_stay_text_and_negative_numbers_stay_numbers():
    table = pd.DataFrame({"=name": ["@sum(A1)", "plain"], "load": [-1.5, 2.0]})
    assert to_csv(table) == "'=name,load\n'@sum(A1),-1.5\nplain,2.0\n"


def test_a_download_tells_excel_that_it_is_utf_8():
    assert csv_download(pd.DataFrame({"°C": [1]})) == b"\xef\xbb\xbf\xc2\xb0C\n1\n"


def test_a_terminal_gets_no_escape_codes():
    assert printable("a\x1b[2Jb") == "a [2Jb"


def test_a_failed_write_keeps_the_earlier_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "out.csv", "old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(LoadscopeError, match="No space"):
        write_atomically(tmp_path / "out.csv", "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_file_that_is_open_elsewhere_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    def replace_unless_open(draft, target):
        if readers:
            raise PermissionError(13, "Access is denied")
        draft.rename(target)

    readers = ["a virus scanner", "another command"]
    monkeypatch.setattr("pathlib.Path.replace", replace_unless_open)
    monkeypatch.setattr("time.sleep", lambda seconds: readers.pop())
    write_atomically(tmp_path / "out.csv", "new")
    assert (tmp_path / "out.csv").read_text() == "new"
    readers.extend(["Excel"] * 100)
    with pytest.raises(LoadscopeError, match="Access is denied"):
        write_atomically(tmp_path / "out.csv", "newer")
