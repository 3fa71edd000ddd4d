"""The `diagkit` command. Each public module here adds its own subcommands through `register`.

They import the library inside their `run` functions, so that `--help` answers at once.
"""

import argparse
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from pkgutil import iter_modules

from diagkit.cli._output import Output
from diagkit.errors import InputError

BAD_INPUT, INTERRUPTED = 2, 130
"""Exit statuses, as argparse and a shell give them."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand, and return its exit status."""
    with (
        Output(sys.stdout) as out,
        Output(sys.stderr) as err,
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        return _run(list(sys.argv[1:] if argv is None else argv))


def _run(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="diagkit", description="Learn why a model predicts badly, and what to do about it."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in iter_modules(__path__):
        if not module.name.startswith("_"):
            import_module(f"{__name__}.{module.name}").register(commands)
    cut = words.index("--") if "--" in words else len(words)
    args = parser.parse_args(words[:cut], argparse.Namespace(passed_on=words[cut + 1 :]))
    try:
        return args.run(args) or 0
    except InputError as error:
        print(f"diagkit: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
