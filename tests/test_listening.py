"""What a robot is told to do, and when it must not act. The sentences are model-written."""

import json
import random
from dataclasses import replace

import pytest
import shapely
from rooms import random_scene, thing, walls

import spatial_gen
from spatial_gen import Conversation, Object, Pose, Scene, SpatialGenError, resolve
from spatial_gen.cli import main
from spatial_gen.resources import GRAMMAR, SCENES

SMALL, TOP = (0.08, 0.08, 0.08), 0.75
AHEAD = Pose((0, -1, 1.4), 90)
BENCH = Scene(
    "bench",
    [
        thing("desk", "desk", 0, 0.5, (1.6, 1, TOP)),
        thing("tray", "tray", 0, 0.4, (0.25, 0.25, 0.02), z=TOP),
        thing("jarL", "jar", -0.3, 0.4, SMALL, z=TOP, color="black"),
        thing("jarR", "jar", 0.3, 0.4, SMALL, z=TOP, color="black"),
        thing("jarY", "jar", -0.3, 0.8, SMALL, z=TOP, color="yellow"),
        thing("cubeL", "cube", -0.7, 0.1, SMALL, z=TOP, color="blue"),
        thing("cubeR", "cube", 0.7, 0.1, SMALL, z=TOP, color="blue"),
        thing("cubeW", "cube", 0.1, 0.1, SMALL, z=TOP, color="white"),
        thing("basket", "basket", 0.6, 0.8, (0.25, 0.25, 0.12), z=TOP),
        thing("pear", "pear", 0.6, 0.8, SMALL, z=TOP + 0.01),
        thing("pear2", "pear", 0, 0.85, SMALL, z=TOP),
        thing("juice", "grape juice", -0.65, 0.85, SMALL, z=TOP),
        thing("sink", "sink", 3, 0.5, (0.5, 0.4, 0.2), z=0.7),
    ],
    viewpoint=AHEAD,
)
HALL = Scene(
    "hall",
    [
        thing("open", "window", 0, 5, z=1, attributes=("open",)),
        thing("shut", "window", 3, 5, z=1, attributes=("closed",)),
        thing("stool", "stool", 6, 0, attributes=("plastic",), color="#00aa00"),
        thing("couch", "couch", 0, 0, (2, 0.9, 0.8)),
        thing("near", "fan", 1.3, 0, (0.3, 0.3, 1)),
        thing("far", "fan", 9, 3, (0.3, 0.3, 1)),
        thing("tap", "faucet", 9, 6, z=1),
        thing("water", "water bottle", 6, 6),
        thing("ida", "person", 6, 3, (0.5, 0.4, 1.7), name="Ida"),
        thing("d7", "dock 7", 12, 0),
        thing("d9", "dock 9", 12, 3),
        thing("d21", "dock 21", 12, 6),
    ],
)
FIELD = Scene(
    "field",
    [
        Object("lake", "lake", shapely.box(-10, -20, 10, 0)),
        Object("close", "tent", shapely.Point(0, 8)),
        Object("distant", "tent", shapely.Point(0, 200)),
        Object("lane", "road", shapely.LineString([(50, -50), (50, 300)]), name="Ash Lane"),
        Object("west", "van", shapely.Point(-18, -10)),
        Object("east", "van", shapely.Point(18, -10)),
    ],
    "map",
)
PHOTO = Scene(
    "photo",
    [
        thing(id, label, x, 200, (80, 240), color=color)
        for id, label, x, color in (
            ("L", "person", 50, "white"),
            ("M", "person", 200, "red"),
            ("R", "person", 350, "red"),
            ("kite", "kite", 500, "red"),
        )
    ],
    "image",
)
BACKWARD = Scene(
    "backward",
    [thing("bed", "bed", 0, -4, (2, 1, 0.5)), thing("nearer", "bag", 0, -3), thing("farther", "bag", 0, -5)],
    viewpoint=AHEAD,
)
NO_VIEW = replace(BACKWARD, viewpoint=None)
OFF_CENTRE = replace(NO_VIEW, objects=[*NO_VIEW.objects, thing("lamp", "lamp", 3, 2)])
TWO_ROOMS = Scene(
    "two rooms",
    [
        *walls(6, 4),
        thing("divider", "wall", 3, 2, (0.05, 4, 2.5)),
        thing("desk", "desk", 2.4, 2, (1, 1.4, TOP)),
        thing("beyond", "bin", 3.25, 2, (0.3, 0.3, 0.4)),
        thing("beside", "bin", 1.5, 2, (0.3, 0.3, 0.4)),
    ],
)
SLAB = Scene(
    "slab",
    [
        thing("floor", "floor", 0, 0, (5, 5, 0.4), z=-0.4),
        thing("desk", "desk", 1, 1, (1, 1, TOP)),
        thing("down", "mop", -1, -1, (0.15, 0.15, 0.5)),
        thing("up", "mop", 1, 1, (0.15, 0.15, 0.5), z=TOP),
    ],
)


