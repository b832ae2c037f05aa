"""The realiser's English, and that the parser reads it back."""

import random
import subprocess
import sys

import pytest
from msgspec.structs import replace

from spatial_gen.english import modifier_name, realise, relation_name
from spatial_gen.english.parser import parse, read
from spatial_gen.english.realiser import phrase_text, worded
from spatial_gen.english.tree import SOMETHING, Modifier, Noun, Parse, Phrase, Utterance, View
from spatial_gen.english.vocabulary import Vocabulary
from spatial_gen.lexicon import is_countable
from spatial_gen.world.comparisons import COMPARISONS
from spatial_gen.world.places import PLACES
from spatial_gen.world.relations import RELATIONS


def the(word, *said, kind="class", **fields):
    modifiers = tuple(each for each in said if isinstance(each, Modifier))
    return Utterance(
        Noun(word, kind), modifiers, tuple(each for each in said if isinstance(each, Phrase)), **fields
    )


def a(word, *said, **fields):
    return the(word, *said, definite=False, **fields)


def rel(name, *landmarks, **fields):
    return Phrase(name, landmarks, **fields)


def most(name, **fields):
    return Modifier("comparison", name, **fields)


RED, BED, DOOR, LAMP = Modifier("color", "red"), the("bed"), the("door"), the("lamp")

SAID = {
    "the books on an armchair": the("books", rel("on", a("armchair"))),
    "the mug near some books": the("mug", rel("near", a("books"))),
    "the mug near some toilet paper": the("mug", rel("near", a("toilet paper"))),
    "the chair next to another chair": the("chair", rel("next to", a("chair"))),
    "the mug near a utensil and near an LED sign": the(
        "mug", rel("near", a("utensil")), rel("near", a("LED sign"))
    ),
    "the thing on O3": Utterance(SOMETHING, (), (rel("on", the("O3", kind="id")),)),
    "the mug on something": the("mug", rel("on", Utterance(SOMETHING, definite=False))),
    "the Starbucks next to another Starbucks": the(
        "Starbucks", rel("next to", a("Starbucks", kind="name")), kind="name"
    ),
    "the bench 20 m north of Starbucks": the(
        "bench", rel("north of", the("Starbucks", kind="name"), distance=20)
    ),
    "the shelves with a lamp on them": the("shelves", rel("supporting", a("lamp"))),
    "the lamp on the bed's own left": the("lamp", rel("on the own left of", BED)),
    "the larger open red wooden box": the(
        "box",
        Modifier("attribute", "open"),
        Modifier("attribute", "wooden"),
        RED,
        most("largest", comparative=True),
    ),
    "the second chair from the left in the kitchen": the(
        "chair", Modifier("region", "kitchen"), most("leftmost", rank=2)
    ),
    "the chair on level 1": the("chair", Modifier("region", "level 1")),
    "the chair second closest to the door": the("chair", rel("closest to", DOOR, rank=2)),
    "facing the chairs, the chair on the left": the(
        "chair", most("leftmost", comparative=True), view=View("facing", the("chair", plural=True))
    ),
    "facing the bed, the lamp to the left of it": the("lamp", rel("left of", BED), view=View("facing", BED)),
    "from your side, the leftmost chair": the("chair", most("leftmost"), view=View("addressee")),
    "the mug on the table next to the door": the("mug", rel("on", the("table", rel("next to", DOOR)))),
    "the mug on the table and next to the door": the("mug", rel("on", the("table")), rel("next to", DOOR)),
    "the mug on the table that is closest to the door": the(
        "mug", rel("on", the("table", rel("closest to", DOOR)))
    ),
    "the mug on the table that is both next to the lamp and near the door": the(
        "mug", rel("on", the("table", rel("next to", LAMP), rel("near", DOOR)))
    ),
    "the mug between the bed and the lamp and near the door": the(
        "mug", rel("between", BED, LAMP), rel("near", DOOR)
    ),
    "the box on top of the wall": the("box", rel("on", the("wall"))),
    "the box on the wall": the("box", Modifier("place", "on the wall")),
    "at the table, the chair closest to the door": the(
        "chair", rel("at", the("table")), rel("closest to", DOOR)
    ),
    "on the table, the mug closest to me": the("mug", most("closest to me"), rel("on", the("table"))),
    "on the table, the second mug from the left": the(
        "mug", most("leftmost", rank=2), rel("on", the("table"))
    ),
    "in the second row from the front, the third chair from the left": the(
        "chair", Modifier("place", "in the front row", 2), most("leftmost", rank=3)
    ),
    "one of the chairs next to the door": a("chair", rel("next to", DOOR)),
    "both mugs": the("mug", plural=True, count=2),
    "the three mugs": the("mug", plural=True, count=3),
    "all the mugs on the table": the("mug", rel("on", the("table")), plural=True),
    "the books": the("books"),
    "all the books": the("book", plural=True),
    "facing the books, the red book": the("book", RED, view=View("facing", the("book", plural=True))),
    "table 5": the("table", Modifier("number", "5")),
    "the bench 100 m from the door": the("bench", rel("near", DOOR, distance=100)),
    "the bench within 50 cm of the door": the("bench", rel("within", DOOR, distance=0.5)),
    "the bench more than 1.1 km from the door": the(
        "bench", rel("within", DOOR, distance=1100, negated=True)
    ),
    "the mug on the floor": the("mug", Modifier("place", "on the floor")),
    "the mug off to my left": the("mug", Modifier("place", "off to my left")),
}
HOME = Vocabulary(
    [
        *("books", "armchair", "mug", "toilet paper", "chair", "utensil", "LED sign", "bench", "shelves"),
        *("lamp", "bed", "box", "door", "table", "wall", "book"),
    ]
    * 2,
    names=["Starbucks"],
    ids=["O3"],
    attributes=["open", "wooden"],
    regions=["kitchen", "level 1"],
)


