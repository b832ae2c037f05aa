"""`resolve` with the shipped model, on scenes whose answers can be seen at a glance."""

import json
import random
from dataclasses import replace

import pytest
import shapely
from test_peoples_english import word_salad

import spatial_gen
from spatial_gen import Object, Pose, Scene, resolve
from spatial_gen.cli import main
from spatial_gen.dialogue.queries import BATCH_SCENES
from spatial_gen.dialogue.resolution import parse_in
from spatial_gen.errors import InputError
from spatial_gen.resources import SCENES

SAMPLES = {path.stem: spatial_gen.load(path) for path in sorted(SCENES.glob("*.json"))}
ROOM = str(SCENES / "living_room.json")


@pytest.mark.parametrize(
    ("scene", "text", "meant"),
    [
        ("living_room", "the lamp by the sofa", "lamp-1"),
        ("living_room", "I want the lamp that's furthest from the door", "lamp-1"),
        ("living_room", "Find the lamp that is not next to the couch", "lamp-2"),
        ("living_room", "Hand me the cup near the window", "mug-2"),
        ("living_room", "the blue pillow, please", "cushion-2"),
        ("living_room", "the second lamp from the door", "lamp-1"),
        ("park_photo", "the guy on the left", "person-1"),
        ("park_photo", "second person from the right", "person-3"),
        ("park_photo", "Show me the top dog", "dog-2"),
        ("campus_map", "The westernmost bench!", "bench-3"),
        ("campus_map", "the bus stop to the east", "stop-2"),
        ("campus_map", "Find the bench to the north of the library", "bench-1"),
        ("campus_map", "the nearest bench", "bench-4"),
        ("tabletop", "pick up the blue block on my left", "8"),
        ("tabletop", "pick up the blue block on your left", "4"),
    ],
)
def test_free_text(scene, text, meant):
    assert resolve(SAMPLES[scene], text).best == meant


@pytest.mark.parametrize(
    "text",
    [
        "the giraffe",
        "Pick the piano. It is by the window.",
        "zebra on the left",
        "the one by the giraffe",
        "the purple mug",
        "the mug on the sofa",
        "",
    ],
)
@pytest.mark.parametrize("listener", ["learned", "literal"])
def test_what_is_not_there_has_no_candidates(text, listener):
    found = resolve(SAMPLES["living_room"], text, listener)
    assert found.candidates == () and found.best is None


@pytest.mark.parametrize("name", SAMPLES)
def test_our_unique_descriptions_resolve_back(name):
    for said in spatial_gen.describe_all(SAMPLES[name]):
        if said.unique:
            assert resolve(SAMPLES[name], said.text, "literal").candidates == ((said.target, 1.0),)
            assert resolve(SAMPLES[name], said.text).candidates[0] == (
                said.target,
                pytest.approx(said.probability, rel=1e-4),
            )


def test_a_crowd_of_look_alikes_does_not_outvote_the_truth():
    rng = random.Random(0)
    cells = [
        Object.box(str(n), "cell", (rng.uniform(0, 640), rng.uniform(0, 480)), (60, 60)) for n in range(40)
    ]
    scene = Scene("slide", cells, "image", extent=(640, 480))
    unique = [said for said in spatial_gen.describe_all(scene) if said.unique]
    assert len(unique) >= 3
    assert [resolve(scene, said.text).best for said in unique] == [said.target for said in unique]


def row(scale, count=3):
    """Widgets in a row from left to right, and a gizmo beside the last."""
    spots = [(str(n), "widget", 3 * n) for n in range(count)] + [("g", "gizmo", 3 * count - 1.8)]
    things = [Object.box(id, label, (x * scale, 0, scale / 2), (scale,) * 3) for id, label, x in spots]
    return Scene("row", things, viewpoint=Pose((1.5 * count * scale, -5 * count * scale), 90))


@pytest.mark.parametrize("scale", [0.01, 1, 100])
def test_unseen_labels_at_any_scale(scale):
    texts = "Grab the widget beside the gizmo", "the left widget", "Take the middle one of the widgets"
    assert [resolve(row(scale), text).best for text in texts] == ["2", "0", "1"]