@pytest.mark.parametrize(
    ("scene", "text", "meant"),
    [
        (BENCH, "every jar but the yellow one", "jarL jarR"),
        (BENCH, "the cubes other than the white one", "cubeL cubeR"),
        (BENCH, "a jar that is neither black nor red", "jarY"),
        (BENCH, "pick up a jar unless it is black", "jarY"),
        (BENCH, "both blue cubes", "cubeL cubeR"),
        (BENCH, "All the black jars on the desk", "jarL jarR"),
        (BENCH, "the two black jars and the white cube", "jarL jarR cubeW"),
        (BENCH, "pick up the white cube then the yellow jar", "cubeW jarY"),
        (BENCH, "grab the white cube and grab the yellow jar", "cubeW jarY"),
        (BENCH, "the cubes more than thirty centimetres from the tray", "cubeL cubeR"),
        (BENCH, "the pear that's not in the basket", "pear2"),
        (BENCH, "pick up the yellow jar, sorry, the white cube", "cubeW"),
        (BENCH, "pick up the black jar, I mean the yellow one", "jarY"),
        (BENCH, "don't take the yellow jar, take the white cube", "cubeW"),
        (BENCH, "the basket and the tray, which is closest to me?", "tray"),
        (BENCH, "between the tray and the basket, take the one closest to the white cube", "tray"),
        (BENCH, "not the black jar but the yellow one", "jarY"),
        (BENCH, "every jar except the yellow one and the one right of the tray", "jarL"),
        (BENCH, "the jars that are either yellow or right of the tray", "jarY jarR"),
        (BENCH, "wipe the left cube using the basket", "cubeL"),
        (BENCH, "both the tray and the basket", "tray basket"),
        (BENCH, "not only the tray but also the basket", "tray basket"),
        (BENCH, "the basket or the tray, whichever is closest to me", "tray"),
        (BENCH, "a cube besides the blue ones", "cubeW"),
        (BENCH, "the jar that cannot be black", "jarY"),
        (HALL, "the open window is stuck, so use the other one", "shut"),
        (HALL, "leave the open window, get the other one", "shut"),
        (SLAB, "the mop off the floor", "up"),
        (SLAB, "the mop that isn't touching the floor", "up"),
        (FIELD, "the tent eight and a half metres from the lake", "close"),
        (HALL, "the fan nowhere near the couch", "far"),
        (HALL, "the fan anywhere but next to the couch", "far"),
        (HALL, "the fan that is not at all close to the couch", "far"),
        (HALL, "the window that is no longer closed", "open"),
        (HALL, "close the window that was left open", "open"),
        (HALL, "dock twenty-one", "d21"),
        (HALL, "docks 7 and 9", "d7 d9"),
        (FIELD, "the tent two hundred metres from the lake", "distant"),
        (FIELD, "the tent 50 m or more from the lake", "distant"),
        (FIELD, "the tent within ten yards of the lake", "close"),
        (PHOTO, "two people in red", "M R"),
        (PHOTO, "the ;eft person", "L"),
        (BACKWARD, "the bag behind the bed", "farther"),
        (BACKWARD, "the bag in front of the bed", "nearer"),
        (TWO_ROOMS, "the bin next to the desk", "beside"),
        (SLAB, "the mop on the floor", "down"),
        (SLAB, "pick the mop up off the ground", "down"),
    ],
)
def test_it_acts(scene, text, meant):
    found = resolve(scene, text)
    assert sorted(found.referents) == sorted(meant.split())
    assert found.verdict == ("several" if " " in meant else "one")


@pytest.mark.parametrize(
    ("scene", "text", "allowed"),
    [
        (BENCH, "any cube except the white one", "cubeL cubeR"),
        (BENCH, "the black or yellow jar", "jarL jarR jarY"),
        (PHOTO, "rightest guyin red", "R"),
        (PHOTO, "person 2 from left", "M"),
        (PHOTO, "guy at 9 o clock", "L"),
        (FIELD, "the van to the left of the lake", "west"),
    ],
)
def test_the_best_is_one_that_fits(scene, text, allowed):
    assert resolve(scene, text).best in allowed.split()


