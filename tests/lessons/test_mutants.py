"""A check fails every small change to its solution, unless the change makes no difference.

Whether it makes one is judged here, on inputs and by rules that the checker does not share.
Each lesson's test file gives them, as `MUTANT_INPUTS` and `IS_RIGHT`.
"""

import ast
from copy import deepcopy

import numpy as np
import pytest

import diagkit as dk
from diagkit.lessons.catalogue import exercises

CODED = [
    (number, ex) for number, lesson in exercises().items() for ex in lesson if ex.kind != "read"
]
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


def agree(got, wanted):
    if isinstance(wanted, list):
        return sorted(got) == sorted(wanted)
    if isinstance(wanted, tuple):
        return len(got) == len(wanted) and all(map(agree, got, wanted))
    return np.shape(got) == np.shape(wanted) and np.allclose(got, wanted, 1e-6, 1e-12)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("number", "ex"), CODED, ids=[ex.name for _, ex in CODED])
def test_no_mutant_that_differs_passes(number, ex, declared):
    inputs = declared(number)["MUTANT_INPUTS"][ex.name]()
    judge = declared(number).get("IS_RIGHT", {}).get(ex.name)

    def is_right(function, arguments):
        try:
            got = function(*deepcopy(arguments))
            return judge(got, *arguments) if judge else agree(got, ex.answer(*deepcopy(arguments)))
        except Exception:
            return False

    assert all(is_right(ex.answer, each) for each in inputs)
    sources, survivors = mutants(ex.source), []
    assert len(sources) >= 15
    for source in sources:
        names = {"np": np, "dk": dk}
        exec(source, names)
        mutant = names[ex.name]
        if ex.check(mutant) and not all(is_right(mutant, each) for each in inputs):
            survivors.append(source)
    assert not survivors, "\n\n".join(survivors)
