import pytest

from forecasting.cli import main


@pytest.fixture
def shell(capsys):
    def run(line, code=0):
        assert main(line.split()) == code, capsys.readouterr().err
        return "".join(capsys.readouterr())

    return run
