"""Time curves, paths, networks and diagnose beside scikit-learn, after checking that they agree.

usage: python benchmarks/fitting.py [WORD ...]     only the rows whose name holds every word
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import model_selection
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, Ridge, RidgeCV
from sklearn.metrics import log_loss, precision_recall_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import diagkit as dk
import diagkit.progress
from diagkit.course.curves import smaller_folds
from diagkit.engine.resampling import resample

LAMS = dk.LAMBDAS[1:]
HAS_ALPHA = "alpha" in LogisticRegression().get_params()
TOLS = (1e-4, 1e-5, 1e-6, 1e-7, 1e-8)  # the first is scikit-learn's default


class Race(NamedTuple):
    """Two ways to do one job. Each returns errors, which must agree to a relative `tolerance`.

    The peer's logistic `solver` gets the loosest of `TOLS` at which they do.
    """

    name: str
    target: float
    ours: Callable[[], Any]
    peer: Callable[[], Any]
    tolerance: float | None
    solver: Any = None


def table(m: int, n: int, classes: int = 0, kind: str = "") -> dk.Dataset:
    rng = np.random.default_rng([m, n, classes])
    X = rng.normal(size=(m, n))
    if kind == "collinear":
        X = X[:, :1] + 0.05 * X
    signal = X @ rng.normal(size=(n, max(classes, 1))) / n**0.5 + np.sin(2 * X[:, :1]) * X[:, -1:]
    signal += rng.normal(size=signal.shape)
    y = signal.argmax(1) if classes > 2 else signal[:, 0] > 0 if classes else signal[:, 0]
    if kind == "text":
        X = pd.DataFrame(X).add_prefix("x").assign(town=rng.choice(list("abcdefgh"), m))
    return dk.Dataset(X, y, task="classification" if classes else "regression")


def knob(data: dk.Dataset, lams: Any) -> tuple[str, list[float]]:
    plain = data.task == "regression" or HAS_ALPHA
    return ("fit__alpha", list(lams)) if plain else ("fit__C", [1 / lam for lam in lams])


def pair(data: dk.Dataset, degree: int, lam: float = 1.0) -> tuple[Any, Pipeline]:
    """Our model, and the equivalent pipeline."""
    regression = data.task == "regression"
    steps = [
        ("scale", StandardScaler()),
        ("powers", PolynomialFeatures(degree, include_bias=False)),
        ("rescale", StandardScaler()),
        ("fit", Ridge() if regression else LogisticRegression(max_iter=10_000)),
    ]
    if isinstance(data.X, pd.DataFrame):
        encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        text = encoder, make_column_selector(dtype_exclude="number")
        steps.insert(0, ("text", make_column_transformer(text, remainder="passthrough")))
    name, (value,) = knob(data, [lam])
    peer = Pipeline(steps).set_params(**{name: value})
    return (dk.Linear if regression else dk.Logistic)(degree, lam), peer


def clipped_log_loss(fitted: Any, X: Any, y: Any) -> float:
    """scikit-learn's score, but clipped where the course clips it."""
    return -log_loss(y, fitted.predict_proba(X).clip(1e-15), labels=fitted.classes_)


def scoring(data: dk.Dataset) -> tuple[Any, float]:
    return ("neg_mean_squared_error", -0.5) if data.task == "regression" else (clipped_log_loss, -1)