def test_a_large_scene():
    scene = row(1, 2000)
    assert resolve(scene, "Grab the widget beside the gizmo").best == "1999"
    assert resolve(scene, "Take a widget between a widget and the gizmo").best == "1999"
    assert resolve(scene, "Take a widget by another widget").candidates


@pytest.mark.parametrize("name", [*SAMPLES, "empty", "points"])
def test_any_text_gets_a_distribution_or_nothing(name):
    points = [Object(str(n), "mug", shapely.Point(0, 0)) for n in range(3)]
    scene = SAMPLES.get(name) or Scene(name, points if name == "points" else [])
    labels = [thing.label for thing in scene.objects]
    texts = word_salad(random.Random(1), [*labels, *(f"{label}s" for label in labels), "one"])
    for _ in range(250):
        text = next(texts)
        for listener in ("learned", "literal"):
            found = resolve(scene, text, listener)
            shares = [round(share, 9) for _, share in found.candidates]
            assert bool(shares) == (found.verdict != "none") and all(0 <= share <= 1 for share in shares), (
                text
            )
            assert bool(found.reason) != bool(found.referents), text
            assert bool(found.question) == (found.verdict == "unsure"), text
            if not any(head.plural for head in parse_in(scene, text).heads) and found.verdict != "several":
                assert sum(shares) < 1.001 and shares == sorted(shares)[::-1], text


def test_order_does_not_matter():
    scene, text = SAMPLES["office"], "Facing the window, take the left chair near a desk"
    assert resolve(replace(scene, objects=scene.objects[::-1]), text) == resolve(scene, text)


def test_an_unknown_listener():
    with pytest.raises(InputError, match="learned or literal"):
        resolve(SAMPLES["paper"], "O1", "psychic")


def test_queries_are_answered_in_their_order(tmp_path, capsys):
    asked = [("living_room", "the sofa"), ("campus_map", "the pond"), ("living_room", "the zebra")]
    (tmp_path / "q.jsonl").write_text(
        "".join(json.dumps({"scene": s, "utterance": u}) + "\n" for s, u in asked)
    )
    scenes = [json.dumps(spatial_gen.scene_to_json(SAMPLES[name])) for name in ("campus_map", "living_room")]
    (tmp_path / "scenes.jsonl").write_text("\n".join(scenes))
    assert (
        main(["resolve", str(tmp_path / "scenes.jsonl"), "--queries", str(tmp_path / "q.jsonl"), "--json"])
        == 0
    )
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(line["scene"], line["referents"], line["ignored"]) for line in lines] == [
        ("living_room", ["sofa"], []),
        ("campus_map", ["pond"], []),
        ("living_room", [], ["zebra"]),
    ]


def test_queries_about_more_scenes_than_a_batch_are_answered_as_they_are_alone(tmp_path):
    scenes = [replace(SAMPLES["living_room"], id=str(number)) for number in range(2 * BATCH_SCENES + 1)]
    asked = [(scene, text) for text in ("the mug", "the lamp by the sofa") for scene in scenes]
    lines = [json.dumps({"scene": scene.id, "utterance": text}) for scene, text in asked]
    (tmp_path / "q.jsonl").write_text("\n".join(lines))
    answers = spatial_gen.resolve_queries(scenes, tmp_path / "q.jsonl")
    assert [each.to_json() for each in answers] == [resolve(*each).to_json() for each in asked]


def test_a_query_about_an_unknown_scene(tmp_path, capsys):
    (tmp_path / "q.jsonl").write_text(
        '{"utterance": "the sofa"}\n{"scene": "attic", "utterance": "the box"}\n'
    )
    assert main(["resolve", ROOM, "--queries", str(tmp_path / "q.jsonl")]) == 2
    assert "line 2: there is no scene with id 'attic'" in capsys.readouterr().err


def test_the_command_needs_a_text_or_queries(capsys):
    assert main(["resolve", ROOM]) == 2
    assert "--queries" in capsys.readouterr().err
