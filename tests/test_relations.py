"""Literal truth, on scenes that are worked out by hand."""

from math import cos, radians, sin

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from rooms import random_scene, thing, walls

from spatial_gen import Object, Pose, Scene, resolve, true_relations
from spatial_gen.world.index import index_of
from spatial_gen.world.levels import CLEAR

NORTHWARD = Pose((0, -5), 90)


def said(*things, space="room", viewpoint=None):
    scene = Scene("s", things, space, viewpoint)
    return {(fact.object, fact.relation, *fact.landmarks) for fact in true_relations(scene)}


def clearly(scene, kind, name):
    index = index_of(scene)
    return {id for id, level in zip(index.ids, index.levels(kind, name), strict=True) if level == CLEAR}


TABLE = thing("table", "table", 0, 0, (1.4, 0.8, 0.75))
CHAIR = thing("chair", "chair", 3, 3, (0.5, 0.5, 0.9))


@pytest.mark.parametrize(
    ("z", "relation"), [(0.75, "on"), (0.78, "on"), (0.71, "on"), (1.4, "above"), (0, "below")]
)
def test_heights_over_a_table(z, relation):
    found = said(TABLE, CHAIR, thing("box", "box", 0.2, 0, (0.2, 0.2, 0.2), z))
    vertical = {
        name for name in ("on", "above", "below", "inside", "next to") if ("box", name, "table") in found
    }
    assert vertical == {relation}


@pytest.mark.parametrize(
    ("label", "size", "z", "relation"),
    [
        ("bed", (2, 1.5, 1.1), 0.55, "on"),  # the headboard makes the box tall
        ("bookshelf", (1, 0.4, 2), 0.8, "on"),
        ("refrigerator", (0.7, 0.7, 1.8), 0.8, "inside"),
        ("gizmo", (1, 1, 1), 0.3, "inside"),
        ("bed", (2, 1.5, 1.1), 0, "below"),
    ],
)
def test_within_a_box(label, size, z, relation):
    found = said(CHAIR, thing("host", label, 0, 0, size), thing("bag", "bag", 0, 0, (0.3, 0.2, 0.15), z))
    assert {name for name in ("on", "inside", "below") if ("bag", name, "host") in found} == {relation}


def test_a_chair_that_lost_its_legs_is_at_the_table_and_carries_no_keyboard():
    seat = thing("seat", "chair", 0, -0.2, (0.5, 0.5, 0.45), 0.45)
    found = said(TABLE, seat, thing("keys", "keyboard", 0, -0.2, (0.4, 0.15, 0.03), 0.75))
    assert {("seat", "at", "table"), ("keys", "on", "table"), ("table", "supporting", "keys")} <= found
    assert not {("seat", "on", "table"), ("seat", "below", "table"), ("keys", "on", "seat")} & found


def test_hanging_and_on_a_lower_shelf():
    rail, towel = (
        thing("rail", "towel holder", 5, 0, (0.6, 0.1, 0.05), 1),
        thing("towel", "towel", 5, 0.03, (0.5, 0.05, 0.6), 0.45),
    )
    found = said(TABLE, CHAIR, rail, towel, thing("jar", "jar", 0, 0, (0.1, 0.1, 0.1), 0.3))
    assert {fact for fact in found if fact[1] == "on"} == {("towel", "on", "rail"), ("jar", "on", "table")}


def test_what_is_in_one_drawer_is_not_on_the_next():
    drawers = [thing(id, "drawer", 0, 0, (0.5, 0.5, 0.2), z) for id, z in (("low", 0.3), ("high", 0.5))]
    found = said(CHAIR, *drawers, thing("fork", "fork", 0, 0, (0.2, 0.03, 0.01), 0.51))
    assert {fact for fact in found if fact[0] == "fork" and fact[1] in ("on", "inside")} == {
        ("fork", "inside", "high")
    }


def test_one_stack_has_no_rows():
    scene = Scene("s", [thing(str(z), "block", 0, 0, z=z / 2) for z in range(4)])
    assert clearly(scene, "place", "in the bottom row") == set()


def test_the_footprint_decides_and_not_its_bounds():
    corner = shapely.Polygon([(0, 0), (2, 0), (2, 0.6), (0.6, 0.6), (0.6, 2), (0, 2)])
    mugs = (
        thing(id, "mug", x, y, (0.1, 0.1, 0.1), 0.75)
        for id, x, y in (("over", 1.5, 0.3), ("beside", 1.5, 1.5))
    )
    found = said(Object("desk", "desk", corner, (0, 0.75)), *mugs)
    assert ("over", "on", "desk") in found
    assert ("beside", "on", "desk") not in found


