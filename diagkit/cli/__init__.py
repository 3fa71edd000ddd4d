"""The `diagkit` command. Each module here adds its own subcommands through `register`.

They import the library inside their `run` functions, so that `--help` answers at once.
"""

import argparse
import errno
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, TextIO

from diagkit.errors import InputError


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand, and return its exit status."""
    with (
        _Output(sys.stdout) as out,
        _Output(sys.stderr) as err,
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
        import_module(f"{__name__}.{module.name}").register(commands)
    cut = words.index("--") if "--" in words else len(words)
    args = parser.parse_args(words[:cut], argparse.Namespace(passed_on=words[cut + 1 :]))
    try:
        return args.run(args) or 0
    except InputError as error:
        print(f"diagkit: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


class _Output:
    """A stream that never stops a command's work.

    What its encoding lacks is escaped, and once its reader has gone the rest is dropped.
    """

    def __init__(self, stream: TextIO | None) -> None:
        if stream is None or stream.closed:
            stream = io.StringIO()
        self.stream = stream
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: object) -> None:
        self.flush()

    def write(self, text: str) -> int:
        with self._reader_may_go():
            self.stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._reader_may_go():
            self.stream.flush()

    @contextmanager
    def _reader_may_go(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
                raise
            # Python flushes once more as it exits, so the descriptor must lead somewhere.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self.stream.fileno())
