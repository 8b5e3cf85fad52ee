import pickle

import numpy as np
import pytest

from forecasting.learners.base import (
    Examples,
    Holdout,
    Inputs,
    Learner,
    Resources,
    mean_squared_error,
)
from forecasting.learners.bp import BP
from forecasting.learners.forest import Forest
from forecasting.learners.knn import KNN
from forecasting.learners.mkelm import MKELM, Pairs
from forecasting.learners.networks import CNNLSTM, LSTM, AttentionLSTM, CNNBiLSTM

NETWORKS = [
    BP(hidden=12, training="adam", batch=40, epochs=40),
    *(kind(hidden=12, batch=40, epochs=25) for kind in (LSTM, AttentionLSTM, CNNLSTM, CNNBiLSTM)),
    AttentionLSTM(hidden=12, batch=40, epochs=25, attend="steps"),
]
LEARNERS = [MKELM(), Forest(trees=20, mtry=4), KNN(), *NETWORKS]


def lessons(rows=160, steps=3, outputs=2):
    """The targets follow the last step of both factors."""
    series = np.random.default_rng(0).uniform(-1, 1, (rows, 2, steps))
    first, second = series[:, :, -1].T
    targets = np.column_stack([first + second**2, first - second])[:, :outputs]
    return Examples(Inputs.of(series, ["load", "heat"]), targets)


def name(learner):
    return learner.kind


def candidates(learner, examples, count):
    space = learner.space(examples)
    return space.decode(np.random.default_rng(1).random((count, len(space))))


@pytest.mark.slow
@pytest.mark.parametrize("learner", LEARNERS, ids=name)
def test_a_learner_learns_repeats_and_pickles(learner):
    train, check = lessons()[:120], lessons()[120:]
    fitted = learner.fit(train, Resources(seed=3))
    forecast = fitted.predict(check.inputs)
    assert mean_squared_error(forecast - check.targets) < 0.4 * check.targets.var(axis=0).mean()
    again = pickle.loads(pickle.dumps(learner.fit(train, Resources(seed=3))))
    np.testing.assert_array_equal(again.predict(check.inputs), forecast)


@pytest.mark.slow
@pytest.mark.parametrize("learner", LEARNERS, ids=name)
def test_a_learner_takes_one_step_one_output_and_two_rows(learner):
    examples = lessons(5, steps=1, outputs=1)
    forecast = learner.fit(examples[:2]).predict(examples.inputs)
    assert forecast.shape == (5, 1)
    assert np.isfinite(forecast).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    "learner", [MKELM(), Forest(most_trees=12), Forest(most_trees=12, coarse=True)], ids=name
)
def test_a_shortcut_costs_the_same_as_fitting_each_candidate(learner):
    holdout = Holdout(lessons()[:60], lessons()[60:], resources=Resources(seed=5))
    points, quick = candidates(learner, holdout.train, 12), learner.objective(holdout)
    costs = np.concatenate([quick(batch) for batch in np.split(points, 4)])
    plain = Learner.objective(learner, holdout)(points)
    np.testing.assert_allclose(costs, plain, rtol=1e-9)


def test_mkelms_training_error_needs_no_forecast():
    rows = lessons()[:60]
    holdout, points = Holdout(rows, rows), candidates(MKELM(), rows, 12)
    plain = Learner.objective(MKELM(), holdout)(points)
    np.testing.assert_allclose(MKELM().objective(holdout)(points), plain, rtol=1e-4)


def test_kernel_elm_is_kernel_ridge_with_alpha_one_over_q():
    from sklearn.kernel_ridge import KernelRidge

    train, check = lessons()[:100], lessons()[100:]
    machine = MKELM(gaussian_width=2, penalty=50, cubic_share=0, exponential_share=0)
    mean = train.targets.mean(axis=0)
    ridge = KernelRidge(alpha=1 / 50, kernel="rbf", gamma=1 / 8)
    expected = ridge.fit(train.inputs.table, train.targets - mean).predict(check.inputs.table)
    np.testing.assert_allclose(machine.fit(train).predict(check.inputs), expected + mean)


