"""People's English: the tree that each construction is read as. The sentences are model-written."""

import random

import pytest
from msgspec.structs import replace

from spatial_gen.english import realise
from spatial_gen.english.parser import MAX_LENGTH, parse, read
from spatial_gen.english.realiser import phrase_text
from spatial_gen.english.tree import IT, SOMETHING, Modifier, Noun, Phrase, Utterance
from spatial_gen.english.vocabulary import Vocabulary
from spatial_gen.english.words import MEANINGS, words_of
from spatial_gen.errors import InputError

LABELS = (
    "office chair|office chair|office chair|desk|desk|couch|door|window|window|lamp|lamp|bookshelf|wall|floor"
)
ROOM = Vocabulary(LABELS.split("|"), ids=["3", "lamp-2"], regions=["study"], space="room")
KITCHEN = Vocabulary(
    [
        "cup",
        "cup",
        "cup",
        "bowl",
        "apple",
        "orange juice",
        "table",
        "table",
        "box",
        "sink",
        "drawer",
        "faucet",
        "fridge",
        "door",
        "key chain",
        "gate 3",
    ],
    attributes=["open", "closed", "wooden"],
    space="room",
)
PHOTO = Vocabulary(["person", "person", "bottle", "horse"], space="image")
STATION = Vocabulary(
    ["road", "shop", "shop", "toilets", "platform"],
    names=["Mill Road", "Marks & Spencer", "McDonald's", "Café Léa"],
    regions=["level 0", "level -1"],
    refs=["5"],
    space="map",
)

READINGS = [
    ("Please pick the lamp that's beside the sofa.", "the lamp next to the sofa"),
    ("I want a lamp. It is near the door.", "one of the lamps near the door"),
    ("teh lammp closest to the book shelf", "the lamp closest to the bookshelf"),
    ("the lamp nearest the windwo", "the lamp closest to the window"),
    ("the closest lamp to the door", "the lamp closest to the door"),
    ("the third chair from the door", "the chair third closest to the door"),
    ("2nd chair from the left", "the second chair from the left"),
    ("the larger of the two desks", "the larger desk"),
    ("Of the three chairs, take the middle one", "the middle chair"),
    ("There are two desks. Choose the one with a lamp on top.", "the desk with a lamp on it"),
    ("the desk with a chair under it", "the desk above a chair"),
    ("the desk with no lamp on it", "the desk not with the lamp on it"),
    ("A lamp is behind this desk", "the desk in front of a lamp"),
    (
        "the lamp by the couch, not the one by the door",
        "the lamp next to the couch and not next to the door",
    ),
    ("Not the larger desk", "the desk that is not largest"),
    ("the farthest lamp to the left", "the leftmost lamp"),
    ("the red, white, and blue lamp", "the red white blue lamp"),
    ("the chair that isn't red", "the non-red chair"),
    ("the lamp near the door and the couch", "the lamp near the door and near the couch"),
    ("the lamp in between the desks", "the lamp between the desks"),
    ("Take the lamp on the floor by the door", "the lamp on the floor next to the door"),
    ("Take the lamp on the left desk", "the lamp on the leftmost desk"),
    ("the lamp right next to the door", "the lamp next to the door"),
    ("the chair in the back left corner", "the leftmost chair at the back in the corner"),
    (
        "If you face the windows, it's the one on the far right",
        "facing the windows, the rightmost window",
    ),
    ("the left lamp when looking at the couch", "facing the couch, the leftmost lamp"),
    ("Facing the wall with two windows, the left desk", "facing the two windows, the leftmost desk"),
    ("Entering the room, the desk on the right", "with your back to the door, the desk on the right"),
    ("the lamp on my left", "from my side, the lamp on the left"),
    ("the lamp to your right", "from your side, the rightmost lamp"),
    ("Find the chair facing the window", "the chair facing the window"),
    ("Find the lamp inside the study", "the lamp in the study"),
    ("Find the desk next to 3", "the desk next to 3"),
    ("Find the desk next to 3 chairs", "the desk next to the three chairs"),
    ("Find the desk with one lamp on it", "the desk with the lamp on it"),
]


@pytest.mark.parametrize(("text", "meaning"), READINGS)
def test_reading(text, meaning):
    found = read(text, ROOM)
    assert (realise(found.heads[0]), found.unknown) == (meaning, ())


