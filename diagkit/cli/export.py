"""`diagkit export`: write an edition of the workbook to a folder."""

from argparse import Namespace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

EDITIONS = {
    "solutions": ("diagkit.teaching.editions:solutions", "the lessons with every exercise worked"),
    "nbgrader": ("diagkit.teaching.editions:nbgrader", "the coding exercises, for nbgrader"),
    "site": ("diagkit.teaching.site:site", "the lessons as web pages that need no Python"),
}
"""For each edition, a function that returns its files by name, and what it is."""


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "export",
        help="write an edition of the workbook to a folder",
        description="Write an edition of the workbook. Files that you made or changed are kept.",
    )
    about = "; ".join(f"{name}: {what}" for name, (_, what) in EDITIONS.items())
    parser.add_argument("edition", choices=EDITIONS, help=about)
    parser.add_argument("folder", metavar="DIR", type=Path, help="where to write it")
    parser.set_defaults(run=run)


def run(args: Namespace) -> None:
    from diagkit.teaching.exports import write_export
    from diagkit.wording import count

    files = resolve_name(EDITIONS[args.edition][0])()
    write_export(args.folder, files)
    print(f"Wrote {count(len(files), 'file')} to {args.folder}")