@pytest.mark.parametrize("scale", [0.05, 1, 40])
def test_nearness_follows_the_size_of_things(scale):
    row = [thing(str(x), "block", x * scale, 0, (0.5 * scale,) * 3) for x in (0, 0.6, 1.7, 6)]
    found = {fact for fact in said(*row) if fact[0] == "0.6" and fact[1] in ("next to", "near")}
    assert found == {("0.6", "next to", "0"), ("0.6", "near", "1.7")}


@pytest.mark.parametrize(
    ("heading", "relation"), [(90, "right of"), (270, "left of"), (0, "behind"), (180, "in front of")]
)
def test_directions_are_the_viewers(heading, relation):
    found = said(
        thing("a", "box", 1, 0),
        thing("b", "bin", 0, 0),
        viewpoint=Pose((-3 * cos(radians(heading)), -3 * sin(radians(heading))), heading),
    )
    assert {
        name for name in ("left of", "right of", "in front of", "behind") if ("a", name, "b") in found
    } == {relation}


def test_no_viewpoint_no_left():
    assert not {fact[1] for fact in said(thing("a", "box", 1, 0), thing("b", "bin", 0, 0))} & {
        "left of",
        "right of",
    }


@pytest.mark.parametrize(
    ("x", "y", "relation"),
    [
        (0, -0.8, "at the front of"),
        (0, 0.8, "at the back of"),
        (0.8, 0, "on the own left of"),
        (-0.8, 0, "on the own right of"),
    ],
)
def test_a_landmarks_own_sides(x, y, relation):
    """Whoever sits on a chair that faces south has the east on their left."""
    found = said(thing("seat", "chair", 0, 0, front=270), thing("bag", "bag", x, y))
    assert {fact[1] for fact in found if fact[0] == "bag"} - {"next to", "near"} == {relation}


def test_between_and_closest():
    things = [
        thing("a", "bin", 0, 0),
        thing("b", "chair", 1, 0),
        thing("c", "lamp", 2, 0),
        thing("d", "chair", 1, 4),
    ]
    found = said(*things)
    assert {fact[0] for fact in found if fact[1] == "between"} == {"b"}
    assert {("b", "closest to", "a"), ("d", "farthest from", "a")} <= found


def test_across_a_room():
    door, window = (
        thing("door", "door", 2, 0.05, (0.9, 0.1, 2)),
        thing("window", "window", 2, 3.95, (1, 0.1, 1), 1),
    )
    assert ("door", "across from", "window") in said(*walls(4, 4), door, window, CHAIR)


def test_places_in_a_room():
    things = [
        thing("corner", "plant", 0.3, 0.3),
        thing("side", "plant", 2.5, 0.27),
        thing("middle", "plant", 2.5, 2.5),
        thing("hung", "picture", 2.5, 4.98, (0.6, 0.04, 0.5), 1.4),
    ]
    scene = Scene("s", [*walls(5, 5), *things])
    assert clearly(scene, "place", "in the corner") == {"corner"}
    assert clearly(scene, "place", "against the wall") == {"corner", "side"}
    assert clearly(scene, "place", "in the middle of the room") == {"middle"}
    assert clearly(scene, "place", "on the wall") == {"hung"}


def test_rows_of_a_grid():
    grid = [
        thing(f"{x}{z}", "picture", x * 0.6, 0, (0.5, 0.04, 0.4), 0.5 + z * 0.5)
        for x in range(2)
        for z in range(3)
    ]
    scene = Scene("s", grid)
    assert clearly(scene, "place", "in the top row") == {"02", "12"}
    assert clearly(scene, "place", "in the middle row") == {"01", "11"}


def test_places_along_a_row():
    row = [thing(str(x), "chair", x * 0.7, 0) for x in range(5)]
    scene = Scene("s", [*row, thing("back", "chair", 1.4, 0.8)], viewpoint=NORTHWARD)
    for words, meant in (("second from the left", "1"), ("second from the right", "3")):
        assert resolve(scene, f"the chair {words}", listener="literal").candidates == ((meant, 1),)
    for words, meant in (("just", "1"), ("two places", "2"), ("three places", "3")):  # right, or not acted on
        assert resolve(scene, f"the chair {words} to the right of the leftmost chair").referents in (
            (),
            (meant,),
        )


def test_colours():
    colors = {"a": "#d01818", "b": "Red", "c": "navy", "d": "#2040c0", "e": "#6b5f55", "f": None}
    scene = Scene("s", [thing(id, "mug", x, 0, color=color) for x, (id, color) in enumerate(colors.items())])
    assert clearly(scene, "color", "red") == {"a", "b"}
    assert clearly(scene, "color", "blue") == {"c", "d"}
    assert clearly(scene, "color", "brown") == clearly(scene, "color", "gray") == set()


