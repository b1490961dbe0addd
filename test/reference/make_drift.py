"""Writes drift.json: SciPy's ks_2samp and a plain PSI, for two samples with ties."""

import json
from pathlib import Path

import numpy as np
from scipy.stats import ks_2samp

random = np.random.default_rng(0)
cases = []
for digits, rows, shift in [(1, 200, 1.6), (2, 300, 1.2), (4, 50, 6)]:
    then = random.beta(1, 4, 250).round(digits)
    now = random.beta(shift, 4, rows).round(digits)
    deciles = [np.sort(then)[25 * decile - 1] for decile in range(1, 10)]
    values, counts = np.unique(then, return_counts=True)
    heavy = values[counts >= 25]
    edges = np.unique([*deciles, *heavy, *np.nextafter(heavy, -np.inf)])
    bins = np.array(
        [
            np.bincount(np.searchsorted(edges, each), minlength=len(edges) + 1)
            for each in (then, now)
        ]
    )
    a, b = np.maximum(bins[:, bins.any(axis=0)], 0.5) / [[len(then)], [len(now)]]
    drift = {"psi": ((a - b) * np.log(a / b)).sum(), "ks": ks_2samp(then, now).statistic}
    cases.append({"earlier": then.tolist(), "now": now.tolist(), "drift": drift})
Path(__file__).with_name("drift.json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")
