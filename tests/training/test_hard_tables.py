"""`train` at its defaults, beside scikit-learn, on tables that trouble gradient descent."""

import pytest
from sklearn.metrics import log_loss, roc_auc_score

from benchmarks.hard_tables import TABLES, split
from softmax_utils import hinge, train

QUICK = ["a typo", "one in a thousand", "400 noisy rows", "no signal", "breast cancer"]
each_table = pytest.mark.parametrize(
    "name",
    [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in TABLES],
)


@each_table
def test_softmax_is_within_two_points_and_a_tenth_of_the_log_loss(name):
    training, (X, y), accuracy, loss = split(name)
    model = train(*training)
    assert model.score(X, y) >= accuracy - 0.02
    assert log_loss(y, model.predict_proba(X)) <= 1.1 * loss


@each_table
def test_the_svm_keeps_up(name):
    training, test, accuracy, _ = split(name)
    model = train(*training, loss="svm")
    if accuracy > 0.5:
        assert model.score(*test) >= accuracy - 0.03
    else:  # where no class is likelier than all the others together, the hinge's best is a tie
        assert hinge(model.scores(training[0]), training[1]) <= 1.01 * (len(model.classes) - 1)


@each_table
def test_a_network_learns_what_a_linear_model_can(name):
    training, (X, y), _, loss = split(name)
    P = train(*training, hidden=64).predict_proba(X)
    assert log_loss(y, P) < (2 if name == "breast cancer" else 1.2) * loss  # it has 229 test rows
    assert name != "one in a thousand" or roc_auc_score(y, P[:, 1]) > 0.85