@pytest.mark.parametrize(
    ("vocabulary", "text", "meaning"),
    [
        (KITCHEN, "any cup except the green one", "one of the cups other than the green cup"),
        (KITCHEN, "every cup but the blue one", "all the cups other than the blue cup"),
        (KITCHEN, "all cups apart from the one on the table", "all the cups other than the cup on the table"),
        (KITCHEN, "the cup nowhere near the sink", "the cup not near the sink"),
        (KITCHEN, "the door that is no longer open", "the non-open door"),
        (
            KITCHEN,
            "the cup neither on the table nor in the sink",
            "the cup not on the table and not inside the sink",
        ),
        (KITCHEN, "the cup not near the door or the sink", "the cup not near the door and not near the sink"),
        (KITCHEN, "the red, blue or green cup", "the cup that is red or blue or green"),
        (KITCHEN, "the red and blue cups", "all the cups that are red or blue"),
        (KITCHEN, "the cup on the table or in the sink", "the cup that is on the table or inside the sink"),
        (KITCHEN, "the cup near the door or the sink", "the cup near the door or the sink"),
        (KITCHEN, "the cup, the bowl and the apple", "the cup; the bowl; the apple"),
        (
            KITCHEN,
            "the cup on the table and the bowl in the sink",
            "the cup on the table; the bowl inside the sink",
        ),
        (KITCHEN, "the cup that the bowl is behind", "the cup in front of the bowl"),
        (KITCHEN, "the cup about five feet away from the door", "the cup 1.524 m from the door"),
        (KITCHEN, "the shut door", "the closed door"),
        (KITCHEN, "the wood table", "the wooden table"),
        (KITCHEN, "the cup in the third row", "the cup in the third row from the front"),
        (KITCHEN, "the cup in front of me", "the cup ahead of me"),
        (KITCHEN, "the keys", "the key"),
        (KITCHEN, "apple juice", "the apple juice"),
        (KITCHEN, "pick up the orange", "the orange"),
        (KITCHEN, "gate 5", "gate 5"),
        (PHOTO, "the ;eft person", "the leftmost person"),
        (PHOTO, "leftest guyin black", "the leftmost black guy"),
        (PHOTO, "two people in black", "both people in black"),
        (PHOTO, "2nd from left", "the second thing from the left"),
        (PHOTO, "dude far right", "the rightmost dude"),
        (PHOTO, "blue shirt", "the person wearing the blue shirt"),
        (PHOTO, "man riding horse", "the man riding the horse"),
        (PHOTO, "guy in background", "the guy at the back"),
        (STATION, "McDonalds", "McDonald's"),
        (STATION, "marks and spencer", "Marks & Spencer"),
        (STATION, "cafe lea", "Café Léa"),
        (STATION, "toilets on the first floor", "the toilets on level 1"),
        (STATION, "the toilets on the ground floor", "the toilets on level 0"),
        (STATION, "the toilets in the basement", "the toilets on level -1"),
        (STATION, "the shop near platform number 7", "the shop near platform 7"),
    ],
)
def test_logic_sets_numbers_and_names(vocabulary, text, meaning):
    found = read(text, vocabulary)
    assert ("; ".join(map(realise, found.heads)), found.unknown) == (meaning, ())


@pytest.mark.parametrize(
    ("text", "action", "head", "destination"),
    [
        ("turn on the faucet", "turn on", "the faucet", None),
        ("turn the faucet off", "turn off", "the faucet", None),
        ("close the fridge", "close", "the fridge", None),
        ("polish the table", "polish", "the table", None),
        ("wipe down the table", "wipe", "the table", None),
        ("open the open door", "open", "the open door", None),
        ("pick the cup up", "pick", "the cup", None),
        ("throw away the apple in the bowl", "throw away", "the apple inside the bowl", None),
        ("move the red cup to the right", "move", "the red cup", None),
        ("put the apple in the box on the table", "put", "the apple", "inside the box on the table"),
        ("put the cup from the table in the sink", "put", "the cup on the table", "inside the sink"),
        (
            "take the cup off the table and put it in the sink",
            "put",
            "the cup on the table",
            "inside the sink",
        ),
        ("open the drawer, put the cup in it and shut the door", "put", "the cup", "inside the drawer"),
        ("put it on the left side of the table", "put", "it", "on the table"),
    ],
)
def test_commands(text, action, head, destination):
    found = read(text, KITCHEN)
    said = found.destination and phrase_text(found.destination)
    assert (found.action, realise(found.heads[0]), said) == (action, head, destination)


def test_what_is_left_for_a_conversation():
    it = Utterance(IT)
    assert parse("pick it up", KITCHEN) == it
    assert parse("the other one", KITCHEN) == Utterance(SOMETHING, excluded=(it,))
    assert parse("the blue one", KITCHEN) == Utterance(SOMETHING, (Modifier("color", "blue"),))
    found = read("No, the one behind it", KITCHEN)
    assert (found.reply, found.heads) == ("no", (Utterance(SOMETHING, (), (Phrase("behind", (it,)),)),))


