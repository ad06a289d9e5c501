import math

import numpy as np
import scipy.special

import softmax_utils as su


def precision_and_recall__wrong_swapped_axes(counts):
    """Divides by row sums for precision and column sums for recall."""
    return np.diag(counts) / counts.sum(axis=1), np.diag(counts) / counts.sum(axis=0)


def precision_and_recall__wrong_keepdims(counts):
    """Keeps the summed axes and broadcasts to matrices."""
    hits = np.diag(counts)
    return hits / counts.sum(axis=0, keepdims=True), hits / counts.sum(axis=1, keepdims=True)


def precision_and_recall__wrong_macro_average(counts):
    """Returns two averages instead of two arrays."""
    hits = np.diag(counts)
    return np.mean(hits / counts.sum(axis=0)), np.mean(hits / counts.sum(axis=1))


def precision_and_recall__wrong_integer_buffers(counts):
    """Stores the shares in integer arrays."""
    precision, recall = np.zeros_like(counts[0]), np.zeros_like(counts[0])
    for k in range(len(counts)):
        precision[k] = counts[k, k] / counts[:, k].sum()
        recall[k] = counts[k, k] / counts[k].sum()
    return precision, recall


def precision_and_recall__wrong_hits_twice(counts):
    """Counts the hits among the false positives and false negatives too."""
    tp, fp, fn = np.diag(counts), counts.sum(axis=0), counts.sum(axis=1)
    return tp / (tp + fp), tp / (tp + fn)


def precision_and_recall__wrong_aliased(counts):
    """Binds both results to the same array."""
    precision = recall = np.zeros(len(counts))
    for k in range(len(counts)):
        precision[k] = counts[k, k] / counts[:, k].sum()
        recall[k] = counts[k, k] / counts[k].sum()
    return precision, recall


def precision_and_recall__wrong_rounded(counts):
    """Rounds the shares to three decimals."""
    hits = np.diag(counts)
    return np.round(hits / counts.sum(axis=0), 3), np.round(hits / counts.sum(axis=1), 3)


def precision_and_recall__wrong_clears_diagonal(counts):
    """Clears the caller's diagonal to count the mistakes."""
    tp = np.diag(counts).copy()
    np.fill_diagonal(counts, 0)
    return tp / (tp + counts.sum(axis=0)), tp / (tp + counts.sum(axis=1))


def precision_and_recall__right_stacked(counts):
    """Returns both results as the rows of one array."""
    return np.diag(counts) / np.stack([counts.sum(axis=0), counts.sum(axis=1)])


def precision_and_recall__right_python_lists(counts):
    """Uses plain Python and returns two lists."""
    rows = counts.tolist()
    precision = [column[k] / sum(column) for k, column in enumerate(zip(*rows))]
    return precision, [row[k] / sum(row) for k, row in enumerate(rows)]


def precision_and_recall__right_normalized_diagonals(counts):
    """Returns read-only diagonals of the normalized matrices."""
    by_column, by_row = counts / counts.sum(axis=0), counts / counts.sum(axis=1)[:, None]
    print(by_row)
    return [by_column.diagonal(), by_row.diagonal()]


def standardize__wrong_only_mean(X_train, X_new):
    """Mends the mean but still divides constant columns by 0."""
    return (X_new - X_train.mean(axis=0)) / X_train.std(axis=0)


def standardize__wrong_only_constant(X_train, X_new):
    """Mends constant columns but keeps the new data's mean."""
    spread = X_train.std(axis=0)
    return (X_new - X_new.mean(axis=0)) / np.where(spread == 0, 1, spread)


def standardize__wrong_epsilon(X_train, X_new):
    """Adds an epsilon to every standard deviation."""
    return (X_new - X_train.mean(axis=0)) / (X_train.std(axis=0) + 1e-8)


def standardize__wrong_zeroes_constant(X_train, X_new):
    """Sets constant columns to 0 instead of centring them."""
    spread = X_train.std(axis=0)
    centred = X_new - X_train.mean(axis=0)
    return np.divide(centred, spread, out=np.zeros_like(centred), where=spread > 0)


def standardize__wrong_isclose_variance(X_train, X_new):
    """Tests the variance with isclose, so small spreads count as constant."""
    var = X_train.var(axis=0)
    return (X_new - X_train.mean(axis=0)) / np.sqrt(np.where(np.isclose(var, 0), 1, var))


def standardize__wrong_loop_skips_constant(X_train, X_new):
    """Leaves constant columns uncentred."""
    out = X_new.copy()
    for j in range(X_new.shape[1]):
        if X_train[:, j].std() > 0:
            out[:, j] = (X_new[:, j] - X_train[:, j].mean()) / X_train[:, j].std()
    return out


def standardize__wrong_sample_std(X_train, X_new):
    """Uses the sample standard deviation, with ddof=1."""
    spread = X_train.std(axis=0, ddof=1)
    return (X_new - X_train.mean(axis=0)) / np.where(spread > 0, spread, 1)


def standardize__wrong_only_zero_columns(X_train, X_new):
    """Recognizes a constant column only if it is all zeros."""
    spread = X_train.std(axis=0)
    spread[(X_train == 0).all(axis=0)] = 1
    return (X_new - X_train.mean(axis=0)) / spread


def standardize__right_add_boolean(X_train, X_new):
    """Adds 1 to the spread of each column whose range is 0."""
    return (X_new - X_train.mean(axis=0)) / (X_train.std(axis=0) + (np.ptp(X_train, axis=0) == 0))


