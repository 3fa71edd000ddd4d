"""Printing that survives a closed pipe and a narrow encoding."""

import errno
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO


class Output:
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
