import numpy as np
from sklearn import svm
from sklearn.model_selection import PredefinedSplit, cross_val_score

from forecasting.learners.base import Examples, Inputs
from forecasting.learners.svr import SVR
from tests.learners.test_lssvr import wavy

REFERENCE = svm.SVR(C=10, gamma=1 / 0.5, epsilon=0.01)


def test_each_output_matches_scikit_learns_own_kernel():
    train, unseen = wavy(60), wavy(20, seed=1).inputs
    forecast = SVR(width=0.5).fit(train).predict(unseen)
    for output in range(2):
        expected = REFERENCE.fit(train.inputs.points, train.targets[:, output])
        np.testing.assert_allclose(forecast[:, output], expected.predict(unseen.points), atol=2e-3)


def test_a_lone_group_is_cross_validated_on_three_folds():
    both = wavy(30)
    group = Examples(both.inputs, both.targets[:, :1])
    scores = cross_val_score(
        REFERENCE,
        group.inputs.points,
        group.targets[:, 0],
        cv=PredefinedSplit(np.arange(30) % 3),
        scoring="neg_mean_absolute_error",
    )
    cost = SVR().cross_validation([group])(np.array([[10, 0.5]]))
    np.testing.assert_allclose(cost, -scores.mean(), atol=1e-3)


def test_a_constant_target_needs_no_support_vectors():
    examples = Examples(Inputs.of(np.eye(5)), np.full((5, 1), 7.0))
    np.testing.assert_allclose(SVR().fit(examples).predict(examples.inputs), 7)