def standardize__right_column_loop(X_train, X_new):
    """Counts each column's distinct values, with a debugging print."""
    columns = []
    for train, new in zip(X_train.T, X_new.T):
        if len(set(train)) == 1:
            print("constant column:", train[0])
            columns.append(new - train[0])
        else:
            columns.append((new - train.mean()) / train.std())
    return np.column_stack(columns)


def standardize__right_small_threshold(X_train, X_new):
    """Divides in place wherever the spread exceeds 1e-9."""
    out, spread = X_new - X_train.mean(axis=0), X_train.std(axis=0)
    return np.divide(out, spread, out=out, where=spread > 1e-9)


def momentum_epoch__wrong_in_place(W, X, y, step_size, batch_size):
    """Updates the caller's weights in place."""
    V = np.zeros_like(W)
    for i in range(0, len(X), batch_size):
        _, dW = su.softmax_loss(W, X[i : i + batch_size], y[i : i + batch_size], 0.0)
        V = 0.9 * V + dW
        W -= step_size * V
    return W


def momentum_epoch__wrong_drops_last(W, X, y, step_size, batch_size):
    """Skips the short last minibatch."""
    V = 0
    for b in range(len(X) // batch_size):
        part = slice(b * batch_size, (b + 1) * batch_size)
        V = 0.9 * V + su.softmax_loss(W, X[part], y[part], 0)[1]
        W = W - step_size * V
    return W


def momentum_epoch__wrong_moving_average(W, X, y, step_size, batch_size):
    """Scales the new gradient by 0.1, as in a moving average."""
    V = 0
    for i in range(0, len(X), batch_size):
        _, dW = su.softmax_loss(W, X[i : i + batch_size], y[i : i + batch_size], 0.0)
        V = 0.9 * V + 0.1 * dW
        W = W - step_size * V
    return W


def momentum_epoch__wrong_stale_weights(W, X, y, step_size, batch_size):
    """Takes every gradient at the starting weights."""
    V, new = 0, W.copy()
    for i in range(0, len(X), batch_size):
        _, dW = su.softmax_loss(W, X[i : i + batch_size], y[i : i + batch_size], 0.0)
        V = 0.9 * V + dW
        new -= step_size * V
    return new


def momentum_epoch__wrong_array_split(W, X, y, step_size, batch_size):
    """Splits into even minibatches instead of full ones and a short one."""
    V = 0
    for part in np.array_split(np.arange(len(X)), math.ceil(len(X) / batch_size)):
        V = 0.9 * V + su.softmax_loss(W, X[part], y[part], 0)[1]
        W = W - step_size * V
    return W


def momentum_epoch__wrong_remembers_one_gradient(W, X, y, step_size, batch_size):
    """Keeps the last gradient instead of the last velocity."""
    previous = 0
    for i in range(0, len(X), batch_size):
        _, dW = su.softmax_loss(W, X[i : i + batch_size], y[i : i + batch_size], 0.0)
        W = W - step_size * (0.9 * previous + dW)
        previous = dW
    return W


def momentum_epoch__wrong_divides_by_batch_size(W, X, y, step_size, batch_size):
    """Divides the short last minibatch by the full batch size."""
    V = 0
    for i in range(0, len(X), batch_size):
        Xb, yb = X[i : i + batch_size], y[i : i + batch_size]
        V = 0.9 * V + Xb.T @ (su.softmax(Xb @ W) - np.eye(W.shape[1])[yb]) / batch_size
        W = W - step_size * V
    return W


def momentum_epoch__wrong_unshifted_softmax(W, X, y, step_size, batch_size):
    """Writes its own softmax, which overflows for large weights."""
    V = 0
    for i in range(0, len(X), batch_size):
        Xb, yb = X[i : i + batch_size], y[i : i + batch_size]
        E = np.exp(Xb @ W)
        G = E / E.sum(axis=1, keepdims=True) - np.eye(W.shape[1])[yb]
        V = 0.9 * V + Xb.T @ G / len(yb)
        W = W - step_size * V
    return W


def momentum_epoch__right_heavy_ball(W, X, y, step_size, batch_size):
    """Uses the last change of the weights in place of a velocity."""
    previous = W
    for i in range(0, len(X), batch_size):
        _, dW = su.softmax_loss(W, X[i : i + batch_size], y[i : i + batch_size], 0.0)
        W, previous = W - step_size * dW + 0.9 * (W - previous), W
    return W


def momentum_epoch__right_gradient_history(W, X, y, step_size, batch_size):
    """Rebuilds the velocity from all past gradients, with a print."""
    history = []
    for i in range(0, len(X), batch_size):
        _, dW = su.softmax_loss(W, X[i : i + batch_size], y[i : i + batch_size], 0.0)
        history.append(dW)
        print("minibatch", len(history))
        W = W - step_size * sum(0.9**age * g for age, g in enumerate(reversed(history)))
    return W


def momentum_epoch__right_while_own_gradient(W, X, y, step_size, batch_size):
    """Consumes the data in a while loop, with its own gradient."""
    W, step = W.copy(), np.zeros(W.shape)
    while len(y):
        Xb, yb, X, y = X[:batch_size], y[:batch_size], X[batch_size:], y[batch_size:]
        G = scipy.special.softmax(Xb @ W, axis=1) - np.eye(W.shape[1])[yb]
        step = 0.9 * step - step_size * Xb.T @ G / len(yb)
        W += step
    return W
