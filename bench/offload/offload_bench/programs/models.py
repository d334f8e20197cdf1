"""Usage: models.py NAME N. Makes data, fits a model of scikit-learn's or SciPy's, and prints the seconds of that."""

import functools
import importlib
import json
import sys
import time
from collections.abc import Callable

import numpy as np

# By name, as they have no types.
for part in ("decomposition", "gaussian_process", "kernel_ridge", "linear_model"):
    importlib.import_module(f"sklearn.{part}")
sklearn = sys.modules["sklearn"]
linalg = importlib.import_module("scipy.linalg")
random = np.random.default_rng(1)


def ridge(n: int) -> Callable[[], object]:
    x = random.random((8 * n, 2 * n))
    model = sklearn.linear_model.Ridge(solver="cholesky", copy_X=False)
    return functools.partial(model.fit, x, x[:, :10].sum(axis=1))


def kernel_ridge(n: int) -> Callable[[], object]:
    x = random.random((3 * n, n))
    model = sklearn.kernel_ridge.KernelRidge(kernel="linear")
    return functools.partial(model.fit, x, x[:, :10].sum(axis=1))


def gaussian_process(n: int) -> Callable[[], object]:
    """One step of fitting: the likelihood with its gradient."""
    x = random.random((n, 4))
    module = sklearn.gaussian_process
    model = module.GaussianProcessRegressor(module.kernels.RBF(0.3), alpha=0.01, optimizer=None)
    return lambda: model.fit(x, np.sin(x).sum(axis=1)).log_marginal_likelihood(model.kernel.theta, True)


def pca(n: int) -> Callable[[], object]:
    model = sklearn.decomposition.PCA(svd_solver="full")
    return functools.partial(model.fit, random.standard_normal((n * 8 // 3, n)))


def vibration(n: int) -> Callable[[], object]:
    """The normal modes of masses that are all joined by springs."""
    springs = random.random((n, n))
    springs += springs.T
    stiffness = np.diag(springs.sum(axis=1)) - springs
    return functools.partial(linalg.eigh, stiffness)


def main() -> None:
    models = {
        each.__name__.replace("_", "-"): each
        for each in (ridge, kernel_ridge, gaussian_process, pca, vibration)
    }
    fit = models[sys.argv[1]](int(sys.argv[2]))
    start = time.perf_counter()
    fit()
    print(json.dumps({"fit": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
