"""Exported texts mean their targets, and each layout says what the source says, as its own reader would read it."""

import csv
import json
import pickle
from ast import literal_eval
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs
from rooms import random_scene, thing

from spatial_gen import (
    Recipe,
    Scene,
    SpatialGenError,
    Speaker,
    describe_varied,
    export_scenes,
    find_scenes,
    resolve,
    training_texts,
)
from spatial_gen.cli import main
from spatial_gen.english.parser import parse
from spatial_gen.english.realiser import realise
from spatial_gen.english.tree import Modifier, Noun, Phrase, Utterance
from spatial_gen.english.vocabulary import Vocabulary
from spatial_gen.export.wording import wordings
from spatial_gen.lexicon import concept, kinds
from spatial_gen.resources import SCENES
from spatial_gen.world.comparisons import COMPARISONS
from spatial_gen.world.places import PLACES
from spatial_gen.world.relations import RELATIONS

CATEGORIES = {1: "person", 15: "bench", 18: "dog", 63: "couch"}
RICH = ["-n", "3", "--sets", "2", "--negatives", "1"]


def photo(*objects):
    things = [thing(str(id), label, x, y, (side, side)) for id, (label, x, y, side) in enumerate(objects)]
    return Scene("photo", things, "image", extent=(900, 600))


DOGS = photo(("dog", 80, 300, 100), ("dog", 220, 300, 100), ("dog", 800, 300, 100), ("couch", 520, 300, 200))


@pytest.fixture
def coco(tmp_path):
    """A COCO file of 640 by 480 images with ids that no counter would give, and one crowd."""
    rng, images, annotations = np.random.default_rng(0), [], []
    for id in range(700, 1400, 10):
        images.append({"id": id, "file_name": f"{id}.jpg", "width": 640, "height": 480})
        for _ in range(6):
            x, y, w, h = rng.uniform((0, 0, 50, 50), (480, 320, 160, 160)).round(2).tolist()
            annotations.append(
                {
                    "id": 9000 + 7 * len(annotations),
                    "image_id": id,
                    "category_id": int(rng.choice(list(CATEGORIES))),
                    "bbox": [x, y, w, h],
                    "segmentation": [[x, y, x + w, y, x, y + h]],
                    "iscrowd": int(not annotations),
                }
            )
    categories = [{"id": id, "name": name} for id, name in CATEGORIES.items()]
    path = tmp_path / "coco.json"
    path.write_text(json.dumps({"images": images, "annotations": annotations, "categories": categories}))
    return path


def export(source, layout, path, *options):
    return main(["export", str(source), "--to", layout, "-o", str(path), *options])


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()} if path.is_dir() else path.read_bytes()


def sources(coco):
    """The annotations by id, and the scenes by image id."""
    annotations = {each["id"]: each for each in json.loads(coco.read_text())["annotations"]}
    return annotations, {int(draft.id): draft.build() for draft in find_scenes(coco)}


def corners(annotation):
    x, y, w, h = annotation["bbox"]
    return pytest.approx([x, y, x + w, y + h], abs=1e-4)


def meant(scene, text):
    """What both listeners would act on. If that is nothing, the literal one must find nothing that fits."""
    heard, literal = resolve(scene, text), resolve(scene, text, "literal")
    assert set(heard.referents) == set(literal.referents) and literal.verdict != "unsure", text
    return set(heard.referents)


def worded_trees():
    """Each entry of the wordings in a tree, with the plain tree and the spaces in which it is said."""
    dog, marks = Utterance(Noun("dog")), (Utterance(Noun("bench")), Utterance(Noun("tree")))
    for name, others in wordings()["relations"].items():
        phrase = Phrase(name, marks[: RELATIONS[name].wording.count("{}")])
        for wording in (*others, f"that is {RELATIONS[name].wording}"):
            trees = [
                structs.replace(dog, relations=(each,))
                for each in (structs.replace(phrase, wording=wording), phrase)
            ]
            yield *trees, RELATIONS[name].spaces
    for table in ("places", "superlatives", "in_places", "of_two", "ordinals"):
        kind, catalogue = ("place", PLACES) if table == "places" else ("comparison", COMPARISONS)
        for key, others in wordings()[table].items():
            name = key.partition(",")[0]
            modifier = Modifier(kind, name, 1 + (table == "ordinals"), table == "of_two")
            for wording in others:
                trees = [
                    structs.replace(dog, modifiers=(each,))
                    for each in (structs.replace(modifier, wording=wording), modifier)
                ]
                yield *trees, catalogue[name].spaces