def test_the_three_kernels_are_mixed_as_published():
    machine = MKELM(
        offset=2, exponential_width=1, gaussian_width=5, cubic_share=0.2, exponential_share=0.3
    )
    pairs = Pairs.between(np.array([[1.0, 0]]), np.array([[4.0, 4]]))  # 5 apart, product 4
    assert machine.kernel(pairs) == pytest.approx(0.2 * 216 + 0.3 * np.exp(-2.5) + 0.5 / np.e**0.5)
    too_much = machine.changed({"cubic_share": 1, "exponential_share": 1})
    assert too_much.kernel(pairs) == pytest.approx(108 + 0.5 * np.exp(-2.5))


def test_every_searched_kernel_is_positive_semidefinite():
    examples = lessons(40)
    pairs = Pairs.between(examples.inputs.points, examples.inputs.points)
    for point in candidates(MKELM(), examples, 30):
        eigenvalues = np.linalg.eigvalsh(MKELM().at(point).kernel(pairs))
        assert eigenvalues[0] > -1e-6 * eigenvalues[-1]


def test_kernel_elm_solves_unscaled_inputs():
    table = np.linspace(100, 200, 50)[:, None]
    examples = Examples(Inputs.of(table), table / 100)
    forecast = MKELM(cubic_share=1, penalty=1e5).fit(examples).predict(examples.inputs)
    np.testing.assert_allclose(forecast, examples.targets, atol=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("outputs", [1, 2])
def test_the_forest_is_scikit_learns_where_no_input_is_drawn(outputs):
    """Leaves are large, since several inputs may cut a few rows alike and chance then picks one."""
    from sklearn.ensemble import RandomForestRegressor

    train, check = lessons(600, outputs=outputs)[:500], lessons(600)[500:]
    theirs = RandomForestRegressor(15, max_features=6, min_samples_leaf=12, random_state=7)
    theirs.fit(train.inputs.table, train.targets.squeeze())
    ours = Forest(trees=15, mtry=6, leaf_rows=12).fit(train, Resources(seed=7))
    np.testing.assert_allclose(
        ours.predict(check.inputs).squeeze(), theirs.predict(check.inputs.table)
    )


@pytest.mark.slow
@pytest.mark.parametrize("leaf_rows", [1, 3])
def test_large_forests_agree_with_scikit_learns_despite_repeated_and_constant_values(leaf_rows):
    from sklearn.ensemble import RandomForestRegressor

    rows = lessons()
    table = np.column_stack([rows.inputs.table.round(1), np.ones((len(rows), 3))])
    train, unseen = Examples(Inputs.of(table), rows.targets)[:100], table[100:]
    theirs = RandomForestRegressor(1000, max_features=2, min_samples_leaf=leaf_rows, random_state=7)
    expected = theirs.fit(table[:100], train.targets).predict(unseen)

    def gap(mtry):
        ours = Forest(trees=1000, mtry=mtry, leaf_rows=leaf_rows).fit(train, Resources(seed=7))
        return np.abs(ours.predict(Inputs.of(unseen)) - expected).mean()

    assert gap(2) < 0.02 < min(gap(1), gap(3))


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(9, 1, 8), (1, 3, 1), (40, 2, 5)])
@pytest.mark.parametrize("size", [1, 100], ids=["small", "saturating"])
def test_the_written_out_lstm_has_torchs_states_and_gradients(shape, size):
    import torch

    from forecasting.learners.lstm import last_state

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        lstm = torch.nn.LSTM(shape[1] + 4, 7, batch_first=True)
        series, fixed = size * torch.randn(shape), torch.randn(shape[0], 4, requires_grad=True)
        pull = torch.randn(shape[0], 7)
    steps = torch.cat([series.transpose(1, 2), fixed[:, None].expand(-1, shape[2], -1)], 2)
    ours, theirs = (
        (state, *torch.autograd.grad(state, [fixed, *lstm.parameters()], pull))
        for state in (last_state(lstm, series, fixed), lstm(steps)[0][:, -1])
    )
    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-5 * size)


