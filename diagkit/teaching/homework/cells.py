"""What a cell's source gives to `answer`, found without running it."""

import ast
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

LONGEST = 200_000
"""Characters of a cell that are read. Past that it holds data, and only its output counts."""

_NOT_PYTHON = re.compile(r"\s*%%(markdown|html|latex|script|bash|writefile)\b")
_TIMED = re.compile(r"^([ \t]*)%time +", re.MULTILINE)
_MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)
_TOKEN = re.compile(
    r"""(?P<comment>\#.*)
    | (?s:'''.*?(?:'''|\Z)|\"\"\".*?(?:\"\"\"|\Z)) | '(?:\\.|[^'\\\n])*'? | "(?:\\.|[^"\\\n])*"?
    | (?P<call>answer\s*\()
    | (?P<keyword>[^\W\d]\w*)\s*=(?!=)
    | \w+ | \*\* | (?s:.)""",
    re.VERBOSE,
)


class Typed(NamedTuple):
    """What was typed for a name. `text` is empty for code, whose value only an output can show."""

    text: str
    literal: bool = False
    """Whether running the cell could give nothing but `text`."""


@dataclass
class Source:
    """What the source of one cell says."""

    given: dict[str, Typed] = field(default_factory=dict)
    """The last argument of each name in its calls of `answer`."""
    open: bool = False
    """Whether it may answer more than that, as with `**mine` or through a function."""
    assigned: dict[str, Typed] = field(default_factory=dict)
    """What it puts in variables, and in the keys of dictionaries."""
    prints: list[str] = field(default_factory=list)
    """The strings that it prints itself, after its last call of `answer`."""


def read_source(code: str) -> Source:
    """Python's own reading of `code`, or failing that whatever can be salvaged from it."""
    if _NOT_PYTHON.match(code):
        return Source()
    if len(code) > LONGEST:
        return Source(open=True)
    without_magics = _MAGIC.sub(r"\1pass", _TIMED.sub(r"\1", code))
    for attempt in (code, without_magics):
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(attempt)
            return _read(tree)
    return _salvage(without_magics)


def _read(tree: ast.Module) -> Source:
    source = Source()
    for statement in tree.body:
        for call in (each for each in ast.walk(statement) if isinstance(each, ast.Call)):
            if _callee(call) == "answer":
                # A call in a branch, a loop or a function may never have been reached.
                reached = isinstance(statement, ast.Expr | ast.Assign) and statement.value is call
                _add_call(source, call, reached)
                source.prints.clear()
            elif _callee(call) == "print":
                constants = (x.value for x in ast.walk(call) if isinstance(x, ast.Constant))
                source.prints += [each for each in constants if isinstance(each, str)]
        if isinstance(statement, ast.Assign):
            names = (each.id for each in statement.targets if isinstance(each, ast.Name))
            source.assigned |= dict.fromkeys(names, _typed(statement.value))
            source.assigned |= _items(statement.value)[0]
        elif isinstance(statement, ast.AugAssign) and isinstance(statement.target, ast.Name):
            source.assigned[statement.target.id] = Typed("")
    if not source.given:
        source.open = any(isinstance(each, ast.Call) for each in ast.walk(tree))
    return source


def _add_call(source: Source, call: ast.Call, reached: bool) -> None:
    items, complete = _items(call)
    if not complete:
        source.open = True
        source.given = {name: Typed(typed.text) for name, typed in source.given.items()}
    for name, typed in items.items():
        source.given[name] = typed if reached else Typed("")


def _callee(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def _items(node: ast.expr) -> tuple[dict[str, Typed], bool]:
    """The names in a dictionary or a call of `answer`, and whether those are all that it has."""
    pairs: list[tuple[object, ast.expr]]
    if isinstance(node, ast.Dict):
        keys = (getattr(key, "value", key) for key in node.keys)
        pairs = list(zip(keys, node.values, strict=True))
    elif isinstance(node, ast.Call) and _callee(node) in ("answer", "dict") and not node.args:
        pairs = [(each.arg, each.value) for each in node.keywords]
    else:
        return {}, False
    items, complete = {}, True
    for name, value in pairs:
        if isinstance(name, str):
            items[name] = _typed(value)
        else:
            unpacked, known = _items(value)
            items, complete = items | unpacked, complete and known
    return items, complete


def _typed(node: ast.expr) -> Typed:
    if isinstance(node, ast.Constant):
        return Typed("..." if node.value is ... else str(node.value), literal=True)
    # A bare word is a variable, or a verdict without its quotes.
    return Typed(node.id if isinstance(node, ast.Name) else "")


def _salvage(code: str) -> Source:
    """The arguments in a cell that is not Python, for a decimal comma, say, or a comma lost."""
    source = Source()
    texts: dict[str, str] = {}
    literal: dict[str, bool] = {}
    depth, name, reached = 0, "", False
    for token in _TOKEN.finditer(code):
        text = token.group()
        if token["comment"]:
            continue
        if not depth:
            if token["call"]:
                before = code[code.rfind("\n", 0, token.start()) + 1 : token.start()]
                depth, name, reached = 1, "", bool(re.fullmatch(r"[\w.]*", before))
            continue
        depth += bool(token["call"]) + (text in "([{") - (text in ")]}")
        if depth == 1 and token["keyword"]:
            name = token["keyword"]
            texts[name], literal[name] = "", reached
        elif depth == 1 and text == "**" and (not name or texts[name].rstrip().endswith(",")):
            source.open, name = True, ""
        elif depth and name:
            texts[name] += text
    source.given = {name: Typed(x.strip(", \\\t\r\n"), literal[name]) for name, x in texts.items()}
    source.open = source.open or not texts
    return source
