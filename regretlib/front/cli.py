"""The `regretlib` command."""

import io
import os
import random
import signal
import sys
import time
from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from ..gate.law import all_laws
from ..gate.records import Report, Vectors
from ..targets.settings import Settings, UsageError
from . import files, terminal
from .arguments import parse
from .config import Project, configure
from .junit import as_junit
from .messages import Job
from .second_look import look_again
from .supervisor import supervise
from .tally import Tally, exit_status


def main(words: list[str] | None = None) -> int:
    arguments = parse(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if arguments.command == "laws":
            _list_laws()
        elif arguments.command == "schema":
            terminal.say(files.schema(Report if arguments.of == "report" else Vectors).decode(), "")
        elif arguments.command == "vectors":
            from .vectors import vectors_file

            chosen = Settings(ties=arguments.ties, precision=arguments.precision)
            files.write(arguments.file, vectors_file(chosen.conventions(""), arguments.seed))
        else:
            return _judge(arguments)
    except UsageError as error:
        terminal.show_error(str(error))
        return 2
    return 0


def _list_laws() -> None:
    width = max(map(len, all_laws()))
    for law in all_laws().values():
        terminal.say(f"{law.id:<{width}}  {law.statement}  [{', '.join(law.slots)}]")


def _judge(arguments: Namespace) -> int:
    started = time.monotonic()
    tally = Tally(Settings(), [])
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if os.name != "posix":
            raise UsageError("this command needs Linux, macOS or WSL; here, use regretlib.testing")
        project = _project(arguments)
        job = _job(arguments, project)
        tally = Tally(job.settings, project.notes, exhaustive=job.mode == "check")
        # Until the run ends, its reports must not be those of an earlier, green one.
        _write_reports(arguments, replace(tally.report(), error="the run did not finish"), 0)
        if job.mode == "fuzz":
            _fuzz(job, tally, project)
        else:
            supervise(job, tally)
        if job.mode == "check":
            look_again(job, tally)
        if arguments.plot and tally.curve:
            from .plot import draw

            image = draw(tally.curve, tally.faults().get("claimed_bound"), arguments.plot)
            files.write(arguments.plot, image)
        elif arguments.plot and not tally.error:
            raise UsageError("--plot has nothing to draw, since claimed_bound-sound did not run")
    except UsageError as error:
        tally.error = str(error)
    except KeyboardInterrupt:
        tally.error = "interrupted"
    report, seconds = tally.report(), time.monotonic() - started
    terminal.show(report, seconds)
    try:
        _write_reports(arguments, report, seconds, final=True)
    except UsageError as error:
        if str(error) != report.error:  # which has just been shown
            raise
    return exit_status(report)


def _write_reports(
    arguments: Namespace, report: Report, seconds: float, final: bool = False
) -> None:
    contents = (files.as_json(report), as_junit(report, seconds))
    for path, content in zip((arguments.json, arguments.junit), contents, strict=True):
        # A stream is written only once. A folder is tried at once, so that it fails early.
        if path and (final or files.is_replaceable(path) or path.is_dir()):
            files.write(path, content)


def _project(arguments: Namespace) -> Project:
    same = ("target", "exec", "ties", "precision", "rows", "seed", "examples", "timeout", "workers")
    chosen = {name: getattr(arguments, name) for name in same}
    if arguments.slot is not None:
        if arguments.target is None:
            raise UsageError("--as needs a TARGET that is one function, such as module:function")
        chosen |= {"target": None, "slots": {arguments.slot: {"function": arguments.target}}}
    if arguments.require:
        chosen["require"] = ",".join(arguments.require).replace(",", " ").split()
    if arguments.findings:
        chosen["findings"] = str(arguments.findings.absolute())
    return configure(Path.cwd(), chosen)


def _job(arguments: Namespace, project: Project) -> Job:
    settings = project.settings
    if arguments.command != "replay":
        stored = files.read_findings(project.findings)
        chosen = settings.findings != Settings().findings
        if chosen and arguments.command == "check" and not project.findings.exists():
            project.notes.append(f"No findings were replayed: {project.findings} does not exist.")
    else:
        path = arguments.file
        stored, optional = (files.read_findings(path), False) if path.is_dir() else files.read(path)
        if not stored:
            raise UsageError(f"{path} holds no failure to replay, so nothing was checked")
        needed = () if optional else tuple(entry.slot for entry in stored)
        settings = replace(settings, require=(*settings.require, *needed), workers=1)
    if arguments.command == "fuzz" and arguments.seed is None:
        settings = replace(settings, seed=random.getrandbits(32))
    if arguments.plot:
        try:
            from .plot import image_format
        except ImportError:
            raise UsageError("--plot needs matplotlib: pip install matplotlib") from None
        image_format(arguments.plot)
        settings = replace(settings, require=(*settings.require, "claimed_bound"))
    return Job(
        mode=arguments.command,
        settings=settings,
        folder=str(project.folder),
        stored=stored,
        keyword=arguments.keyword,
        stop_at_first=arguments.stop_at_first,
        wants_curve=bool(arguments.plot),
        corpus=str(project.root / ".regretlib" / "corpus"),
        seconds=arguments.time or 0,
    )


def _fuzz(job: Job, tally: Tally, project: Project) -> None:
    findings, progress = files.Findings(project.findings), terminal.Progress(tally, job.seconds)
    files.write(Path(job.corpus) / ".gitignore", b"*\n")
    tally.notes.append(f"Seed: {job.settings.seed}.")

    def watch(calls: int) -> None:
        findings.keep(tally.failures())
        progress.update(calls)

    try:
        supervise(job, tally, watch)
        findings.keep(tally.failures())
        look_again(job, tally)
    finally:
        progress.finish()
        findings.keep(tally.failures())
        tally.notes += [f"Finding: {os.path.relpath(path)}" for path in findings.paths.values()]
