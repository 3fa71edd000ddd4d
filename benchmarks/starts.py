"""Score the advice of `diagnose` from the models that people start with, beside FLAML.

usage: python benchmarks/starts.py FOLDER [--draws N] [--seed N]

FOLDER is as for advice.py. Both get 300 rows of each table, and FLAML ten seconds.
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from advice import tables
from flaml import AutoML
from sklearn import ensemble, linear_model, neighbors, svm
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import diagkit as dk
import diagkit.progress

ROWS, SECONDS = 300, 10
SLOW = {"learning_rate": 0.05, "max_depth": 3, "max_iter": 150, "min_samples_leaf": 10}
STARTS = ("line", "neighbours", "forest", "boosting")
MODELS = {
    "line": (
        make_pipeline(StandardScaler(), linear_model.Ridge()),
        make_pipeline(StandardScaler(), linear_model.LogisticRegression(max_iter=2000)),
    ),
    "neighbours": (neighbors.KNeighborsRegressor(15), neighbors.KNeighborsClassifier(15)),
    "forest": (ensemble.RandomForestRegressor(), ensemble.RandomForestClassifier()),
    "boosting": (
        ensemble.HistGradientBoostingRegressor(),
        ensemble.HistGradientBoostingClassifier(),
    ),
    "slow boosting": (
        ensemble.HistGradientBoostingRegressor(**SLOW),
        ensemble.HistGradientBoostingClassifier(**SLOW),
    ),
    "extra trees": (
        ensemble.ExtraTreesRegressor(min_samples_leaf=2),
        ensemble.ExtraTreesClassifier(min_samples_leaf=2),
    ),
    "kernel": (
        make_pipeline(
            StandardScaler(), TransformedTargetRegressor(svm.SVR(C=3), transformer=StandardScaler())
        ),
        make_pipeline(StandardScaler(), CalibratedClassifierCV(svm.SVC(), ensemble=False)),
    ),
}


def trial(more: dk.Dataset, unseen: dk.Dataset) -> Iterator[dict]:
    """Advise on the first rows of `more` from each start, and judge the advice on `unseen`."""
    seen, classes = more.take(slice(ROWS)), more.task == "classification"
    metric = "log_loss" if classes else "squared"

    def truth(model, rows=seen):
        return dk.error(clone(model).fit(rows.X, rows.y), unseen, metric)

    true = {name: truth(pair[classes]) for name, pair in MODELS.items()}
    best = min(error for name, error in true.items() if name != "neighbours")
    search = AutoML(task=seen.task, metric="log_loss" if classes else "mse", n_jobs=1, verbose=0)
    search.fit(seen.X, seen.truth, time_budget=SECONDS)
    if classes:
        searched = log_loss(unseen.truth, search.predict_proba(unseen.X).clip(1e-15, 1 - 1e-15))
    else:
        searched = mean_squared_error(unseen.y, search.predict(unseen.X)) / 2
    for start in STARTS:
        model, began = MODELS[start][classes], process_time()
        found = dk.diagnose(model, seen, metric=metric)
        seconds = process_time() - began
        gain = max(1 - truth(model, more) / true[start], -1)
        ours = {
            "seconds (median)": seconds,
            "forecast miss, % (median)": 100 * abs(found.forecast.gain(len(more)).value - gain),
            "intervals that held, %": 100 * (found.cv.low <= true[start] <= found.cv.high),
        }
        advised = truth(found.advised) if found.gain.value else true[start]
        for who, error, rest in (("diagkit", advised, ours), ("FLAML", searched, {})):
            yield rest | {
                "who": who,
                "start": start,
                "error above the best of six, %": 100 * min(error / best - 1, 1),
                "advice that did harm, %": 100 * (error > 1.02 * true[start]),
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draws", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    diagkit.progress.PATIENCE = float("inf")
    np.random.seed(args.seed)  # for the forests
    rng, rows = np.random.default_rng(args.seed), []
    for data in tables(args.folder):
        for _ in range(args.draws):
            order = rng.permutation(len(data))
            if data.task == "regression" or np.bincount(data.codes[order[:ROWS]]).min() >= 10:
                rows += trial(data.take(order[: 4 * ROWS]), data.take(order[4 * ROWS :][:3000]))
    results = pd.DataFrame(rows)
    summary = {name: "median" if "median" in name else "mean" for name in results if "," in name}
    summary["seconds (median)"] = "median"
    ours = results[results.who == "diagkit"].groupby("start").agg(summary)
    print(f"{len(rows) // 2} cases")
    print(pd.concat([results.groupby("who").agg(summary), ours]).T.round(1).to_string())


if __name__ == "__main__":
    main()