def test_every_wording_is_read_as_the_same_meaning():
    def meaning(tree):
        modifiers = [(each.kind, each.name, each.rank, each.role) for each in tree.modifiers]
        return tree.noun, modifiers, [structs.replace(each, cue="") for each in tree.relations]

    misread = [
        (space, realise(varied))
        for varied, plain, spaces in worded_trees()
        for space in spaces
        if meaning(parse(realise(varied), Vocabulary(["dog", "dog", "bench", "tree"], space=space)))
        != meaning(plain)
    ]
    assert misread == []


def test_every_other_noun_is_literally_true_and_every_opposite_exists():
    entries = wordings()["nouns"].items()
    pairs = [(label, noun) for label, nouns in entries for noun in nouns]
    assert [(label, noun) for label, noun in pairs if concept(noun) not in kinds(label)] == []
    for pair in wordings()["opposites"]:
        assert any(set(pair) <= catalogue.keys() for catalogue in (RELATIONS, COMPARISONS, PLACES)), pair


@pytest.mark.parametrize("space", ["image", "room", "map"])
def test_every_text_resolves_to_what_it_claims(space):
    seen = {"one": 0, "set": 0, "look-alike": 0, "nothing": 0}
    for seed in range(25):
        scene = random_scene(seed, space=space)
        for text in training_texts(scene, Recipe(n=4, seed=seed, sets=2, negatives=2))[0]:
            assert meant(scene, text.text) == set(text.referents), (seed, text.text)
            assert text.referents in [span.referents for span in text.spans]
            for start, end, ids in text.spans:
                nominal, label = text.text[start:end], scene[ids[0]].label
                names = {
                    *label.split(),
                    *" ".join(wordings()["nouns"].get(label, ())).split(),
                    "people",
                    "librar",
                }
                assert nominal in ("it", "them") or any(name in nominal for name in names), (nominal, label)
            seen["one" if len(text.referents) == 1 else "set"] += 1
            for said, ids in text.negatives:
                assert meant(scene, said) == set(ids) != set(text.referents), (seed, said)
                seen["look-alike" if ids else "nothing"] += 1
    assert all(seen.values()), seen


def test_texts_differ_in_meaning_and_words_and_follow_the_seed():
    def texts(seed, targets=None):
        return [each.text for each in describe_varied(DOGS, targets, n=4, seed=seed) if each.target == "2"]

    assert texts(1) == texts(1) == texts(1, ["2"])
    assert (
        len({each.utterance for each in describe_varied(DOGS, ["2"], n=3)}) == 3 and len(set(texts(0))) == 4
    )
    said = " ".join(text for seed in range(30) for text in texts(seed))
    assert all(words in said for words in ("sofa", "couch", "far right", "rightmost"))
    assert "sofa" not in " ".join(text.text for text in training_texts(DOGS, Recipe(n=9, plain=True))[0])


def test_far_right_is_said_only_on_the_right_of_the_picture():
    scene = photo(*[("dog", x, 300, 100) for x in (60, 200, 340)])
    said = " ".join(each.text for seed in range(30) for each in describe_varied(scene, n=3, seed=seed))
    assert "far left" in said and "rightmost" in said and "far right" not in said


def test_another_noun_is_used_only_where_it_fits_the_same_objects():
    def said(*others):
        scene = photo(("tennis racket", 100, 300, 150), *others)
        return {describe_varied(scene, ["0"], seed=seed)[0].text for seed in range(20)}

    assert said() == {"the tennis racket", "the racket"}
    assert said(("badminton racket", 700, 300, 150)) == {"the tennis racket"}


def test_a_text_is_not_padded_to_make_up_the_number():
    row = photo(*[("dog", x, 300, 100) for x in (80, 260, 440, 620, 800)])
    said = [
        text.text for text in training_texts(row, Recipe(n=30, plain=True))[0] if text.referents == ("4",)
    ]
    assert "the rightmost dog" in said
    assert [
        text for text in said if text.startswith("the rightmost dog ") or "farthest from the left" in text
    ] == []


