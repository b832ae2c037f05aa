"""The options that several commands share, and the values that they stand for."""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from functools import partial
from typing import TYPE_CHECKING, get_args

from spatial_gen.cli.losses import Losses
from spatial_gen.errors import InputError
from spatial_gen.io.files import DecimalMark
from spatial_gen.io.readers import FORMATS, Draft, Reading, find_scenes
from spatial_gen.io.readers.draft import MIN_SCORE, Up
from spatial_gen.world.scene import Pose, Scene, Space

if TYPE_CHECKING:  # the speaker brings in numba, which a command that only reads scenes does not need
    from spatial_gen.speaker.agents import Speaker

COMPASS = {
    "east": 0,
    "northeast": 45,
    "north": 90,
    "northwest": 135,
    "west": 180,
    "southwest": 225,
    "south": 270,
    "southeast": 315,
}


def add_scene_arguments(parser: argparse.ArgumentParser, *, many: bool = True) -> None:
    """Add SCENES, which is one path unless `many`, and the options that say how to read it."""
    parser.add_argument(
        "scenes",
        metavar="SCENES",
        nargs="+" if many else 1,
        help="a file of scenes in any format, or a folder",
    )
    group = parser.add_argument_group("reading scenes")
    group.add_argument(
        "--scene", metavar="ID", action="append", default=[], help="only this scene; repeatable"
    )
    group.add_argument("--format", choices=FORMATS, type=str.lower, help="default: recognised from the file")
    group.add_argument(
        "--viewpoint",
        metavar="X,Y[,Z],HEADING",
        type=_pose,
        help="where the viewer stands (longitude and latitude, if the file has them) and looks: "
        "degrees anticlockwise from +x, or a word such as north",
    )
    group.add_argument(
        "--column",
        metavar="FIELD=NAME",
        type=_column,
        action="append",
        default=[],
        help="the CSV column that holds a field, such as label=species; repeatable",
    )
    group.add_argument("--space", choices=get_args(Space), help="what a CSV file's boxes are in")
    group.add_argument("--crs", help='a map\'s coordinate system, such as EPSG:27700, or "local" for metres')
    group.add_argument(
        "--min-score",
        metavar="S",
        type=float,
        default=MIN_SCORE,
        help=f"leave out detections that score less ({MIN_SCORE})",
    )
    group.add_argument("--classes", metavar="FILE", help="names numbered classes: YAML, text or COCO's JSON")
    group.add_argument("--encoding", metavar="NAME", help="of text that is not Unicode, such as cp1250")
    group.add_argument("--decimal", choices=get_args(DecimalMark), help="a CSV file's decimal mark")
    group.add_argument(
        "--up", choices=get_args(Up), type=str.lower, help="the upright axis of 3D boxes or a model"
    )
    group.add_argument(
        "--ignore-column",
        metavar="NAME",
        action="append",
        default=[],
        help="a CSV column not to read; repeatable",
    )


def uncounted_drafts(args: argparse.Namespace) -> Iterator[Draft]:
    """The scenes that the options name, for a caller that counts what their readers skip."""
    plain = ("format", "space", "crs", "viewpoint", "min_score", "classes", "encoding", "decimal", "up")
    reading = Reading(
        columns=dict(args.column), ignore=args.ignore_column, **{name: getattr(args, name) for name in plain}
    )
    return find_scenes(args.scenes, reading, args.scene)


def drafts(args: argparse.Namespace) -> Iterator[Draft]:
    """The scenes that the options name, each yet to `build()`. What their readers skip is told at the end."""
    for draft in uncounted_drafts(args):
        if not isinstance(draft.make, InputError):
            draft = replace(
                draft, make=partial(_counted, draft.make, args.losses, getattr(args, "photo", None))
            )
        yield draft
    if args.command == "play":  # which has no end
        args.losses.tell()


def _counted(make: Callable[[], Scene], losses: Losses, photo: str | None) -> Scene:
    scene = make()
    losses.add(scene.skipped, scene.repaired)
    if photo is None:
        return scene
    from spatial_gen.drawing.photo import in_pixels

    return in_pixels(scene, photo)


def count(text: str) -> int:
    """An option's value that must be a whole number from 1."""
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be at least 1, got {text}")
    return int(text)


def _pose(text: str) -> Pose:
    *position, heading = text.lower().replace(" ", "").split(",")
    try:
        return Pose(tuple(map(float, position)), float(COMPASS.get(heading, heading)))
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"expected X,Y,HEADING such as 2,-1,90, got {text!r}") from error


def _column(text: str) -> tuple[str, str]:
    field, equals, name = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected FIELD=NAME such as label=species, got {text!r}")
    return field.strip().lower(), name


def add_speaker_arguments(parser: argparse.ArgumentParser) -> None:
    """Add an option for each setting of `Speaker`. One that is not given keeps the speaker's default."""
    from spatial_gen.speaker.agents import SPEAKERS

    group = parser.add_argument_group("the speaker")
    group.add_argument(
        "--speaker",
        choices=SPEAKERS,
        type=str.lower,
        help="careful by default; the others are the paper's",
    )
    group.add_argument("--focus", metavar="A", type=float, help="0 to 1; lower makes for shorter texts")
    group.add_argument(
        "--taboo", metavar="NOUN", nargs="+", action="extend", help="ids, classes and names never to say"
    )
    group.add_argument("--nesting", metavar="A", type=float, help="the focus for a phrase about a landmark")
    group.add_argument(
        "--strength", metavar="S", type=float, help="0 to 1: careful's wish to say what people say"
    )
    group.add_argument("--ids", action="store_true", default=None, help="call landmarks by their ids")
    group.add_argument("--max-size", metavar="N", type=int, help="relations and modifiers in one text (3)")
    group.add_argument(
        "--max-effort", metavar="N", type=int, help="the most that a text may ask of its listener (7)"
    )
    group.add_argument(
        "--paper",
        action="store_true",
        default=None,
        help="the paper's language: something, relations and ids",
    )
    group.add_argument("--depth", metavar="N", type=int, help="rounds of pragmatic reasoning (0)")
    group.add_argument("--top-k", metavar="K", type=int, help="keep the K best choices in each round")
    group.add_argument("--model", metavar="MODEL", help="a model that `train` wrote")


def speaker(args: argparse.Namespace) -> "Speaker":
    """The speaker that the options set."""
    from spatial_gen.speaker.agents import Speaker

    settings = {each.name: getattr(args, each.name, None) for each in fields(Speaker)} | {
        "name": args.speaker
    }
    return Speaker(**{name: value for name, value in settings.items() if value is not None})
