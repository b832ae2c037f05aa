"""The command line. Each command is a module with `add_arguments(parser)` and `run(args) -> int`."""

import argparse
import atexit
import contextlib
import gc
import importlib
import io
import os
import re
import signal
import sys
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any, NoReturn

from spatial_gen.cli import losses
from spatial_gen.cli.guard import refuse_overwriting
from spatial_gen.cli.output import note
from spatial_gen.errors import SpatialGenError

COMMANDS = {
    "describe": "say which object is meant, for each object of a scene",
    "resolve": "find the object that a description means",
    "locate": "say where an object is, on a map or in a room",
    "relations": "list the true relations between a scene's objects",
    "convert": "write scenes of any format as native JSON Lines",
    "export": "write training data for grounding models",
    "show": "draw a scene and its descriptions",
    "play": "play the reference game in a browser",
    "train": "fit a model to people's descriptions",
    "evaluate": "measure the speakers and listeners on a corpus",
    "sweep": "measure a speaker at each value of the focus",
    "rsa": "run Rational Speech Act recursions and experiments",
}


EXAMPLE = "example:\n  spatial-gen describe scenes/living_room.json --target mug-2"
YOUNG_OBJECTS = 50_000  # between garbage collections: a scene's worth, nearly all of which die with it
BAD_INPUT = 2
# A shell reports a command that a signal ended as 128 plus the signal's number.
INTERRUPTED, PIPE_CLOSED = 130, 141


def program() -> NoReturn:
    """Run the command line, and end the process without freeing its objects one by one.

    That would be a tenth of a short command's time. Threads are still joined and exit handlers still run.
    """
    status = None

    @atexit.register  # the first registered runs last
    def leave() -> None:
        if status is not None:
            with contextlib.suppress(OSError):  # Python reports it, on its own way out
                for stream in (sys.stdout, sys.stderr):
                    stream.flush()
                os._exit(status)

    status = main()
    sys.exit(status)


# CPython keeps its frames in 16 kB chunks, and maps and unmaps one for each call that crosses an edge, which can add a
# quarter to a run. A frame that asks for more gets a large chunk, whose spare half holds all the calls below it.
program.__code__ = program.__code__.replace(co_stacksize=1 << 15)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    for name in ("stdin", "stdout", "stderr"):  # Python gives None for one that is closed
        setattr(sys, name, getattr(sys, name) or Path(os.devnull).open("r+"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):  # the same bytes in every locale
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    if argv is None:  # as a program, unwind when terminated, so that no draft file or worker is left
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        # The matrices are small, so more threads only spin. This must come before numpy is imported.
        os.environ.update(dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"), "1"))
        gc.disable()
    try:
        args = _parse(sys.argv[1:] if argv is None else argv)
        if argv is None:
            gc.freeze()  # the modules last as long as the program, so no collection need look at them
            gc.set_threshold(YOUNG_OBJECTS)
            gc.enable()
        with losses.told() as args.losses:
            status = int(args.run(args))
            sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more at exit
        return PIPE_CLOSED
    except (SpatialGenError, OSError) as error:
        note(str(error))
        return BAD_INPUT
    return status


class _Parser(argparse.ArgumentParser):
    """A parser whose options may stand anywhere: before the command, or between its other arguments."""

    _intermixing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        for action in self._actions:
            if isinstance(action, argparse._SubParsersAction):
                return super().parse_known_args(_command_first(args, action.choices), namespace)
        # Before Python 3.12.8, intermixed parsing calls this method, and loses a "--".
        if self._intermixing or "--" in args:
            return super().parse_known_args(args, namespace)
        self._intermixing = True
        return self.parse_known_intermixed_args(args, namespace)


def _command_first(words: Sequence[str], commands: Container[str]) -> list[str]:
    """The words, with the command moved in front of any options that stand before it."""
    at = next((n for n, word in enumerate(words) if word in commands), 0)
    return [words[at], *words[:at], *words[at + 1 :]] if at and words[0].startswith("-") else list(words)


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    layout = argparse.RawDescriptionHelpFormatter
    summary = "Says which object you mean, and works out which object a person means."
    parser = _Parser("spatial-gen", description=summary, epilog=EXAMPLE, formatter_class=layout)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, formatter_class=layout)
        if name in _command_first(argv, COMMANDS)[:1]:  # only the chosen command pays for its imports
            command = importlib.import_module(f"spatial_gen.cli.{name}")
            subparser.description = command.__doc__
            subparser._negative_number_matcher = re.compile(r"-\.?\d")  # "-1,2,90" is a value, not an option
            subparser.set_defaults(run=command.run)
            command.add_arguments(subparser)
    args = parser.parse_args(argv)
    refuse_overwriting(parser, args)
    return args