def test_a_colour_and_a_noun_are_not_exported_where_they_spell_another_noun():
    size = (1, 0.05, 1)
    boards = [thing(color, "board", x, 0, size, 1, color=color) for color, x in (("white", 0), ("red", 3))]
    scene = Scene("class", [*boards, thing("other", "whiteboard", 6, 0, size, 1, color="blue")])
    texts, _ = training_texts(scene, Recipe(n=9))
    assert {text.referents for text in texts} == {("white",), ("red",), ("other",)}
    assert [text.text for text in texts if resolve(scene, text.text).referents != text.referents] == []


def test_sets_and_negatives_agree_with_the_picture():
    texts, _ = training_texts(DOGS, Recipe(n=6, sets=5, negatives=9, plain=True))
    sets = {text.referents: text.text for text in texts if len(text.referents) > 1}
    assert sets.keys() == {("0", "1"), ("0", "1", "2")}
    assert sets["0", "1", "2"] == "the three dogs"
    assert sets["0", "1"].startswith("both dogs ") and "left" in sets["0", "1"]
    negatives = {negative for text in texts if text.referents == ("2",) for negative in text.negatives}
    assert ("the leftmost dog", ("0",)) in negatives
    assert all(ids != ("2",) for _, ids in negatives)
    scene = photo(("dog", 100, 300, 150), ("couch", 750, 300, 200))
    negatives = {
        each
        for text in training_texts(scene, Recipe(n=9, negatives=9, plain=True))[0]
        for each in text.negatives
    }
    assert ("the dog on the right side", ()) in negatives


def test_filters_and_the_count_of_what_is_left_out():
    texts, left_out = training_texts(
        DOGS, Recipe(n=3, min_area=0.05)
    )  # a dog covers 1.9%, and the couch 7.4%
    assert {text.referents for text in texts} == {("3",)}
    assert left_out == {"outside the limits on area": 3}
    assert all(text.referents != ("3",) for text in training_texts(DOGS, Recipe(max_area=0.05))[0])
    texts, _ = training_texts(
        DOGS, Recipe(n=5, min_words=5, max_words=7, min_effort=1, speaker=Speaker(max_effort=3))
    )
    assert texts and all(5 <= len(text.text.split()) <= 7 and 1 <= text.effort <= 3 for text in texts)
    mute = Recipe(speaker=Speaker(max_size=0))
    assert training_texts(DOGS, mute)[1] == {"no unique text": 3}
    assert [text.unique for text in training_texts(DOGS, replace(mute, ambiguous=True))[0]] == [False] * 3 + [
        True
    ]


@pytest.mark.parametrize("bad", [{"n": 0}, {"min_area": 2}, {"min_words": 5, "max_words": 4}, {"seed": "a"}])
def test_a_bad_recipe_is_refused(bad):
    with pytest.raises(SpatialGenError, match="must be"):
        Recipe(**bad)


def test_odvg_lines_up_with_its_source(coco, tmp_path, capsys):
    assert export(coco, "odvg", tmp_path / "out.jsonl", *RICH) == 0
    assert "left out 1 object: a crowd" in capsys.readouterr().err
    (annotations, scenes), written = sources(coco), lines(tmp_path / "out.jsonl")
    assert len(written) > 500
    for line in written:
        caption, regions = line["grounding"]["caption"], line["grounding"]["regions"]
        assert (line["filename"], line["width"], line["height"]) == (f"{line['image_id']}.jpg", 640, 480)
        assert meant(scenes[line["image_id"]], caption) == {str(each["annotation_id"]) for each in regions}
        for region in regions:
            assert [caption[start:end] for start, end in region["tokens_positive"]] == [region["phrase"]]
        for each in (*regions, *(each for span in line["spans"] for each in span["objects"])):
            source = annotations[each["annotation_id"]]
            assert (each["bbox"], line["image_id"]) == (corners(source), source["image_id"])