@pytest.mark.parametrize("text", SAID)
def test_wording_and_its_reading(text):
    assert realise(SAID[text]) == text
    assert parse(text, HOME) == SAID[text]


@pytest.mark.parametrize(
    ("text", "nominals"),
    [
        ("the mug on the table next to the door", ["the mug", "the table", "the door"]),
        ("facing the bed, the lamp to the left of it", ["the bed", "the lamp", "it"]),
        ("at the table, the chair closest to the door", ["the table", "the chair", "the door"]),
        ("the shelves with a lamp on them", ["the shelves", "a lamp"]),
    ],
)
def test_spans(text, nominals):
    said, spans = worded(SAID[text])
    assert [said[start:end] for start, end, _ in spans] == nominals
    assert all(
        node.noun.word in name.replace("it", "bed") for (*_, node), name in zip(spans, nominals, strict=True)
    )


def test_a_phrase_alone():
    assert phrase_text(rel("on", the("desk"))) == "on the desk"


def test_names_in_a_meaning():
    assert modifier_name(most("largest", comparative=True)) == "largest"
    assert modifier_name(most("leftmost", rank=2)) == "second from the left"
    assert modifier_name(Modifier("region", "room 3")) == "in room 3"
    assert relation_name(rel("closest to", DOOR, rank=2)) == "second closest to"


LABELS = [
    "light",
    "orange",
    "left luggage",
    "case of water bottles",
    "bar and grill",
    "TV stand",
    "book",
    "books",
    "sheep",
    "front desk",
    "second hand shop",
    "mug",
    "cup, tall",
    "men's room",
    "椅子",
    "t-shirt",
    "toilet paper",
    "floor lamp",
    "wall clock",
    "shopping centre",
    "lift",
    "switch",
    "can",
    "sink",
    "stand",
]
NAMES = ["Fish and Chips", "The Crown", "McDonald's", "St. Mary's (old)", "Between the Lines", "Hello Kitty"]
AWKWARD = {
    "labels": LABELS * 2,
    "names": NAMES * 2,
    "ids": ["O3", "7", "mug-2", "Cabinet|+01.00|-02.5", "20"],
    "colors": ["red", "orange", "dark blue", "teal"],
    "attributes": ["wooden", "open", "large", "half full", "metal", "light"],
    "regions": ["kitchen", "room 3", "level 1", "level -1", "Anna's office", "ground floor"],
    "refs": ["5", "B12"],
}


