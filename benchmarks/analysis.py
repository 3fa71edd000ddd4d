"""Does error_analysis find planted slices, and flipped labels as well as cleanlab does?

    python benchmarks/analysis.py [slices] [suspects] [--draws 100] [--seed 0]

Real tables are read from the folder DIAGKIT_TEST_DATA, if it is set. It exits 1 on a missed target.
"""

import argparse
import os
import sys
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import diagkit as dk

ROWS, FLIPPED, MATCH = 1000, 0.08, 0.5
FOUND, INVENTED, RECALL = 0.9, 0.1, 0.8

PLANTED = [  # each holds about a tenth of the rows
    lambda X: (X.shop == "q") & (X.age > 55),
    lambda X: X.x1 > 1.28,
    lambda X: X.x2.between(0.25, 0.53),
    lambda X: X.income.isna(),
    lambda X: (X.x3 > 0.5) & (X.x4 < -0.45),
]


def table(rng):
    X = pd.DataFrame(rng.normal(size=(ROWS, 5)), columns=[f"x{j}" for j in range(5)])
    X["age"], X["shop"] = rng.integers(20, 80, ROWS), rng.choice([*"pqrs"], ROWS)
    X["income"] = np.where(rng.random(ROWS) < 0.1, np.nan, rng.lognormal(10, 0.5, ROWS))
    return X, (2 * X.x0 + X.x1 - X.x2 + (X.age - 50) / 30).to_numpy()


def quantity(noise=1, shift=0, tails=None):
    def target(rng, signal, bad):
        errors = rng.standard_t(tails, ROWS) if tails else rng.normal(size=ROWS)
        return signal + errors * np.where(bad, noise, 1) + shift * bad

    return dk.Linear(), target


def classes(flipped=0, shift=0, model=None, offset=0):
    def target(rng, signal, bad):
        labels = rng.random(ROWS) < expit(2 * (signal + offset + shift * bad))
        return labels ^ (bad & (rng.random(ROWS) < flipped))

    return model or dk.Logistic(), target


EFFECTS = {
    "noise × 4": quantity(noise=4),
    "noise × 2": quantity(noise=2),
    "noise × 3, heavy tails": quantity(noise=3, tails=3),
    "shift of 3 deviations": quantity(shift=3),
    "shift of 1.5 deviations": quantity(shift=1.5),
    "shift of 3, heavy tails": quantity(shift=3, tails=3),
    "labels at random": classes(flipped=0.5),
}
FAINT = {  # these show where the method gives out, and are not held to the target
    "30% of labels flipped": classes(flipped=0.3),
    "log odds shifted by 8": classes(shift=4),
    "log odds shifted by 4": classes(shift=2),
}
EFFECTS |= FAINT
NOTHING = {
    "normal noise": quantity(),
    "heavy tails": quantity(tails=2),
    "skewed noise": (dk.Linear(), lambda rng, signal, _: signal + rng.lognormal(size=ROWS)),
    "classes": classes(),
    "a rare class": classes(offset=-4),
    "classes, timid model": classes(model=dk.Logistic(lam=300)),
}


def overlap(rows, bad):
    """The rows in both, as a share of those in either."""
    both = bad[rows].sum()
    return both / (len(rows) + bad.sum() - both)


def slices(draws, seed):
    met = True
    print(f"{'Planted':28}{'found':>7}{'invented':>10}{'ms':>6}")
    for name, (model, target) in (EFFECTS | NOTHING).items():
        found, invented, seconds = [], [], []
        for draw in range(draws):
            rng = np.random.default_rng([seed, draw])
            X, signal = table(rng)
            # A model would learn a shift that one of its columns marks, and nothing would be wrong.
            kinds = PLANTED[::2] if "shift" in name else PLANTED
            bad = kinds[draw % len(kinds)](X).to_numpy() & (name in EFFECTS)
            analysis = dk.error_analysis(model, X, target(rng, signal, bad), seed=draw)
            start = perf_counter()
            said = analysis.slices
            seconds.append(perf_counter() - start)
            found.append(any(overlap(each.rows, bad) >= MATCH for each in said))
            invented.append(any(bad[each.rows].mean() <= bad.mean() for each in said))
        rate = f"{np.mean(found):.0%}" if name in EFFECTS else ""
        print(f"{name:28}{rate:>7}{np.mean(invented):10.0%}{1000 * np.median(seconds):6.0f}")
        if name not in FAINT:
            met &= np.mean(found) >= FOUND if name in EFFECTS else np.mean(invented) <= INVENTED
    return met


