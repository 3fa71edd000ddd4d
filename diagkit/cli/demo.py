"""`diagkit demo`: the explorers as a full-screen page."""

from argparse import Namespace
from typing import Any

from diagkit.errors import InputError


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "demo",
        help="show the explorers full screen, for a projector",
        description="Serve the explorers, without code, to this computer alone. It needs no "
        "network. Page Up and Page Down move between explorers; Ctrl+C here stops it.",
        epilog="Options after -- go to Voilà, as in: diagkit demo -- --theme=dark",
    )
    parser.add_argument("--port", type=int, metavar="N", help="the port to use (default: 8866)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.set_defaults(run=run)


def run(args: Namespace) -> None:
    from diagkit.teaching.demo import serve

    options = ["--no-browser"] if args.no_browser else []
    if args.port is not None:
        if not 0 < args.port < 2**16:
            raise InputError(f"A port is a number from 1 to 65535, not {args.port}.")
        options.append(f"--port={args.port}")
    serve([*options, *args.passed_on])
