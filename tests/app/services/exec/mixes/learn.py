"""Fits one of scikit-learn's models, and prints a number for each result. Usage: python learn.py ridge|process|pca N"""

import sys

import numpy as np
from sklearn.decomposition import PCA
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.linear_model import Ridge

model, n = sys.argv[1], int(sys.argv[2])
random = np.random.default_rng(1)
x, y = random.standard_normal((3 * n, n)), random.standard_normal(3 * n)
if model == "ridge":
    results = [Ridge().fit(x, y).coef_]
elif model == "process":
    results = GaussianProcessRegressor(alpha=0.1).fit(x[:n, :5], y[:n]).predict(x[n:, :5], return_std=True)
else:
    fitted = PCA(svd_solver="full").fit(x)
    results = [fitted.components_, fitted.singular_values_]
for result in results:
    print(np.abs(result).sum())
