from typing import Literal

import pytest

from forecasting.core.errors import SettingError
from forecasting.core.settings import Settings, setting


class Bat(Settings):
    kind: Literal["bat"] = "bat"
    loudness: float = setting(1.0, "Loudness.", low=0, high=2)


class Swarm(Settings):
    kind: Literal["swarm"] = "swarm"
    size: int = setting(30, "Particles.", low=2, high=99, unit="particles")
    chaotic: bool = setting(False, "Chaos.")


class Tuned(Settings):
    optimizer: Bat | Swarm | None = setting(Bat(loudness=0.5), "The optimiser.")
    loss: Literal["mae", "mse"] = setting("mae", "The loss.")


def test_text_from_a_shell_becomes_typed_values_in_any_order():
    changes = {"optimizer.size": "7", "optimizer.chaotic": "true", "optimizer": "swarm"}
    assert Tuned().changed(changes) == Tuned(optimizer=Swarm(size=7, chaotic=True))


def test_choosing_the_part_already_chosen_keeps_its_settings():
    assert Tuned().changed({"optimizer": "bat"}).optimizer.loudness == 0.5
    assert Tuned().changed({"optimizer": "none"}).optimizer is None


def test_controls_list_a_choice_before_what_it_holds():
    assert [(c.path, c.value, c.allowed) for c in Tuned().controls()] == [
        ("optimizer", "bat", "bat, swarm, none"),
        ("optimizer.loudness", 0.5, "0 to 2"),
        ("loss", "mae", "mae, mse"),
    ]


def test_changes_from_a_base_are_few_and_lead_back():
    wanted = Tuned(optimizer=Swarm(size=5))
    assert wanted.changes_from(Tuned()) == {"optimizer": "swarm", "optimizer.size": 5}


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("optimiser", "bat", "no setting 'optimiser'. Try: optimizer, loss"),
        ("optimizer", "owl", "one of bat, swarm, none"),
        ("optimizer.loudness", "3", "less than or equal to 2"),
        ("optimizer.loudness", "nan", "finite"),
        ("loss.power", "3", "has no 'power'"),
    ],
)
def test_mistakes_say_what_is_allowed(path, value, message):
    with pytest.raises(SettingError, match=message):
        Tuned().changed({path: value})