def random_tree(rng, depth, relations=3, bare=False):
    kind = rng.choices(["class", "name", "id", "something"], [12, 2, 1, 1])[0]
    if kind == "id":
        return the(rng.choice(AWKWARD["ids"]), kind="id")
    noun = SOMETHING if kind == "something" else Noun(rng.choice(LABELS if kind == "class" else NAMES), kind)
    entry, place = rng.choice(list(COMPARISONS.values())), rng.choice(list(PLACES.values()))
    rank = rng.randint(1, 3)
    comparative = rank == 1 and entry.of_two != entry.wording and rng.random() < 0.5
    comparative = comparative and entry.of_two.format(noun=noun.word) not in LABELS  # "the front desk"
    modifiers = [
        *(Modifier("attribute", name) for name in rng.sample(AWKWARD["attributes"], 1)),
        Modifier("color", rng.choice(AWKWARD["colors"])),
        *[Modifier("number", rng.choice(AWKWARD["refs"]))] * (noun.word == "mug"),
        Modifier("region", rng.choice(AWKWARD["regions"])),
        Modifier("place", place.name, rng.randint(1, 12) if place.ordinal else 1),
        Modifier("comparison", entry.name, rank, comparative),
    ]
    count = rng.randint(0, relations) if depth and not bare else 0
    phrases = tuple(dict.fromkeys(random_phrase(rng, depth - 1) for _ in range(count)))
    chosen = tuple(m for m in modifiers if rng.random() < 0.15)
    # With a "book" and some "books", the bare "the books" is no one landmark.
    is_definite = rng.random() < 0.7 and noun.word not in ("books", "left luggage", "toilet paper")
    return Utterance(noun, chosen, phrases, definite=is_definite)


def random_phrase(rng, depth):
    entry = rng.choice(list(RELATIONS.values()))
    bare = not entry.wording.endswith("{}")
    landmarks = tuple(random_tree(rng, depth, bare=bare) for _ in range(entry.wording.count("{}")))
    if entry.seating:  # only a table has such sides
        landmarks = (replace(landmarks[0], noun=Noun("table")),)
    is_measured = entry.name == "within" or (
        (entry.family == "compass" or entry.name == "near") and rng.random() < 0.5
    )
    distance = rng.choice([0.3, 5, 20, 1500]) if is_measured else None
    return Phrase(entry.name, landmarks, rng.randint(1, 3) if entry.sign else 1, distance)


def random_view(rng, tree):
    kind = rng.choice(["facing", "facing", "from", "speaker", "addressee"])
    if kind in ("speaker", "addressee"):
        return View(kind)
    own = [phrase.landmarks[0] for phrase in tree.relations]
    group = the(rng.choice([label for label in LABELS if is_countable(label)]), plural=True)
    return View(kind, rng.choice([random_tree(rng, 1), group, *own]))


@pytest.mark.parametrize("seed", range(8))
def test_parse_inverts_realise(seed):
    rng, vocabulary = random.Random(seed), Vocabulary(**AWKWARD)
    for _ in range(250):
        tree = random_tree(rng, rng.randint(0, 2))
        if rng.random() < 0.3:
            tree = replace(tree, view=random_view(rng, tree))
        found = read(realise(tree), vocabulary)
        assert found == Parse((tree,)), realise(tree)


def test_a_new_catalogue_entry_is_said_and_read():
    program = """
from spatial_gen.world.relations import RELATIONS, Relation
RELATIONS["upwind"] = Relation("upwind", "upwind of {}", ("map",))
from spatial_gen.english import realise
from spatial_gen.english.parser import parse, Vocabulary
for text in ("the tent upwind of the fire", "Find a tent that is upwind of the fire!"):
    print(realise(parse(text, Vocabulary(["tent", "fire"]))))
"""
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert said.splitlines() == ["the tent upwind of the fire", "one of the tents upwind of the fire"]


def test_describing_does_not_load_the_parser():
    program = "import sys, spatial_gen, spatial_gen.english; sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
