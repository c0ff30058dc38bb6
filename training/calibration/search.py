"""The two ways in which numbers are fitted."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy import optimize
from sklearn.linear_model import LogisticRegression

from sensetally.plain_types import Array
from sensetally.sense_model.calibration import Weights

Examples = tuple[Array, Array]
"""Features, and targets from 0 to 1."""


def least(error: Callable[..., float], start: Mapping[str, float]) -> dict[str, float]:
    """The keywords, none below zero, at which `error` is least."""

    def named(values: Array) -> dict[str, float]:
        return dict(zip(start, values.tolist(), strict=True))

    found = optimize.minimize(
        lambda values: error(**named(values)),
        list(start.values()),
        method="L-BFGS-B",
        bounds=[(0, None)] * len(start),
        options={"eps": 1e-3, "ftol": 1e-4, "maxiter": 25},
    )
    return named(found.x.round(3))


def logistic(*sets: Sequence[Examples], shares: Sequence[float] = (1,)) -> Weights:
    """Logistic regression on graded targets. Each set weighs its share, whatever its size."""
    features, targets = (np.concatenate([one[n] for own in sets for one in own]) for n in (0, 1))
    sizes = [sum(len(targets) for _, targets in own) for own in sets]
    weights = np.repeat(10_000 * np.array(shares) / sizes, sizes)
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    model.fit(
        np.vstack([features] * 2).astype(float),
        np.repeat([1, 0], len(targets)),
        np.append(weights * targets, weights * (1 - targets)),
    )
    return tuple(model.coef_[0].round(3).tolist())
