"""`diagkit lab`: copy the lessons to a folder, and open them in JupyterLab."""

from argparse import Namespace
from pathlib import Path
from typing import Any


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "lab",
        help="open your own copy of the lessons in JupyterLab",
        usage="%(prog)s [-h] [--copy] [DIR] [-- JUPYTER OPTIONS]",
        description="Copy the lessons to DIR and open JupyterLab there. A notebook that you have "
        "changed is never overwritten.",
        epilog="Options after -- go to JupyterLab, as in: diagkit lab -- --no-browser --port 9000",
    )
    about = "where your work is kept (default: diagkit-lessons)"
    parser.add_argument("folder", metavar="DIR", nargs="?", type=Path, help=about)
    about = "only copy the lessons, to open them in JupyterHub or an editor"
    parser.add_argument("--copy", action="store_true", help=about)
    parser.set_defaults(run=run)


def run(args: Namespace) -> None:
    from diagkit.lessons.notebooks import lessons
    from diagkit.teaching.jupyter import open_lab
    from diagkit.teaching.lab import RECORD, copy_lessons, default_folder

    folder, sources = args.folder or default_folder(), lessons()
    first = None if (folder / RECORD).exists() else sources[0].name
    news = copy_lessons(folder, sources)
    print(f"Your lessons are in {folder.resolve()}", *news, sep="\n", flush=True)
    if not args.copy:
        open_lab(folder, first, args.passed_on)
