"""The defaults of `train` beside scikit-learn's logistic regression, on the tests' hard tables."""

from measure import header, row
from sklearn.metrics import log_loss
from test_hard_tables import TABLES, guessing_loss, split

import softmax_utils as su


def main() -> None:
    header("Table", "Rows x columns", "Softmax", "Its log-loss", "SVM", "Network's log-loss")
    for name in TABLES:
        (X, y), (X_test, y_test), accuracy, loss = split(name)
        linear, svm, network = su.train(X, y), su.train(X, y, loss="svm"), su.train(X, y, hidden=64)
        guess = guessing_loss(y, y_test)
        gaps = [f"{100 * (m.score(X_test, y_test) - accuracy):+.1f}" for m in (linear, svm)]
        ours, nets = (log_loss(y_test, m.predict_proba(X_test)) for m in (linear, network))
        size = f"{len(X):,} x {X.shape[1]:,}"
        row([name, size, gaps[0], f"{ours / loss:.2f}", gaps[1], f"{nets / guess:.2f}"])
