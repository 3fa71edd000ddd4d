"""`diagkit homework` and `diagkit grade`: set each student their own cases, and mark them."""

from argparse import Namespace
from pathlib import Path
from typing import Any


def register(commands: Any) -> None:
    homework = commands.add_parser(
        "homework",
        help="write a notebook for each student, with cases of their own",
        description="Write a notebook for each student, and the key beside DIR. Run it again to "
        "add a late student: notebooks that exist are left as they are.",
    )
    homework.add_argument(
        "roster", metavar="ROSTER", type=Path, help="a CSV or Excel file with a column 'name'"
    )
    homework.add_argument("folder", metavar="DIR", type=Path, help="where the notebooks go")
    homework.set_defaults(run=run_homework)

    grade = commands.add_parser(
        "grade",
        help="mark handed-in homework, without running it",
        description="Mark the notebooks in DIR and its subfolders. None of their code is run.",
    )
    grade.add_argument("folder", metavar="DIR", type=Path, help="where the handed-in work is")
    grade.add_argument(
        "--out", metavar="GRADES.csv", type=Path, required=True, help="the table of marks to write"
    )
    grade.set_defaults(run=run_grade)
    for parser in (homework, grade):
        parser.add_argument("--key", type=Path, help="the key file (default: DIR.key.json)")


def run_homework(args: Namespace) -> None:
    from diagkit.teaching.homework.issuing import issue

    print(*issue(args.roster, args.folder, args.key), sep="\n")


def run_grade(args: Namespace) -> None:
    from diagkit.teaching.homework.grading import grade

    print(*grade(args.folder, args.out, args.key), sep="\n")
