"""A check fails every small change to its solution, unless the change makes no difference.

Whether it makes one is judged here, on inputs and by rules that the checker does not share.
"""

import ast
from copy import deepcopy
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

import diagkit as dk
from diagkit.lessons.catalogue import exercises

CODED = [ex for lesson in exercises().values() for ex in lesson if ex.kind != "read"]
OPERATORS = [
    [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Pow],
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq],
    [ast.BitAnd, ast.BitOr, ast.BitXor],
    [ast.And, ast.Or],
]
NAMES = [
    ["mean", "sum", "median", "std", "var"],
    ["argmin", "argmax"],
    ["min", "max"],
    ["train", "cv", "test"],
    ["X", "y"],
]


def others(value, families):
    return [each for family in families if value in family for each in family if each != value]


def variants(node, variables):
    """The nodes that might stand in for `node`."""

    def but(**fields):
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    yield from (kind() for kind in others(type(node), OPERATORS))
    match node:
        case ast.Constant(value=int() | float() as value):
            near = {value + 1, value - 1, value * 2, value * 1.01, value * 0.99} - {value}
            yield from map(ast.Constant, near)
        case ast.Name(id=name, ctx=ast.Load()):
            yield from (but(id=each) for each in others(name, [variables, ["min", "max"]]))
            if name in variables:
                yield from (ast.BinOp(node, op(), ast.Constant(1)) for op in (ast.Add, ast.Sub))
        case ast.Attribute(attr=name):
            yield from (but(attr=each) for each in others(name, NAMES))
        case ast.UnaryOp():
            yield node.operand
        case ast.BinOp():
            yield from (node.left, node.right, but(left=node.right, right=node.left))
        case ast.BoolOp():
            yield from node.values
        case ast.Subscript(ctx=ast.Load()):
            yield node.value
        case ast.Slice():
            yield but(lower=node.upper, upper=node.lower)
        case ast.Call():
            yield from node.args[:1]
            yield from (but(args=node.args[::-1]), but(keywords=[]))
        case ast.Tuple(ctx=ast.Load()) | ast.List():
            yield from (but(elts=node.elts[::-1]), but(elts=node.elts[1:]))
        case ast.Break():
            yield ast.Continue()
        case ast.If() | ast.Expr() | ast.AugAssign():
            yield ast.Pass()


def changed(node, variables):
    """Each tree that differs from `node` in one place."""
    yield from variants(node, variables)
    fields = dict(ast.iter_fields(node))
    for name, child in fields.items():
        if isinstance(child, ast.AST):
            yield from (type(node)(**fields | {name: new}) for new in changed(child, variables))
        elif isinstance(child, list):
            for i, each in enumerate(child):
                for new in changed(each, variables):
                    yield type(node)(**fields | {name: [*child[:i], new, *child[i + 1 :]]})


def mutants(source):
    tree = ast.parse(source)
    variables = {each.arg for each in ast.walk(tree) if isinstance(each, ast.arg)}
    names = [each for each in ast.walk(tree) if isinstance(each, ast.Name)]
    variables |= {each.id for each in names if isinstance(each.ctx, ast.Store)}
    found = {ast.unparse(ast.fix_missing_locations(new)) for new in changed(tree, variables)}
    return sorted(found - {ast.unparse(tree)})


def rows(rng, world="wave"):
    return dk.world(world).draw(int(rng.integers(12, 60)), seed=int(rng.integers(10**9)))


def model(rng):
    return dk.Linear(int(rng.integers(1, 6)), lam=rng.choice([0, 0.1]))


def drawn(arguments, times=40):
    return [arguments(np.random.default_rng([7, seed])) for seed in range(times)]


def table(rng, *columns):
    m = rng.integers(3, 50)
    return rng.normal(size=(m, *columns)), rng.normal(size=m)


def costs(rng):
    n = rng.integers(1, 7)
    (Z, y), (Z_cv, y_cv) = table(rng, n), table(rng, n)
    Z[:, 0] = Z_cv[:, 0] = 1
    return rng.normal(size=n), rng.choice([0, 0.01, 30]), Z, y, Z_cv, y_cv


def design(rng):
    X, y = table(rng, rng.integers(1, 7))
    return X, rng.normal(size=(X.shape[1], 1)), y


def networks(rng):
    split = dk.Split(*(rows(rng, "ring") for _ in range(3)))
    return [
        dk.Network((n,), rng.uniform(0.05, 1)).fit(split.train.X, split.train.y)
        for n in (5, 1, 3, 7)
    ], split


def labelled(rng):
    h = rng.choice([0, 0.2, 0.497, 0.5, 0.503, 0.7, 1], 25)
    return h, np.append(rng.integers(0, 2, 24), 1)


