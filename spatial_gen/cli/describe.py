"""Say which object is meant, for each object of each scene.

A text is unique when it is literally true of its target alone; otherwise its rivals are listed.

examples:
  spatial-gen describe scenes/living_room.json --target mug-2
  spatial-gen describe scenes/office.json --viewpoint 6,1,180 -n 3
  spatial-gen describe instances_val2017.json --jobs 2 -o descriptions.csv
"""

import argparse
from functools import partial

from spatial_gen import Scene, Speaker, describe_all
from spatial_gen.cli import batch, options, output
from spatial_gen.io.datasets import provenance

COLUMNS = ("target", "text", "probability", "unique", "rivals")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_scene_arguments(parser)
    parser.add_argument(
        "--target", metavar="ID", action="append", default=[], help="only the object with this id; repeatable"
    )
    parser.add_argument(
        "-n", type=options.count, default=1, help="give the N best descriptions of each object"
    )
    parser.add_argument(
        "--seed", metavar="N", type=int, help="vary what the descriptions say, and their words"
    )
    options.add_speaker_arguments(parser)
    output.add_output_arguments(parser)
    batch.add_batch_arguments(parser)


def run(args: argparse.Namespace) -> int:
    records = partial(_records, targets=args.target, speaker=options.speaker(args), n=args.n, seed=args.seed)
    return batch.run(args, batch.Report(records, output.chosen_style(args), COLUMNS), args.target)


def _records(
    scene: Scene, targets: list[str], speaker: Speaker, n: int, seed: int | None
) -> list[output.Record]:
    here = [id for id in targets if id in scene] if targets else None
    if seed is None:
        said = describe_all(scene, here, speaker, n)
    else:
        from spatial_gen import describe_varied  # it loads the parser, which describing does not need

        said = describe_varied(scene, here, speaker, n, seed)
    lines = [description.to_json() for description in said]
    return [line | provenance(scene, line["target"]) for line in lines] if scene.source else [*lines]