class Posted:
    """A back end that shares nothing with its caller and works from the last task to the first."""

    tasks = 0

    def map(self, function, tasks):
        parcels = [pickle.dumps((function, task)) for task in tasks]
        self.tasks += len(parcels)
        results = [work(task) for work, task in map(pickle.loads, reversed(parcels))]
        return iter(pickle.loads(pickle.dumps(results[::-1])))


@pytest.mark.slow
def test_forests_grow_alike_on_any_back_end():
    train, check, backend = lessons()[:30], lessons()[30:], Posted()
    points = np.array([[130.0, 2], [7, 2], [40, 5]])
    here, there = (
        Forest().objective(Holdout(train, check, resources=resources))(points)
        for resources in (Resources(), Resources(backend=backend))
    )
    np.testing.assert_array_equal(here, there)
    assert backend.tasks == 3


def test_knn_averages_the_nearest_rows():
    examples = Examples(
        Inputs.of(np.array([[0.0], [1], [2], [9]])), np.array([[1.0], [2], [6], [50]])
    )
    assert KNN(neighbours=3).fit(examples).predict(Inputs.of(np.array([[1.2]]))) == [[3]]


def papers_bp_rows():
    table = np.random.default_rng(0).random((30, 5))
    return Examples(Inputs.of(table), table[:, :1] * table[:, 1:2])


@pytest.mark.slow
def test_a_step_of_back_propagation_follows_the_finite_difference_gradient():
    examples, network = papers_bp_rows(), BP(epochs=1, learning_rate=0.1)
    start = candidates(network, examples, 1)[0]
    assert len(start) == 29
    cost = network.objective(Holdout(examples, examples, mean_squared_error))
    nudges = 1e-6 * np.eye(29)
    gradient = (cost(start + nudges) - cost(start - nudges)) / 2e-6
    fitted = network.at(start).fit(examples)
    after = np.concatenate([weights.numpy().ravel() for weights in fitted.layers.parameters()])
    np.testing.assert_allclose(after, start - 0.1 * gradient, atol=1e-6)
    assert fitted.findings["training_loss"] == pytest.approx(cost(start[None]), rel=1e-5)


@pytest.mark.slow
def test_back_propagation_stops_at_the_papers_goal():
    examples = Examples(papers_bp_rows().inputs, np.zeros((30, 1)))
    losses = BP(epochs=5000, learning_rate=0.3).fit(examples).findings["training_loss"]
    assert losses[-1] < 1e-5 <= min(losses[:-1])


@pytest.mark.slow
def test_attention_sums_to_one_ignores_scale_and_is_even_for_equal_keys():
    import torch

    from forecasting.learners.layers import cosine_attention

    query, keys = torch.tensor([[2.0, 0]]), torch.tensor([[[3.0, 0], [0, 1], [-1, 0]]])
    expected = np.exp([[1, 0, -1]]) / np.exp([1, 0, -1]).sum()
    np.testing.assert_allclose(cosine_attention(query, keys), expected, rtol=1e-6)
    stretched = keys * torch.tensor([[9.0], [0.1], [4]])
    np.testing.assert_allclose(cosine_attention(query, stretched), expected, rtol=1e-6)
    np.testing.assert_allclose(cosine_attention(query, torch.ones(1, 4, 2)), 0.25)
    weights = AttentionLSTM(epochs=2).fit(lessons()).findings["attention"]
    assert list(weights) == ["load", "heat"]
    assert sum(weights.values()) == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize("network", NETWORKS, ids=name)
def test_networks_follow_their_seed_and_leave_torchs_alone(network):
    import torch

    examples, state, network = lessons(20), torch.get_rng_state(), network.changed({"epochs": 1})
    first, second = (network.fit(examples, Resources(s)).predict(examples.inputs) for s in (0, 1))
    assert not np.allclose(first, second)
    assert torch.equal(torch.get_rng_state(), state)