LEVELS = [0.01, 0.5, 0.99, 1, 1.01, 1.49, 1.5, 1.51, 2, 3, 100, 149, 150, 151]
INPUTS = {
    "matrix_cost": lambda: drawn(design),
    "seventy_thirty": lambda: [
        (np.arange(2.0 * m).reshape(m, 2), np.arange(m) / 4) for m in (10, 33, 100, 555)
    ],
    "alarms_and_misses": lambda: drawn(labelled),
    "choose_degree": lambda: drawn(
        lambda rng: ((1 + rng.permutation(7)[:4]).tolist(), rows(rng), rows(rng), rows(rng))
    ),
    "leave_one_out": lambda: drawn(lambda rng: (model(rng), rows(rng)), 8),
    "two_errors": lambda: drawn(lambda rng: (model(rng), rows(rng), rows(rng))),
    "disagreement": lambda: drawn(lambda rng: (model(rng), rows(rng), rows(rng), rows(rng).X)),
    "scaled_parts": lambda: drawn(
        lambda rng: (rng.normal(3, 2, (20, rng.integers(1, 5))), int(rng.integers(2, 20)))
    ),
    "three_costs": lambda: drawn(costs),
    "curve_point": lambda: drawn(
        lambda rng: (model(rng), rows(rng), rows(rng), int(rng.integers(6, 13)))
    ),
    "rows_needed": lambda: [
        (j_train, j_cv, m, goal)
        for (j_train, j_cv), m, goal in product(combinations(LEVELS, 2), [7, 1000], LEVELS)
        if goal < j_cv
    ],
    "worth_trying": lambda: list(product(LEVELS, repeat=3)),
    "error_with_fewer": lambda: drawn(
        lambda rng: (
            rng.normal(size=(40, 9)),
            rng.normal(size=40),
            *rng.integers([12, 1], [39, 10]),
        )
    ),
    "pick_network": lambda: drawn(networks, 10),
    "stopping_epoch": lambda: [
        (list(j_cv), patience)
        for epochs in range(1, 7)
        for j_cv in product([0.2, 0.3, 4.0], repeat=epochs)
        for patience in range(1, 5)
    ],
    "hold_out_groups": lambda: drawn(
        lambda rng: (rng.permutation(np.arange(40) % 9 * 5), int(rng.integers(1, 9)))
    ),
    "share_caught": lambda: drawn(lambda rng: (*labelled(rng)[::-1], rng.choice([0.2, 0.5, 1]))),
}


def is_a_fair_split(parts, X, y):
    X_train, X_test, y_train, y_test = parts
    paired = all(
        np.array_equal(X[np.searchsorted(y, b)], a)
        for a, b in [(X_train, y_train), (X_test, y_test)]
    )
    mixed = len(y) < 30 or y_train.max() > y_test.min() and y_test.max() > y_train.min()
    sized = abs(len(y_train) - 0.7 * len(y)) < 1
    return paired and mixed and sized and sorted([*y_train, *y_test]) == list(y)


def holds_whole_groups(mask, groups, n):
    held = set(groups[mask])
    return len(held) == n and list(mask) == [each in held for each in groups]


def agree(got, wanted):
    if isinstance(wanted, list):
        return sorted(got) == sorted(wanted)
    if isinstance(wanted, tuple):
        return len(got) == len(wanted) and all(map(agree, got, wanted))
    return np.shape(got) == np.shape(wanted) and np.allclose(got, wanted, 1e-6, 1e-12)


def is_right(ex, function, arguments):
    try:
        got = function(*deepcopy(arguments))
        if ex.name == "seventy_thirty":
            return is_a_fair_split(got, *arguments)
        if ex.name == "hold_out_groups":
            return holds_whole_groups(got, *arguments)
        wanted = ex.answer(*deepcopy(arguments))
        if ex.name == "rows_needed" and got == np.floor(wanted):  # a whole row will do
            return True
        return agree(got, wanted)
    except Exception:
        return False


@cache
def inputs(name):
    return INPUTS[name]()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("ex", CODED, ids=lambda ex: ex.name)
def test_no_mutant_that_differs_passes(ex):
    assert all(is_right(ex, ex.answer, each) for each in inputs(ex.name))
    sources, survivors = mutants(ex.source), []
    assert len(sources) >= 15
    for source in sources:
        names = {"np": np, "dk": dk}
        exec(source, names)
        mutant = names[ex.name]
        if ex.check(mutant) and not all(is_right(ex, mutant, each) for each in inputs(ex.name)):
            survivors.append(source)
    assert not survivors, "\n\n".join(survivors)