def test_an_image_has_y_down_and_no_depth():
    found = said(
        thing("kite", "kite", 100, 50, (40, 40)), thing("boy", "person", 100, 120, (40, 80)), space="image"
    )
    assert {("kite", "above", "boy"), ("boy", "below", "kite")} <= found
    assert not {fact[1] for fact in found} & {"on", "inside", "behind", "in front of"}


def test_a_map_speaks_in_compass_points():
    road = Object("road", "road", shapely.LineString([(-200, -30), (300, -30)]))
    found = said(
        thing("hall", "hall", 0, 0, (10, 10)), thing("bench", "bench", 0, 25, (2, 1)), road, space="map"
    )
    assert {("bench", "north of", "hall"), ("hall", "south of", "bench")} <= found
    assert ("hall", "west of", "road") not in found  # only of its midpoint


def test_floors_keep_things_apart():
    up, down = (
        thing("up", "kiosk", 0, 0, (3, 3), region="level 1"),
        thing("down", "bench", 2, 0, (1, 1), region="level 0"),
    )
    assert said(up, down, space="map") == set()


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 10_000), st.sampled_from(["room", "image", "map"]))
def test_nothing_is_both_a_relation_and_its_opposite(seed, space):
    scene = random_scene(seed, 10, space)
    found = said(*scene.objects, space=space, viewpoint=scene.viewpoint)
    opposites = [
        ("above", "below"),
        ("left of", "right of"),
        ("in front of", "behind"),
        ("north of", "south of"),
    ]
    for figure, relation, *landmarks in found:
        assert figure not in landmarks
        assert not any(relation == one and (figure, other, *landmarks) in found for one, other in opposites)
        if relation in ("on", "inside", "above", "left of", "north of"):
            assert (landmarks[0], relation, figure) not in found


def fitting(scene, text):
    return sorted(id for id, _ in resolve(scene, text, listener="literal").candidates)


def test_what_is_sunk_in_a_scanned_table_is_on_it():
    scene = Scene(
        "s",
        [
            thing("table", "table", 0, 0, (2.4, 1.2, 0.25), 0.65),  # its box takes in some clutter
            thing("chair", "chair", -0.8, -0.5, (0.6, 0.6, 0.88)),
            thing("k1", "keyboard", -0.8, -0.4, (0.45, 0.18, 0.03), 0.73),
            thing("k2", "keyboard", 0.8, -0.4, (0.45, 0.18, 0.03), 0.73),
            thing("m1", "monitor", -0.8, 0.2, (0.6, 0.2, 0.45), 0.73),
            thing("m2", "monitor", 0.8, 0.2, (0.4, 0.2, 0.4), 0.73),
            thing("m3", "monitor", 0, 0.2, (0.6, 0.2, 0.45)),
        ],
    )
    assert fitting(scene, "the keyboard on the table") == ["k1", "k2"]
    assert fitting(scene, "the monitor on the table") == ["m1", "m2"]
    assert ("k1", "on", "chair") not in said(*scene.objects)


def test_all_of_a_stack_is_on_what_carries_it():
    colors = "red", "blue", "green", "yellow"
    stack = [thing(c, "box", 0, 0, (0.6, 0.6, 0.4), 0.15 + 0.4 * n, color=c) for n, c in enumerate(colors)]
    pallets = [thing(id, "pallet", x, 0, (1.2, 1, 0.15)) for id, x in (("full", 0), ("empty", 3))]
    scene = Scene("s", [*pallets, *stack, thing("loose", "box", 0, 3)])
    assert fitting(scene, "the box on a pallet") == sorted(colors)
    assert fitting(scene, "the pallet with the yellow box on it") == ["full"]
    assert fitting(scene, "the box on the red box") == ["blue"]


@pytest.mark.parametrize(("z", "hangs"), [(1.9, True), (0.9, False)])
def test_nothing_hangs_on_a_wall_from_below_it(z, hangs):
    lintel = thing("wall", "wall", 0, 0, (2, 0.1, 0.8), z=1.7)
    found = said(lintel, CHAIR, TABLE, thing("p", "picture", 0, 0.04, (0.4, 0.04, 0.3), z))
    assert (("wall", "supporting", "p") in found) == hangs


def test_a_pillow_sunk_into_another_may_be_on_it():
    size = 0.4, 0.6, 0.2
    pillows = [
        thing(id, "pillow", x, 0, size, z)
        for id, x, z in (("a", 0, 0.6), ("b", 0, 0.8), ("c", 1, 0.6), ("d", 1, 0.66))
    ]
    heard = resolve(Scene("s", [TABLE, CHAIR, *pillows]), "the pillow on another pillow", listener="literal")
    assert {id for id, _ in heard.candidates} == {"b", "d"}
