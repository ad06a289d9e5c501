"""The defaults of `train` beside scikit-learn's, on hard tables."""

from sklearn.metrics import log_loss

import softmax_utils as su
from benchmarks.hard_tables import TABLES, peer_networks_loss, split
from benchmarks.measure import header, row


def main() -> None:
    header("Table", "Rows x columns", "Softmax", "Its log-loss", "SVM", "Network's log-loss")
    for name in TABLES:
        (X, y), (X_test, y_test), accuracy, loss = split(name)
        linear, svm, network = su.train(X, y), su.train(X, y, loss="svm"), su.train(X, y, hidden=64)
        peer = peer_networks_loss(name)
        gaps = [f"{100 * (m.score(X_test, y_test) - accuracy):+.1f}" for m in (linear, svm)]
        ours, nets = (log_loss(y_test, m.predict_proba(X_test)) for m in (linear, network))
        size = f"{len(X):,} x {X.shape[1]:,}"
        row([name, size, gaps[0], f"{ours / loss:.2f}", gaps[1], f"{nets / peer:.2f}"])