def test_a_choice_between_two_nouns():
    head = parse("bowl and apple, which one is closest to me?", KITCHEN)
    assert head.noun == SOMETHING and [option.noun.word for option in head.either[0]] == ["bowl", "apple"]


def test_a_name_that_the_scene_lacks_is_not_its_class():
    assert parse("Oak Road", STATION).noun == Noun("Oak Road", "name")


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("the cup on the table by the door", ["stated", "raised"]),
        ("the cup on the box next to the door", ["stated", "raised"]),  # there is one box
        ("the cup on the table next to the door", ["stated"]),
        ("the cup on the box that is by the door", ["stated"]),
        ("the cup on the box with the apple", ["stated"]),
        ("the cup toward the door", ["loose"]),
        ("the table cup", ["hinted"]),
    ],
)
def test_roles(text, roles):
    assert [phrase.role for phrase in parse(text, KITCHEN).relations] == roles


@pytest.mark.parametrize("seed", range(4))
def test_filler_changes_nothing(seed):
    rng = random.Random(seed)
    for text, _ in READINGS:
        words = text.split()
        for _ in range(2):
            words.insert(rng.randint(0, len(words)), rng.choice(["um", "uh", "please", ", um,"]))
        opening = rng.choice(["", "Um, ", "could you ", "please bring me ", "... "])
        closing = rng.choice(["", " right now", ", thanks!", "?!", " please."])
        padded = rng.choice([str.lower, str.upper, str.title])(opening + " ".join(words) + closing)
        assert replace(read(padded, ROOM), action=None) == replace(read(text, ROOM), action=None), padded


def test_unknown_words_are_reported_and_absent_nouns_stay_in_the_tree():
    found = read("the wobbly desk near the piano", ROOM)
    assert (realise(found.heads[0]), found.unknown) == ("the desk near the piano", ("wobbly",))


@pytest.mark.parametrize("word", ["horse", "tablet", "camp", "desert", "painter", "widow"])
def test_another_word_is_not_a_misspelling(word):
    vocabulary = Vocabulary(["house", "table", "lamp", "desk", "printer", "window"])
    assert parse(f"the {word}", vocabulary).noun.word == word


@pytest.mark.parametrize(
    "text", ["Facing the three chairs, the left one", "the middle one of the three chairs"]
)
def test_the_size_of_a_group_is_kept(text):
    head = parse(text, ROOM)
    assert (head.among, head.plural) == (3, False)


@pytest.mark.parametrize("text", ["", "  ", "?!", "please"])
def test_a_text_that_describes_nothing(text):
    assert read(text, ROOM).heads == ()
    with pytest.raises(InputError, match="no description"):
        parse(text, ROOM)


def test_the_length_limit():
    assert read("the lamp" + " on a desk" * (MAX_LENGTH // 10 - 1), ROOM).heads[0].noun.word == "lamp"
    with pytest.raises(InputError, match="limit of 2,000"):
        read("x" * (MAX_LENGTH + 1), ROOM)


def word_salad(rng, nouns):
    """Runs of the grammar's own words in any order, each class about as often as any other."""
    by_class = {
        "NOUN": list(nouns),
        "other": ["zzz", "²", "٣", "20 m", "0th", "3", "\x00", "😀", "the", "it", "of"],
    }
    nodes = [("", words_of(None).root)]
    for run, node in nodes:
        nodes += [(f"{run} {word}", child) for word, child in node.items() if word != MEANINGS]
        if (meanings := node.get(MEANINGS)) and meanings[0].type != "NOUN":
            by_class.setdefault(meanings[0].type, []).append(run)
    classes = [
        *by_class.values(),
        *[by_class[name] for name in ("NOUN", "other", "RELATION", "MARK", "ADJECTIVE")] * 3,
    ]
    while True:
        yield " ".join(rng.choice(rng.choice(classes)) for _ in range(rng.choice([1, 2, 3, 5, 8, 13, 30])))


@pytest.mark.parametrize("vocabulary", [ROOM, PHOTO, STATION])
def test_any_text_has_a_reading(vocabulary):
    texts = word_salad(random.Random(0), [*LABELS.split("|"), "chairs", "one", "others", "piano", "Oak Road"])
    found = [read(next(texts), vocabulary).heads for _ in range(2000)]
    assert sum(bool([realise(head) for head in heads]) for heads in found) > 1300