def test_refcoco_lines_up_with_its_source(coco, tmp_path):
    assert export(coco, "refcoco", tmp_path / "out", "--split", "val", *RICH) == 0
    (annotations, scenes), written = sources(coco), contents(tmp_path / "out")
    instances, refs = json.loads(written["instances.json"]), pickle.loads(written["refs(unc).p"])
    general = json.loads(written["grefs(unc).json"])
    assert {each["id"]: each["name"] for each in instances["categories"]} == CATEGORIES
    assert [(each["id"], each["file_name"]) for each in instances["images"]] == [
        (id, f"{id}.jpg") for id in scenes
    ]
    assert [each["id"] for each in instances["annotations"]] == list(annotations)
    for each in instances["annotations"]:
        source = annotations[each["id"]]
        assert all(each[key] == source[key] for key in ("image_id", "category_id", "iscrowd", "bbox"))
        assert sorted(each["segmentation"][0]) == pytest.approx(sorted(source["segmentation"][0]))
        assert each["area"] == pytest.approx(source["bbox"][2] * source["bbox"][3] / 2, abs=1e-3)
    sent_ids = [each["sent_id"] for ref in refs + general for each in ref["sentences"]]
    assert sorted(sent_ids) == list(range(len(sent_ids)))
    assert len({ref["ref_id"] for ref in refs + general}) == len(refs + general)
    assert len({ref["ann_id"] for ref in refs}) == len(refs) > 200
    for ref in refs:
        assert (ref["split"], ref["category_id"]) == ("val", annotations[ref["ann_id"]]["category_id"])
        assert all(
            meant(scenes[ref["image_id"]], each["raw"]) == {str(ref["ann_id"])} for each in ref["sentences"]
        )
    assert {ref["no_target"] for ref in general} == {True, False}
    for ref in general:
        ids = {str(id) for id in ref["ann_id"] if id != -1}
        assert all(meant(scenes[ref["image_id"]], each["raw"]) == ids for each in ref["sentences"])


def test_refcoco_numbers_what_the_source_does_not(tmp_path, capsys):
    park = str(SCENES / "park_photo.json")
    assert main(["export", park, park, "--to", "refcoco", "-o", str(tmp_path / "out")]) == 0
    assert "2 images got a new id" in capsys.readouterr().err
    instances = json.loads((tmp_path / "out" / "instances.json").read_text())
    ids = [each["id"] for each in instances["annotations"]]
    assert len(set(ids)) == len(ids) and all(isinstance(id, int) for id in ids)


def test_chat_answers_with_the_boxes_of_its_source(coco, tmp_path):
    assert export(coco, "chat", tmp_path / "out.jsonl", *RICH) == 0
    assert export(coco, "chat", tmp_path / "out.json", "--pixels", *RICH) == 0
    annotations, scenes = sources(coco)
    listed = json.loads((tmp_path / "out.json").read_text())
    for records, scale in ((lines(tmp_path / "out.jsonl"), (1000 / 640, 1000 / 480)), (listed, (1, 1))):
        assert len({record["id"] for record in records}) == len(records)
        assert "[]" in [record["conversations"][1]["value"] for record in records]
        for record in records[:300]:
            question, answer = record["conversations"]
            assert (question["from"], answer["from"], question["value"].count("<image>")) == (
                "human",
                "gpt",
                1,
            )
            assert question["value"].endswith(record["text"])
            ids = sorted(meant(scenes[record["image_id"]], record["text"]), key=int)
            for id, found in zip(ids, json.loads(answer["value"]), strict=True):
                x, y, w, h = annotations[int(id)]["bbox"]
                assert found["bbox_2d"] == pytest.approx(
                    np.multiply([x, y, x + w, y + h], scale * 2), abs=0.501
                )


