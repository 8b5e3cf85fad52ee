import pytest

from forecasting.core.errors import SettingError
from forecasting.evaluation.ablation import can_ablate, with_ablations
from forecasting.methods.registry import METHODS, Variant, choose


def ablated(name, settings=None):
    variants = choose(name, settings)
    return {v.name: v.method for v in with_ablations(variants, variants[0].name)}


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("idpc-mkelm", ["clustering", "subset search", "optimiser"]),
        ("fa-bp", ["PCA", "optimiser"]),
        ("vmd-ba-rf", ["VMD", "optimiser"]),
        ("acpso-lssvr", ["tracking", "optimiser"]),
        ("rfe-lstm-attention", ["RFE", "attention"]),
    ],
)
def test_each_part_of_a_papers_system_is_removed_in_turn(name, parts):
    assert list(ablated(name)) == [name, *(f"{name} without {part}" for part in parts)]


@pytest.mark.parametrize(
    ("variant", "rival"),
    [
        ("vmd-ba-rf without VMD", "ba-rf"),
        ("vmd-ba-rf without optimiser", "vmd-rf"),
        ("rfe-lstm-attention without RFE", "lstm-attention"),
        ("rfe-lstm-attention without attention", "rfe-lstm"),
    ],
)
def test_a_system_without_a_part_is_the_papers_own_rival(variant, rival):
    settings = ablated(variant.split()[0])[variant].controls()
    assert list(settings) == list(METHODS[rival].method.controls())


def test_users_settings_stay_in_every_variant_that_still_has_their_part():
    changes = {"reduce": "pca", "reduce.share": 0.7, "learner.epochs": 3, "refit": 5}
    methods = ablated("mine=lstm-attention", {f"mine.{k}": v for k, v in changes.items()})
    assert {(m.learner.epochs, m.refit) for m in methods.values()} == {(3, 5)}
    assert methods["mine without attention"].reduce.share == 0.7
    assert methods["mine without PCA"].reduce is None


@pytest.mark.parametrize("name", [name for name in METHODS if can_ablate(Variant(name, name))])
def test_no_two_variants_are_the_same_method(name):
    methods = ablated(name)
    assert len(set(methods.values())) == len(methods) > 1


def test_the_tuning_of_vmd_is_a_part_of_its_own():
    methods = ablated("vmd-rf", {"vmd-rf.decompose.optimizer": "bat"})
    assert methods["vmd-rf without VMD tuning"] == METHODS["vmd-rf"].method
    assert methods["vmd-rf without VMD"].decompose is None


def test_a_method_with_no_parts_is_refused_with_those_that_have_some():
    with pytest.raises(SettingError, match=r"rf has no part to remove.*vmd-ba-rf"):
        ablated("rf")
