"""The command line's grammar."""

import argparse
import math
from importlib.metadata import version
from pathlib import Path
from typing import Any, get_args

from ..cases.families import Rows
from ..judging.limits import Precision
from .files import is_replaceable


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")


def _conventions(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--ties", type=int, choices=(1, 0), help="the label at exactly 1/2 (default 1)")
    add("--precision", choices=get_args(Precision), help="the working precision (default float64)")


def _target(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", nargs="?", metavar="TARGET", help="package.module, file.py or module:object")
    add("--as", dest="slot", metavar="SLOT", help="TARGET is one function, for this slot")
    add("--exec", metavar="COMMAND", help="a program that speaks the line protocol")
    _conventions(parser)
    add("--rows", choices=get_args(Rows), help="what mean_loss accepts (default reals)")
    add("--require", action="append", metavar="SLOT,...", help="slots that must be present")
    add("--timeout", type=_seconds, metavar="SECONDS", help="for one call (default 10)")
    add("-x", dest="stop_at_first", action="store_true", help="stop at the first failure")
    add("--json", type=Path, metavar="FILE", help="write a JSON report")
    add("--junit", type=Path, metavar="FILE", help="write a JUnit XML report")


def _search(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--seed", type=int, metavar="N", help="pick other cases")
    add("--examples", type=int, metavar="N", help="the budget (default 100 to 400, by slots)")
    add(
        "-k", dest="keyword", metavar="EXPR", help="only laws whose id or slots match, as in pytest"
    )
    add("--workers", type=int, metavar="N", help="processes (default 1)")
    add("--findings", type=Path, metavar="FOLDER", help="default .regretlib/findings")
    add("--plot", type=Path, metavar="FILE", help="draw claimed_bound (needs matplotlib)")


def parse(words: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="regretlib",
        description="Check implementations of risks, regrets and regret bounds.",
        epilog="Exit status: 0 all that applies was checked and held, 1 a failure, 2 no verdict.",
    )
    parser.add_argument("--version", action="version", version=version("regretlib"))
    unset = ("seed", "examples", "keyword", "workers", "findings", "plot", "time")
    parser.set_defaults(**dict.fromkeys(unset))
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> Any:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    check = command("check", "Run the gate: every law that applies to the target.")
    fuzz = command("fuzz", "Search for longer, guided by coverage, and keep each finding.")
    fuzz.add_argument("--time", type=_seconds, required=True, metavar="SECONDS", help="how long")
    replay = command("replay", "Rerun the inputs of a report, a finding or a vectors file.")
    replay.add_argument("file", type=Path, metavar="FILE", help="or a folder of findings")
    for each in (check, fuzz, replay):
        _target(each)
    for each in (check, fuzz):
        _search(each)
    vectors = command("vectors", "Write test vectors as JSON.")
    vectors.add_argument("file", type=Path, metavar="FILE")
    _conventions(vectors)
    vectors.add_argument("--seed", type=int, default=0, metavar="N", help="pick other cases")
    command("laws", "List the laws: id, statement, slots.")
    command("schema", "Print a JSON Schema.").add_argument("of", choices=("report", "vectors"))

    # argparse gives up on an optional TARGET that follows an option, as in `replay F -x TARGET`.
    arguments, rest = parser.parse_known_args(words)
    if len(rest) == 1 and not rest[0].startswith("-") and getattr(arguments, "target", "") is None:
        arguments.target = rest.pop()
    if rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    paths = [getattr(arguments, name, None) for name in ("json", "junit", "plot")]
    written = [path.resolve() for path in paths if path and is_replaceable(path)]
    if len(set(written)) < len(written):
        parser.error("--json, --junit and --plot each need a file of their own")
    return arguments