def sweeps(shape: str, data: dk.Dataset, degree: int, top: int, target: float) -> Iterator[Race]:
    _, folds = resample(data)
    (ours, peer), (scorer, factor) = pair(data, degree), scoring(data)
    label = f"{type(ours).__name__}, {shape}"
    agreement = (1e-8, None) if data.task == "regression" else (1e-3, peer[-1])

    def sweep(name: str, param: str, values: Any, theirs: str, their_values: Any) -> Race:
        how = {"param_name": theirs, "param_range": their_values, "cv": folds, "scoring": scorer}
        return Race(
            f"{name}, {label}",
            target,
            lambda: dk.validation_curve(ours, data, param, values).cv,
            lambda: factor * model_selection.validation_curve(peer, data.X, data.y, **how)[1],
            *agreement,
        )

    if top > 1:
        yield sweep(
            "degree sweep", "degree", range(1, top + 1), "powers__degree", range(1, top + 1)
        )
    yield sweep("λ sweep", "lam", LAMS, *knob(data, LAMS))
    most = min(len(fold.train) for fold in folds)
    sizes = np.linspace(most // 8, most, 8).astype(int)
    # scikit-learn takes each fold's first rows, so list them in the order in which we add them.
    nested = smaller_folds(data, folds, [*sizes], 0)
    ordered = [
        (pd.unique(np.concatenate([part.train for part in nested[f :: len(folds)]])), fold.cv)
        for f, fold in enumerate(folds)
    ]
    how = {"train_sizes": sizes, "cv": ordered, "scoring": scorer}
    yield Race(
        f"learning curve, {label}",
        target,
        lambda: dk.learning_curve(ours, data, sizes).cv,
        lambda: factor * model_selection.learning_curve(peer, data.X, data.y, **how)[2],
        *agreement,
    )


def paths(shape: str, data: dk.Dataset, degree: int, target: float) -> Iterator[Race]:
    """The expert's way: expand each fold once, and let one call fit every λ."""
    (_, folds), (model, peer) = resample(data), pair(data, degree)

    def ours() -> Any:
        return dk.validation_curve(model, data, "lam", LAMS).cv

    def by_fold(errors: Callable[..., Any]) -> Callable[[], Any]:
        def one(train: Any, cv: Any) -> Any:
            fitted = peer[:-1].fit_transform(data.X[train])
            return errors(fitted, data.y[train], peer[:-1].transform(data.X[cv]), data.y[cv])

        return lambda: np.transpose([one(*fold) for fold in folds])

    def multi_target(Z: Any, y: Any, held: Any, truth: Any) -> Any:
        ridge = Ridge(np.array(LAMS)).fit(Z, np.tile(y[:, None], len(LAMS)))
        return np.mean((ridge.predict(held) - truth[:, None]) ** 2, axis=0) / 2

    def logistic_cv(Z: Any, y: Any, held: Any, truth: Any) -> Any:
        grid = {"alphas": LAMS[::-1]} if HAS_ALPHA else {"Cs": [1 / lam for lam in LAMS[::-1]]}
        cut = [(np.arange(len(y)), np.arange(len(y), len(y) + len(truth)))]
        how = {"scoring": "neg_log_loss", "refit": False, "tol": peer[-1].tol, "max_iter": 10_000}
        search = LogisticRegressionCV(**grid, cv=cut, **how)
        scores = search.fit(np.vstack([Z, held]), np.r_[y, truth]).scores_
        return -np.ravel(next(iter(scores.values())) if isinstance(scores, dict) else scores)[::-1]

    if data.task == "regression":
        yield Race(
            f"λ path, multi-target Ridge, {shape}", target, ours, by_fold(multi_target), 1e-8
        )
        # RidgeCV leaves one row out, not one fold, so its errors are of another kind.
        loo = make_pipeline(peer[:-1], RidgeCV(LAMS))
        yield Race(f"λ path, RidgeCV, {shape}", target, ours, lambda: loo.fit(data.X, data.y), None)
    else:
        name = f"λ path, LogisticRegressionCV, {shape}"
        yield Race(name, target, ours, by_fold(logistic_cv), 1e-3, peer[-1])


def diagnoses(shape: str, data: dk.Dataset) -> Iterator[Race]:
    """Of the model's own kind, which is the search's job too; and as it is by default."""
    ours, peer = pair(data, 1)
    grid = dict([knob(data, (1000, 100, 10, 1, 0.1, 0.01)), ("powers__degree", [1, 2])])
    search = model_selection.GridSearchCV(peer, grid, scoring=scoring(data)[0])
    for others, target in ((False, 1), (True, 0)):
        name = f"diagnose, {type(ours).__name__}, other_kinds={others}, {shape}"
        work = partial(dk.diagnose, ours, data, other_kinds=others)
        yield Race(name, target, work, partial(search.fit, data.X, data.y), None)


def forest(data: dk.Dataset) -> Race:
    """A diagnosis should cost no more than ten fits."""
    model = (RandomForestRegressor if data.task == "regression" else RandomForestClassifier)()
    name = f"diagnose against one fit, {type(model).__name__}, 5,000 × 12"
    return Race(
        name, 0.1, partial(dk.diagnose, model, data), partial(model.fit, data.X, data.y), None
    )


def thresholds(data: dk.Dataset) -> Race:
    ours, peer = pair(data, 1)

    def theirs() -> Any:
        h = model_selection.cross_val_predict(peer, data.X, data.y, method="predict_proba")
        return precision_recall_curve(data.y, h[:, 1])

    name = f"threshold curve, {len(data):,} × 10"
    return Race(name, 2, lambda: dk.threshold_curve(ours, data).best, theirs, None)


def networks(shape: str, data: dk.Dataset) -> Race:
    parts, widths = dk.split(data), (2, 3, 4, 5, 6, 8, 10, 12, 16, 25)

    def peer(width: int) -> float:
        how = {"activation": "tanh", "solver": "lbfgs", "alpha": 1, "max_iter": 500, "tol": 1e-5}
        model = make_pipeline(StandardScaler(), MLPClassifier(width, random_state=0, **how))
        model.fit(parts.train.X, parts.train.y).predict_proba(parts.cv.X)
        return log_loss(parts.train.y, model.predict_proba(parts.train.X))

    return Race(
        f"ten networks, {shape}",
        2,
        lambda: np.median(dk.select([dk.Network((width,)) for width in widths], parts).train),
        lambda: np.median([peer(width) for width in widths]),
        0.1,
    )


def foreign(model: Any, data: dk.Dataset, param: str, values: list[int]) -> Race:
    (_, folds), regression = resample(data), data.task == "regression"
    scorer, metric = (
        ("neg_mean_squared_error", None) if regression else ("accuracy", "misclassification")
    )
    how = {"param_name": param, "param_range": values, "cv": folds, "scoring": scorer}

    def peer() -> Any:
        scores = model_selection.validation_curve(model, data.X, data.y, **how)[1]
        return -scores / 2 if regression else 1 - scores

    name = f"other estimator, {type(model).__name__}, {len(data):,} rows"
    ours = lambda: dk.validation_curve(model, data, param, values, metric=metric).cv  # noqa: E731
    return Race(name, 0.95, ours, peer, 1e-8)


def races() -> Iterator[Race]:
    for classes in (0, 2):
        yield from sweeps("60 × 1", table(60, 1, classes), 6, 10, 30)
        yield from sweeps("400 × 6 collinear", table(400, 6, classes, "collinear"), 2, 3, 30)
        yield from sweeps("300 × 5 with text", table(300, 5, classes, "text"), 1, 2, 30)
        yield from sweeps("80 × 400", table(80, 400, classes), 1, 1, 30)
    yield from sweeps("500 × 8, 6 classes", table(500, 8, 6), 1, 2, 30)
    yield from sweeps("200,000 × 4", table(200_000, 4), 3, 4, 10)
    yield from sweeps("50,000 × 30 with text", table(50_000, 30, 0, "text"), 1, 1, 10)
    yield from sweeps("60,000 × 5", table(60_000, 5, 2), 2, 3, 7)
    yield from sweeps("50,000 × 12, 5 classes", table(50_000, 12, 5), 1, 1, 7)
    for classes in (0, 2):
        yield from paths("250 × 7", table(250, 7, classes), 2, 2)
        yield from paths("100,000 × 9", table(100_000, 9, classes), 2, 1 if classes else 2)
        yield from diagnoses("300 × 10", table(300, 10, classes))
        yield from diagnoses("100,000 × 20", table(100_000, 20, classes))
        yield forest(table(5000, 12, classes))
    yield from (thresholds(table(m, 10, 2)) for m in (300, 100_000))
    yield networks("200 × 2", dk.sample("ring", m=200))
    yield networks("300 × 8, 3 classes", table(300, 8, 3))
    yield foreign(DecisionTreeRegressor(random_state=0), table(300, 5), "max_depth", [1, 3, 9])
    yield foreign(KNeighborsClassifier(), table(20_000, 5, 3), "n_neighbors", [1, 5, 25])


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = perf_counter()
    answer = work()
    return perf_counter() - start, answer


def main() -> None:
    warnings.simplefilter("ignore")
    diagkit.progress.PATIENCE = float("inf")
    print("| Work | diagkit, ms | Peer, ms | Ratio | Target |\n|---|---|---|---|---|")
    for race in races():
        if not all(word in race.name for word in sys.argv[1:]):
            continue
        ours, said = timed(race.ours)
        for tol in TOLS:
            if race.solver is not None:
                race.solver.tol = tol
            peer, expected = timed(race.peer)
            if race.solver is None or np.allclose(said, expected, race.tolerance, atol=0):
                break
        if race.tolerance:
            np.testing.assert_allclose(said, expected, rtol=race.tolerance, err_msg=race.name)
        rounds = min(int(16 / (ours + peer)), 5)
        if times := [(timed(race.ours)[0], timed(race.peer)[0]) for _ in range(rounds)]:
            ours, peer = map(median, zip(*times, strict=True))
        target = f"{race.target}×" + ("" if peer / ours >= race.target else ", missed")
        row = race.name, f"{ours * 1e3:,.1f}", f"{peer * 1e3:,.0f}", f"{peer / ours:.3g}×", target
        print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