@pytest.mark.parametrize("ids", [["7", "3", "12"], ["a-1", "a-2", "b"]])
def test_sr3d_has_a_stimulus_that_referit3d_can_split(ids, tmp_path):
    spots = [("office chair", 0), ("office chair", 4), ("t-shirt", 4.7)]
    objects = [
        {"id": id, "label": label, "center": [x, 0, 0.4], "size": [0.6, 0.6, 0.8]}
        for id, (label, x) in zip(ids, spots, strict=True)
    ]
    (tmp_path / "room.json").write_text(json.dumps({"id": "=my-room", "objects": objects}))
    assert export(tmp_path / "room.json", "sr3d", tmp_path / "out.csv", "-n", "3") == 0
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    far, near, shirt = (7, 3, 12) if ids[0] == "7" else (0, 1, 2)
    for row in rows:
        _, label, count, target, *distractors = row["stimulus_id"].split("-")
        assert (int(count), target) == (len(distractors) + 1, row["target_id"])
        assert literal_eval(row["distractor_ids"]) == list(map(int, distractors))
        assert label in ("office_chair", "t_shirt") and row["scan_id"] == "'=my-room"
        assert literal_eval(row["tokens"])[0] == row["utterance"].split()[0]
    row = next(row for row in rows if row["reference_type"] == "farthest")
    assert [literal_eval(row[key]) for key in ("target_id", "distractor_ids", "anchor_ids")] == [
        far,
        [near],
        [shirt],
    ]
    assert (row["coarse_reference_type"], row["anchors_types"]) == ("horizontal", "['t-shirt']")


@pytest.mark.parametrize("layout", ["odvg", "refcoco"])
def test_any_number_of_jobs_writes_the_same_bytes(layout, coco, tmp_path):
    for name, options in (("one", []), ("two", ["--jobs", "2"]), ("other", ["--seed", "1"])):
        assert export(coco, layout, tmp_path / name, *RICH, *options) == 0
    assert contents(tmp_path / "one") == contents(tmp_path / "two") != contents(tmp_path / "other")


def test_dask_writes_the_same_bytes(coco, tmp_path):
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 1, "threads_per_worker": 1, "processes": False, "dashboard_address": None}
    with distributed.LocalCluster(**settings, protocol="tcp://", host="127.0.0.1") as cluster:
        assert export(coco, "refcoco", tmp_path / "dask", "--dask", cluster.scheduler_address) == 0
    assert export(coco, "refcoco", tmp_path / "here") == 0
    assert contents(tmp_path / "dask") == contents(tmp_path / "here")


@pytest.mark.parametrize("layout", ["odvg", "refcoco"])
def test_a_failed_run_replaces_nothing(layout, tmp_path, capsys):
    park, room, out = SCENES / "park_photo.json", SCENES / "office.json", tmp_path / "out"
    assert export(room, layout, out) == 2
    assert "is a layout for images" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
    assert export(park, layout, out) == 0
    earlier = contents(out)

    def interrupted(outcomes):
        yield from outcomes
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export_scenes(find_scenes(park), layout, out, Recipe(n=3), watch=interrupted)
    assert export(park, layout, out, "--min-area", "1") == 2
    assert contents(out) == earlier
    assert export(park, layout, out, str(room), "-n", "3") == 2
    if layout == "odvg":
        assert contents(out) == earlier
        assert len(lines(tmp_path / "out.partial")) > len(lines(out))
    else:
        assert earlier.items() < contents(out).items() and len(contents(out)) == 6
        assert pickle.loads(contents(out)["refs(unc).partial.p"])


def test_an_image_needs_a_size(tmp_path, capsys):
    source, out = tmp_path / "boxes.csv", tmp_path / "out.jsonl"
    source.write_text("filename,class,xmin,ymin,xmax,ymax\na.jpg,dog,10,20,210,220\n")
    assert export(source, "odvg", out) == 2
    assert "--image-size" in capsys.readouterr().err
    assert export(source, "odvg", out, "--image-size", "640", "480") == 0
    [line] = lines(out)
    assert (line["filename"], line["width"], line["height"]) == ("a.jpg", 640, 480)
    assert line["grounding"]["regions"][0]["bbox"] == [10, 20, 210, 220]


def test_an_input_is_never_replaced(coco, tmp_path, capsys):
    source = coco.rename(tmp_path / "instances.json")
    before = source.read_bytes()
    assert export(source, "refcoco", tmp_path) == export(source, "odvg", source) == 2
    assert capsys.readouterr().err.count("is one of the inputs") == 2
    assert source.read_bytes() == before


def test_describe_varies_with_a_seed(capsys):
    def said(*options):
        assert main(["describe", str(SCENES / "park_photo.json"), "-n", "3", "--json", *options]) == 0
        return capsys.readouterr().out

    assert said() != said("--seed", "1") == said("--seed", "1") != said("--seed", "2")