@pytest.mark.parametrize(
    ("scene", "text"),
    [
        (BENCH, "pick up the jar right of the basket"),
        (BENCH, "the small black jar in the sink near the tray"),
        (BENCH, "pick up the orange"),
        (BENCH, "the apple juice"),
        (BENCH, "the green cube"),
        (BENCH, "the fourth cube from the right"),
        (BENCH, "not the tray"),
        (HALL, "the wooden stool"),
        (HALL, "the red stool"),
        (HALL, "the stool between the couch and the open window"),
        (HALL, "dock 5"),
        (HALL, "dock B"),
        (HALL, "dock thirty"),
        (FIELD, "Elm Lane"),
        (FIELD, "the tent 900 m from the lake"),
    ],
)
def test_nothing_is_meant(scene, text):
    found = resolve(scene, text)
    assert (found.verdict, found.candidates) == ("none", ()) and found.reason


@pytest.mark.parametrize(
    ("scene", "text", "cause"),
    [
        (BENCH, "bring me the blue cube", "more than one cube"),
        (BENCH, "move the blue cube to the right", "more than one cube"),
        (BENCH, "move the blue cube 10 cm to the left", "more than one cube"),
        (BENCH, "grab the black jar right now", "more than one jar"),
        (BENCH, "both jars", "you asked for two, and three fit"),
        (BENCH, "the tray liner", '"liner"'),
        (BENCH, "the guava juice", '"guava"'),
        (BENCH, "the basket without a pear", "it looks as if"),
        (BENCH, "a couple of jars", "you asked for two"),
        (BENCH, "a few jars", "how many"),
        (BENCH, "the jar that is not dirty", "cannot tell"),
        (BENCH, "slice the pear with the basket", "more than one pear"),
        (HALL, "the beer bottle", "closest match"),
        (BENCH, "the cube not on the left", "cube"),
        (BENCH, "get the tray out of the sink", "not clear"),
        (BENCH, "the pear that fell out of the basket", '"fell"'),
        (BENCH, "the second tray", "not clear"),
        (HALL, "the stool next to the walrus", "there is no walrus"),
        (HALL, "the stool in the shed", "there is no shed"),
        (HALL, "the stool in the couch", "not clear"),
        (HALL, "the fan shunning the couch", '"shunning"'),
        (HALL, "the fan taller than the couch", '"than"'),
        (NO_VIEW, "the bag in front of the bed", "where you stand"),
        (OFF_CENTRE, "the bag behind the bed", "where you stand"),
        (OFF_CENTRE, "the left bag", "where you stand"),
    ],
)
def test_it_asks_first(scene, text, cause):
    found = resolve(scene, text)
    assert (found.verdict, found.referents) == ("unsure", ()) and cause in found.reason
    assert 1 <= len(found.question.options) <= 3 and found.question.text.endswith("?")


@pytest.mark.parametrize(
    ("scene", "text", "action", "meant", "goal"),
    [
        (HALL, "turn on the faucet", "turn on", "tap", None),
        (HALL, "turn the fan by the couch off", "turn off", "near", None),
        (HALL, "descale the tap", "descale", "tap", None),
        (HALL, "look behind the couch", "look behind", "couch", None),
        (HALL, "push the fan next to the couch", "push", "near", None),
        (HALL, "bring Ida the stool", "bring", "stool", "near ida"),
        (HALL, "follow Ida", "follow", "ida", None),
        (HALL, "fetch Ida's stool", "fetch", "stool", None),
        (BENCH, "put the yellow jar back on the tray", "put", "jarY", "on tray"),
        (BENCH, "take the yellow jar back to the sink", "take", "jarY", "near sink"),
        (BENCH, "I want you to put the tray in the sink", "put", "tray", "inside sink"),
        (BENCH, "grab tray, put in sink", "put", "tray", "inside sink"),
        (BENCH, "in the sink, put the tray", "put", "tray", "inside sink"),
        (BENCH, "go to the basket and empty it", "empty", "basket", None),
        (BENCH, "put the left blue cube on the right one", "put", "cubeL", "on cubeR"),
        (BENCH, "throw away the pear in the basket", "throw away", "pear", None),
        (BENCH, "put the yellow jar in the sink", "put", "jarY", "inside sink"),
        (BENCH, "rinse the yellow jar in the sink", "rinse", "jarY", "inside sink"),
        (BENCH, "lob the white cube into the basket", "lob", "cubeW", "inside basket"),
        (BENCH, "put the pear in the basket on the tray", "put", "pear", "on tray"),
        (BENCH, "put the white cube in the basket on the desk", "put", "cubeW", "inside basket"),
        (BENCH, "put the white cube in the basket, sorry, the sink", "put", "cubeW", "inside sink"),
        (BENCH, "put the white cube 10 cm behind the tray", "put", "cubeW", "behind tray"),
        (BENCH, "put the white cube on the tray and the yellow jar in the sink", "put", "cubeW", "on tray"),
    ],
)
def test_commands(scene, text, action, meant, goal):
    found = resolve(scene, text)
    where = found.destination and " ".join([found.destination.relation, *found.destination.referents])
    assert (found.action, found.referents, where) == (action, (meant,), goal)


