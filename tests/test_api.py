"""The public functions refuse wrong arguments plainly, take paths, and have what docs/api.md lists."""

import pickle
import re
from dataclasses import fields
from pathlib import Path

import pytest
from msgspec import structs

import spatial_gen
from spatial_gen import Object, Pose, Scene, SpatialGenError, Speaker, rsa
from spatial_gen.listener.model import model_of
from spatial_gen.resources import SCENES

ROOM, CORPUS = SCENES / "living_room.json", SCENES / "corpus"
SCENE = spatial_gen.load(ROOM)
MANUAL = (Path(__file__).parent.parent / "docs" / "api.md").read_text()


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("describe", (ROOM, "mug-1")),
        ("describe", (str(ROOM), "mug-1")),
        ("describe", (None, "mug-1")),
        ("describe", (SCENE, None)),
        ("describe", (SCENE, ["mug-1"])),
        ("describe", (SCENE, "mug-1", None)),
        ("describe", (SCENE, "mug-1", ["careful"])),
        ("describe_all", (ROOM,)),
        ("describe_all", ([SCENE],)),
        ("describe_all", (SCENE, ROOM)),
        ("describe_all", (SCENE, 1.5)),
        ("describe_all", (SCENE, None, "careful", 0)),
        ("describe_all", (SCENE, None, "careful", "3")),
        ("describe_varied", (ROOM,)),
        ("resolve", (SCENE, None)),
        ("resolve", (SCENE, b"the mug")),
        ("resolve", (ROOM, "the mug")),
        ("resolve", ("the mug", SCENE)),
        ("resolve", (SCENE, "the mug", "deaf")),
        ("resolve", (SCENE, "the mug", "learned", 3)),
        ("resolve", (SCENE, "the mug", "learned", None, -1)),
        ("resolve_queries", ([SCENE], None)),
        ("locate", (ROOM, "the mug")),
        ("true_relations", (ROOM,)),
        ("training_texts", (ROOM,)),
        ("scene_to_json", (ROOM,)),
        ("draw", (ROOM,)),
        ("load", (None,)),
        ("load", (SCENE,)),
        ("load_corpus", (ROOM,)),
        ("load_model", (ROOM,)),
        ("load_model", (None,)),
        ("train", (None,)),
        ("train", (SCENE,)),
        ("evaluate", (SCENE,)),
        ("sweep", (SCENE,)),
    ],
    ids=lambda value: value if isinstance(value, str) else "-".join(type(each).__name__ for each in value),
)
def test_a_wrong_argument(name, arguments):
    with pytest.raises(SpatialGenError):
        getattr(spatial_gen, name)(*arguments)


@pytest.mark.parametrize(
    "call",
    [
        lambda: Pose(None, 0),
        lambda: Pose((0, 0), "north"),
        lambda: Object.box("a", "mug", None, (1, 1)),
        lambda: Object.box("a", "mug", (0, 0), (1, 1), "north"),
        lambda: Scene("s", [], extent=640),
        lambda: Scene("s", [Object.box("a", "mug", (0, 0), (1, 1), z=0.7)]),
        lambda: Scene("s", [Object.box("a", "mug", (0, 0), (1, 1), front="north")]),
        lambda: Scene("s", [Object.box("a", "mug", (0, 0), (1, 1), refs=5)]),
        lambda: spatial_gen.training_texts(SCENE, "plain"),
        lambda: spatial_gen.draw(SCENE).save(None),
        lambda: model_of(None).save(None),
        lambda: model_of(None).was_fitted_to(ROOM),
        lambda: rsa.recurse([[1]], 1, None),
        lambda: rsa.trace([[1]], 1, None),
        lambda: rsa.converge([[1]], tolerance="small"),
    ],
)
def test_a_wrong_argument_to_a_class_a_method_or_the_recursion(call):
    with pytest.raises(SpatialGenError):
        call()


@pytest.mark.parametrize("kind", [str, Path])
def test_a_path_will_do_for_a_model(kind, tmp_path):
    """This model has no weights, so its figures are not the shipped one's."""
    blank = type(model_of(None))(listener={}, speaker={})
    blank.save(path := tmp_path / "blank.json")
    calls = (
        lambda model: spatial_gen.describe(SCENE, "mug-1", model=model).probability,
        lambda model: spatial_gen.describe(SCENE, "mug-1", Speaker(model=model)).probability,
        lambda model: spatial_gen.describe_varied(SCENE, ["mug-1"], model=model)[0].probability,
        lambda model: spatial_gen.resolve(SCENE, "the lamp near the sofa", model=model).candidates,
    )
    for call in calls:
        assert call(kind(path)) == call(blank) != call(None)
    assert spatial_gen.locate(SCENE, "the sofa", model=kind(path))


def test_a_path_will_do_for_a_corpus_and_a_judge(tmp_path):
    (tmp_path / "scenes.jsonl").write_text((CORPUS / "scenes.jsonl").read_text())
    lines = (CORPUS / "utterances.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "utterances.jsonl").write_text("".join(lines[:20]))
    corpus, model = spatial_gen.load_corpus(tmp_path), spatial_gen.train(str(tmp_path), spread=1)
    assert model.listener == spatial_gen.train(corpus, spread=1).listener
    model.save(path := tmp_path / "model.json")
    model = spatial_gen.load_model(path)
    measured = spatial_gen.evaluate(corpus, "careful", model, model)
    assert spatial_gen.evaluate(tmp_path, "careful", path, path).to_json() == measured.to_json()
    swept = spatial_gen.sweep(corpus, values=[0.5], judge=model)
    assert spatial_gen.sweep(tmp_path, values=[0.5], judge=path).to_json() == swept.to_json()


def listed(heading):
    """The names in the first column of the table with this heading."""
    rows = MANUAL.split(f"\n| {heading} |")[1].split("\n\n")[0].splitlines()[2:]
    names = [name for row in rows for name in re.findall(r"`(\w+)", row.split("|")[1])]
    assert names
    return names


def test_every_listed_name_is_there():
    exec(f"from spatial_gen import {', '.join(listed('Name'))}", {})


def test_every_listed_setting_is_there():
    assert set(listed("Setting")) <= {"speaker", *(setting.name for setting in fields(Speaker))}


def test_every_listed_field_is_there():
    description = spatial_gen.describe(SCENE, "mug-1")
    for name in listed("Field"):
        assert hasattr(description, name)
        assert name in description.to_json()


def test_descriptions_are_values_whatever_their_origin_and_their_trees_referents():
    said = spatial_gen.describe(SCENE, "mug-2")
    unmeant = structs.replace(said, utterance=structs.replace(said.utterance, referent=None))
    for same in (unmeant, pickle.loads(pickle.dumps(said))):
        assert (same == said, same != said, hash(same)) == (True, False, hash(said))
    assert said != structs.replace(said, utterance=structs.replace(said.utterance, any=True))
    with pytest.raises(AttributeError):
        said.text = "it"


@pytest.mark.parametrize("settings", [{"to": [None]}, {"watch": None}])
def test_export_refuses_what_is_no_layout_or_function(settings, tmp_path):
    with pytest.raises(spatial_gen.SpatialGenError):
        spatial_gen.export_scenes([], path=tmp_path / "o.jsonl", **{"to": "odvg"} | settings)


def test_a_truth_value_is_no_number_of_descriptions():
    with pytest.raises(spatial_gen.SpatialGenError, match="number of descriptions"):
        spatial_gen.describe_all(SCENE, n=True)