MODELS = {
    "logistic": dk.Logistic(),
    "neighbours": make_pipeline(StandardScaler(), KNeighborsClassifier(15)),
    "forest": RandomForestClassifier(50),
    "boosting": HistGradientBoostingClassifier(max_iter=30),
}


def tables(seed):
    """Tables of ROWS rows: generated, then real."""
    for kinds in (2, 4):
        how = {"n_informative": 5, "n_classes": kinds, "class_sep": 1.5, "flip_y": 0}
        yield (
            f"generated, {kinds} classes",
            *make_classification(ROWS, 10, random_state=seed, **how),
        )
    if "DIAGKIT_TEST_DATA" in os.environ:
        folder = Path(os.environ["DIAGKIT_TEST_DATA"], "tables")
        for each in pd.read_csv(folder / "index.csv").query("task != 'regression'").itertuples():
            rows = pd.read_csv(folder / f"{each.name}.csv.gz").sample(ROWS, random_state=seed)
            labels = pd.factorize(rows.pop(each.target))[0]
            yield each.name, pd.get_dummies(rows, dtype=float).fillna(0).to_numpy(), labels


def compared(model, X, labels, seed):
    """Ours and cleanlab's suspects, from the same held-out probabilities."""
    from cleanlab.filter import find_label_issues

    rng, kinds = np.random.default_rng(seed), labels.max() + 1
    flipped = rng.permutation(ROWS) < FLIPPED * ROWS
    given = np.where(flipped, (labels + rng.integers(1, kinds, ROWS)) % kinds, labels)
    analysis = dk.error_analysis(model, X, given, seed=seed)
    start = perf_counter()
    ours = analysis.suspects
    middle = perf_counter()
    how = {"return_indices_ranked_by": "self_confidence", "n_jobs": 1}
    theirs = find_label_issues(given, analysis.held.probabilities, **how)
    times = {"diagkit": middle - start, "cleanlab": perf_counter() - middle}
    figures, equal = {}, min(len(ours), len(theirs))
    for who, rows in {"diagkit": ours, "cleanlab": theirs}.items():
        figures["precision", who] = 100 * flipped[rows].sum() / max(len(rows), 1)
        figures["at equal length", who] = 100 * flipped[rows[:equal]].sum() / max(equal, 1)
        figures["recall", who] = 100 * flipped[rows].sum() / flipped.sum()
        figures["ms", who] = 1000 * times[who]
    return figures


def suspects(seed):
    cases = {
        (name, kind): compared(model, X, labels, seed)
        for name, X, labels in tables(seed)
        for kind, model in MODELS.items()
    }
    results = pd.DataFrame(cases).T[["precision", "at equal length", "recall", "ms"]]
    by_model = results.groupby(level=1).mean()
    for means in (results.groupby(level=0).mean(), by_model):
        print(means.round(1).to_string(), end="\n\n")
    ahead = results["precision", "diagkit"] >= results["precision", "cleanlab"]
    print(f"As precise as cleanlab, or more, in {ahead.sum()} of {len(ahead)} cases")
    ours, theirs = (by_model.xs(who, axis=1, level=1) for who in ("diagkit", "cleanlab"))
    return ((ours.precision >= theirs.precision) & (ours.recall >= RECALL * theirs.recall)).all()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["slices", "suspects"])
    parser.add_argument("--draws", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    met = []
    if "slices" in args.parts:
        met.append(slices(args.draws, args.seed))
    if "suspects" in args.parts:
        met.append(suspects(args.seed))
    sys.exit(not all(met))