def test_what_is_not_used_is_named():
    assert resolve(BENCH, "the chipped yellow jar").ignored == ("chipped",)
    assert resolve(BENCH, "put the tray over there").ignored == ("there",)
    second_errand = resolve(BENCH, "put the white cube on the tray, then put the yellow jar in the sink")
    assert {"yellow", "jar", "sink"} <= set(second_errand.ignored)


def test_the_view_is_stated_only_where_it_counts():
    assert resolve(BENCH, "the jar right of the tray").view == {"heading": 90}
    assert resolve(NO_VIEW, "the bag in front of the bed").view and not resolve(BENCH, "the tray").view


def test_a_crowd_is_asked_about_in_groups():
    cups = [thing(f"{x}{y}", "cup", x, y, SMALL) for x in range(6) for y in range(3)]
    for viewpoint in (AHEAD, None):
        question = resolve(
            Scene("cups", [*cups, thing("k", "kettle", -1, 0)], viewpoint=viewpoint), "the cup"
        ).question
        assert sum(len(option.ids) for option in question.options) > 3


@pytest.mark.parametrize(
    "turns",
    [
        [("pick up the jar", ""), ("black", ""), ("left", "jarL"), ("no, the other one", "jarR")],
        [("the black jar on the left", "jarL"), ("no, the one behind it", "jarY"), ("wipe it", "jarY")],
        [("take the blue cube", ""), ("both", "cubeL cubeR"), ("put them in the sink", "cubeL cubeR")],
        [("take the pear", ""), ("not the one in the basket", "pear2")],
        [("take the pear", ""), ("the red one in the sink", ""), ("the one in the basket", "pear")],
        [("take the pear", ""), ("never mind", ""), ("both", "")],
        [("the basket", "basket"), ("the pear in it", "pear"), ("the other one", "pear2")],
    ],
)
def test_conversations(turns):
    talk = Conversation(BENCH)
    assert [(text, " ".join(sorted(talk.hear(text).referents))) for text, _ in turns] == turns


def test_an_answer_need_only_fit_better_than_the_other_options():
    talk = Conversation(spatial_gen.load(SCENES / "living_room.json"))
    assert talk.hear("pick up the mug").verdict == "unsure"
    assert talk.hear("the one by the window").referents == ("mug-2",)


def test_a_destination_is_asked_about_and_remembered():
    talk = Conversation(BENCH)
    assert talk.hear("put the white cube next to the jar").destination.verdict == "unsure"
    assert talk.hear("the yellow one").destination.referents == ("jarY",)
    talk.hear("now the tray")
    again = talk.hear("put it there too")
    assert (again.referents, again.destination.referents) == (("tray",), ("jarY",))


def test_the_scene_may_change_between_turns():
    talk, rest = Conversation(BENCH), [each for each in BENCH.objects if each.id != "jarL"]
    talk.hear("pick up the black jar")
    moved = replace(BENCH, objects=[*rest, thing("jarL", "jar", 0.5, 0.4, SMALL, z=TOP, color="black")])
    assert talk.hear("the one on the right", moved).referents == ("jarL",)
    assert talk.hear("put it down", replace(BENCH, objects=rest)).verdict == "none"


@pytest.fixture
def bench_file(tmp_path):
    (tmp_path / "bench.json").write_text(json.dumps(spatial_gen.scene_to_json(BENCH)))
    return str(tmp_path / "bench.json")


