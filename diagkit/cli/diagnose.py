"""`diagkit diagnose`: from a file to a report."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from diagkit.errors import InputError

MODELS = ("line", "network", "tree", "forest", "boosting", "neighbours")
SETTINGS = {"line": ("degree", "lam"), "network": ("lam",)}
"""The options that a model takes, if it takes any."""


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "diagnose",
        help="say why a model predicts a column of your table badly",
        description="Fit a model to a CSV or Excel file, and say what to try next.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", type=Path)
    add("--target", metavar="COLUMN", required=True, help="what to predict: a name or a position")
    add("--task", choices=("regression", "classification"), help="default: judged by the target")
    add("--drop", metavar="COLUMN", nargs="+", action="extend", default=[], help="leave these out")
    for role, meaning, without in (
        ("groups", "rows that share a value here are kept together", "look for no repeating id"),
        ("order", "the time, so that only the future is predicted", "look for no order in time"),
    ):
        either = parser.add_mutually_exclusive_group().add_argument
        either(f"--{role}", metavar="COLUMN", help=f"{meaning} (default: found in the file)")
        either(f"--no-{role}", dest=role, action="store_const", const=False, help=without)
    add("--encoding", help="the file's text encoding, if it is guessed wrongly")
    add("--sheet", help="which sheet of an Excel file")
    add("--model", choices=MODELS, default="line", help="line: linear or logistic regression")
    add("--degree", type=int, help="of the line's polynomial (default: 1)")
    add("--lam", type=float, help="the penalty on a line (default: 0.1) or a network (1)")
    add("--goal", type=float, help="an error that would be good enough")
    add("--metric", help="such as rmse, mae, r2, accuracy, f1 or roc_auc, or any scorer's name")
    add("--own-kind", action="store_true", help="advise no other kind of model")
    add("--seed", type=int, default=0, help="chooses the folds")
    add("--html", metavar="OUT", type=Path, help="also save the report, with pictures")
    add("--json", action="store_true", help="print JSON in place of text")
    parser.set_defaults(run=run)


def run(args: Namespace) -> None:
    import json

    from diagkit.advice.examination import diagnose
    from diagkit.advice.writing import expression, is_ours
    from diagkit.tables import read_table

    if args.html and args.html.exists() and args.file.exists() and args.html.samefile(args.file):
        raise InputError("--html names the table itself. Save the report under another name.")
    options = "task", "drop", "groups", "order", "encoding", "sheet"
    how = {name: getattr(args, name) for name in options}
    data = read_table(args.file, args.target, **how)
    model = _model(args, data.task)
    if not is_ours(model):
        data.notes += (f"In any code below, model is {expression(model)}.",)
    how = {"goal": args.goal, "metric": args.metric, "seed": args.seed}
    found = diagnose(model, data, other_kinds=not args.own_kind, **how)
    # Neither a closed pipe nor a report that cannot be saved may cost the other output.
    try:
        if args.html:
            found.to_html(args.html)
    finally:
        print(json.dumps(found.to_dict(), indent=2) if args.json else found)


def _model(args: Namespace, task: str) -> Any:
    from sklearn import ensemble, neighbors, pipeline, tree

    from diagkit.engine.estimators import Network, starting_line
    from diagkit.engine.powers import Powers

    given = {"degree": args.degree, "lam": args.lam}
    settings = {name: value for name, value in given.items() if value is not None}
    for name in settings:
        if name not in SETTINGS.get(args.model, ()):
            raise InputError(f"--{name} does not apply to --model {args.model}. Leave it out.")
    if args.model == "line":
        return starting_line(task).set_params(**settings)
    if args.model == "network":
        return Network(**settings)
    regressor, classifier = {
        "tree": (tree.DecisionTreeRegressor, tree.DecisionTreeClassifier),
        "forest": (ensemble.RandomForestRegressor, ensemble.RandomForestClassifier),
        "boosting": (
            ensemble.HistGradientBoostingRegressor,
            ensemble.HistGradientBoostingClassifier,
        ),
        "neighbours": (neighbors.KNeighborsRegressor, neighbors.KNeighborsClassifier),
    }[args.model]
    estimator = regressor() if task == "regression" else classifier()
    return pipeline.make_pipeline(Powers(), estimator)