def test_conversations_in_a_file(bench_file, tmp_path, capsys):
    turns = [(1, "take the jar"), (2, "take the cube"), (1, "the yellow one"), (2, "the white one")]
    lines = [json.dumps({"dialogue": number, "utterance": text}) for number, text in turns]
    (tmp_path / "q.jsonl").write_text("\n".join(lines))
    assert main(["resolve", "--json", bench_file, "--queries", str(tmp_path / "q.jsonl")]) == 0
    heard = [json.loads(line)["referents"] for line in capsys.readouterr().out.splitlines()]
    assert heard == [[], [], ["jarY"], ["cubeW"]]


def test_a_conversation_at_the_prompt(bench_file, monkeypatch, capsys):
    typed = iter(["put the jar in the sink", "the yellow one", ""])
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: next(typed))
    assert main(["resolve", bench_file]) == 0
    asked, done = capsys.readouterr().out.splitlines()
    assert asked.endswith("?") and done == "put jarY inside sink"


@pytest.mark.parametrize("place", range(3))
def test_options_may_stand_anywhere(bench_file, place, capsys):
    words = [bench_file, "the tray"]
    words[place:place] = ["--listener", "literal", "--json"]
    assert main(["resolve", *words]) == 0
    assert json.loads(capsys.readouterr().out)["referents"] == ["tray"]


@pytest.mark.parametrize(
    "call",
    [
        lambda: resolve(BENCH, None),
        lambda: resolve(None, "the tray"),
        lambda: resolve("bench.json", "the tray"),
        lambda: resolve(BENCH, "the tray", listener=["literal"]),
        lambda: resolve(BENCH, "the tray", model=3),
        lambda: resolve(BENCH, "the tray", model="no such model.json"),
        lambda: resolve(BENCH, "the tray", depth="deep"),
        lambda: resolve(BENCH, "the tray", depth=None),
        lambda: resolve(BENCH, "the tray", depth=1, top_k="few"),
        lambda: Conversation().hear("the tray"),
        lambda: Conversation(BENCH).hear(b"the tray"),
        lambda: Conversation("bench.json").hear("the tray"),
        lambda: spatial_gen.resolve_queries(BENCH, None),
        lambda: spatial_gen.resolve_queries(None, SCENES / "corpus" / "utterances.jsonl"),
    ],
)
def test_wrong_arguments(call):
    with pytest.raises(SpatialGenError):
        call()


@pytest.mark.parametrize("path", [GRAMMAR / "model.json", str(GRAMMAR / "model.json")])
def test_a_path_is_taken_for_a_model(path):
    expected = resolve(BENCH, "the jar")
    assert (
        resolve(BENCH, "the jar", model=path) == Conversation(BENCH, model=path).hear("the jar") == expected
    )


FILLED = [
    "um, {}",
    "{}, please",
    "Could you find me {}?",
    "ok, uh... {}, thanks!",
    "bring me {} right now",
    "{}.",
]
PEOPLES = [
    "the box on the right",
    "the chair closest to the lamp",
    "the left one of the boxes",
    "the big table, not the one by the door",
    "a lamp that has a box next to it",
    "the red chair. It is far from the door",
]


@pytest.mark.parametrize("seed", range(4))
def test_filler_changes_no_answer(seed):
    scene, rng = random_scene(seed, n=40, side=7.0), random.Random(seed)
    for text in [*(said.text for said in spatial_gen.describe_all(scene)), *PEOPLES]:
        plain, words = resolve(scene, text), text.split()
        words.insert(rng.randrange(len(words)), rng.choice(["um", "uh,"]))
        for filled in [*(each.format(text) for each in FILLED), text.upper(), " ".join(words)]:
            found = resolve(scene, filled)
            assert (found.verdict, found.candidates) == (plain.verdict, plain.candidates), filled


@pytest.mark.parametrize("verb", ["get", "pick up", "grab", "find", "turn on"])
@pytest.mark.parametrize(
    "text",
    [
        "facing the whiteboard, the leftmost wall",
        "on the shelf, the binder closest to the door",
        "facing the whiteboard, at the desk, the chair on the left",
    ],
)
def test_a_verb_may_stand_before_a_fronted_phrase(verb, text):
    office = spatial_gen.load(SCENES / "office.json")
    plain, commanded = resolve(office, text), resolve(office, f"{verb} {text}")
    assert (commanded.utterance, commanded.candidates) == (plain.utterance, plain.candidates)
    assert commanded.action == verb.removesuffix(" up")
