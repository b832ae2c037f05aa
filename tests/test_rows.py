"""Rows and grids, worked by hand. An id is a row and then a place in it, each counted from 0."""

import re

import pytest
from rooms import chair, thing, walls

from spatial_gen import Pose, Scene, describe_all, resolve

FROM_THE_SOUTH = Pose((0, -4), 90)


def fitting(scene, text):
    return sorted(id for id, _ in resolve(scene, text, listener="literal").candidates)


def row(number, length):
    return [f"{number}{place}" for place in range(length)]


def unique_texts(scene):
    return {each.text: each.target for each in describe_all(scene, n=1000) if each.unique}


def classroom(board_y):
    """Three rows of four, from north to south, and a board on the north or the south wall."""
    seats = [chair(f"{r}{place}", 2 + 0.7 * place, 5.2 - 1.2 * r) for r in range(3) for place in range(4)]
    return Scene("s", [*walls(6, 8), thing("board", "whiteboard", 3, board_y, (3, 0.05, 1.2), 1), *seats])


@pytest.mark.parametrize(("board_y", "front", "back"), [(7.97, 0, 2), (0.03, 2, 0)])
def test_the_front_row_is_the_one_by_the_board(board_y, front, back):
    scene = classroom(board_y)
    assert fitting(scene, "the chair in the front row") == row(front, 4)
    assert fitting(scene, "the chair in the middle row") == row(1, 4)
    assert fitting(scene, "the chair in the back row") == row(back, 4)


@pytest.mark.parametrize(("board_y", "meant"), [(7.97, "01"), (0.03, "22")])
def test_every_seat_of_a_classroom_has_a_text(board_y, meant):
    scene = classroom(board_y)
    said = unique_texts(scene)
    assert said["facing the whiteboard, in the front row, the second chair from the left"] == meant
    assert set(said.values()) >= {*row(0, 4), *row(1, 4), *row(2, 4)}


def test_a_hall_has_a_row_and_a_seat_for_every_chair():
    seats = [chair(f"{r}{place}", 0.6 * place - 2.1, r, front=270) for r in range(8) for place in range(8)]
    scene = Scene("s", seats, viewpoint=FROM_THE_SOUTH)
    said = describe_all(scene)
    assert all(each.unique and resolve(scene, each.text).referents == (each.target,) for each in said)
    assert fitting(scene, "in the third row from the front, the second chair from the left") == ["21"]
    assert fitting(scene, "in the second row from the back, the fourth chair from the right") == ["64"]


@pytest.mark.parametrize(("viewpoint", "left"), [(FROM_THE_SOUTH, 0), (Pose((0, 6), 270), 1)])
def test_rows_along_a_view_are_left_and_right(viewpoint, left):
    seats = [chair(f"{r}{place}", 1.6 * r - 0.8, 0.7 * place) for r in range(2) for place in range(4)]
    scene = Scene("s", seats, viewpoint=viewpoint)
    assert fitting(scene, "the chair in the left row") == row(left, 4)
    assert fitting(scene, "the chair in the right row") == row(1 - left, 4)
    assert unique_texts(scene)["in the left row, the second chair from the near end"] == ("01", "12")[left]


def test_the_sides_of_a_table():
    seats = [chair(f"{r}{place}", 1.6 * r - 0.8, 0.7 * place) for r in range(2) for place in range(3)]
    ends = chair("near", 0, -0.7), chair("far", 0, 2.1)
    scene = Scene(
        "s", [thing("t", "table", 0, 0.7, (1.2, 2.2, 0.75)), *seats, *ends], viewpoint=FROM_THE_SOUTH
    )
    assert fitting(scene, "the chair on the left side of the table") == row(0, 3)
    assert fitting(scene, "the chair on the right side of the table") == row(1, 3)
    said = unique_texts(scene)
    assert said["the chair on the far side of the table"] == "far"
    assert said["the middle chair on the right side of the table"] == "11"


def test_tiers_on_shelves():
    jars = [
        thing(f"{r}{place}", "jar", 0.35 * place - 0.35, 0, (0.12, 0.12, 0.2), 1.6 - 0.4 * r)
        for r in range(4)
        for place in range(3)
    ]
    scene = Scene("s", [thing("shelf", "shelf", 0, 0, (1.2, 0.3, 2)), *jars], viewpoint=FROM_THE_SOUTH)
    assert fitting(scene, "the jar in the top row") == row(0, 3)
    assert fitting(scene, "the jar in the second row from the bottom") == row(2, 3)
    said = unique_texts(scene)
    assert said["the leftmost jar in the top row"] == "00"
    assert said["the middle jar in the bottom row"] == "31"
    assert not [text for text in said if "third row" in text]  # each is counted from its nearer end


def says_rows(things):
    said = describe_all(
        Scene("s", things, viewpoint=FROM_THE_SOUTH), speaker="rational-literal", n=1000, max_size=1
    )
    return any(re.search(r"\brow\b", each.text) for each in said)


def test_seats_at_separate_tables_make_no_rows():
    seats = [
        chair(f"{r}{place}", x, 1.2 * r) for r in range(2) for place, x in enumerate((-1.3, -0.6, 0.6, 1.3))
    ]
    tables = [thing(id, "table", x, 0.6, (1.1, 0.9, 0.75)) for id, x in (("t", -0.95), ("u", 0.95))]
    assert says_rows(seats)
    assert not says_rows(seats + tables)


def test_a_collage_has_no_rows():
    def hung(*heights):
        return [
            thing(str(place), "picture", 0.6 * (place % 3), 2, (0.4, 0.04, 0.4), z)
            for place, z in enumerate(heights)
        ]

    assert says_rows(hung(1.7, 1.7, 1.7, 1.1, 1.1, 1.1))
    assert not says_rows(hung(1.75, 1.45, 1.62, 1.2, 0.95, 1.35))


def test_seats_are_counted_along_a_table_that_has_seats_at_its_ends():
    seats = [chair(f"{r}{place}", 1.1 * r - 0.55, 0.65 * place) for r in range(2) for place in range(4)]
    ends = chair("near", 0, -0.65), chair("far", 0, 2.6)
    scene = Scene("s", [thing("t", "table", 0, 1, (1, 2.7, 0.75)), *seats, *ends], viewpoint=FROM_THE_SOUTH)
    assert unique_texts(scene)["on the left side of the table, the second chair from the near end"] == "01"


def test_a_slanting_row_is_counted_only_the_way_that_it_runs():
    scene = Scene("s", [chair(str(n), 0.7 * n, 0.3 * n) for n in range(5)], viewpoint=FROM_THE_SOUTH)
    said = unique_texts(scene)
    assert said["the second chair from the left"] == "1"
    assert "the second chair from the near end" not in said


@pytest.mark.parametrize(("x", "meant"), [(0, "middle"), (2.6, None)])
def test_the_middle_table_needs_no_row_if_the_others_surround_it(x, meant):
    spots = {"middle": (x, 0), "a": (-3, -2), "b": (3, -2), "c": (0, 3)}
    scene = Scene("s", [thing(id, "table", *spot, (1, 1, 0.75)) for id, spot in spots.items()])
    assert unique_texts(scene).get("the middle table") == meant


def test_a_row_that_noise_has_blurred_is_guessed_and_not_acted_on():
    heights = 1.72, 1.48, 1.6, 1.36, 1.12, 1.25, 1.0, 0.78, 0.88
    jars = [thing(str(n), "jar", 0.35 * (n % 3), 0, (0.2, 0.2, 0.3), z) for n, z in enumerate(heights)]
    scene = Scene("s", jars, viewpoint=FROM_THE_SOUTH)
    for text, meant in {
        "the rightmost jar in the top row": "2",
        "the leftmost jar in the bottom row": "6",
    }.items():
        heard = resolve(scene, text)
        assert (heard.best, heard.verdict) == (meant, "unsure")


@pytest.mark.parametrize("front", [None, 90, 270])
def test_the_front_row_of_desks_is_by_the_board_whichever_side_is_their_front(front):
    desks = [
        thing(f"{r}{place}", "desk", 1.5 + 1.2 * place, 6 - 1.5 * r, (0.9, 0.5, 0.75), front=front)
        for r in range(3)
        for place in range(3)
    ]
    scene = Scene("s", [*walls(6, 8), thing("board", "whiteboard", 3, 7.97, (3, 0.05, 1.2), 1), *desks])
    assert fitting(scene, "the desk in the front row") == row(0, 3)


def test_a_row_has_one_name():
    assert not [text for text in unique_texts(classroom(7.97)) if "far row" in text or "near row" in text]


def test_a_long_table_has_a_near_side_for_someone_who_stands_close_to_it():
    seats = [chair(f"{r}{place}", 0.8 * place - 1.6, 1.6 * r - 0.8) for r in range(2) for place in range(5)]
    scene = Scene("s", [thing("t", "table", 0, 0, (4, 1.2, 0.75)), *seats], viewpoint=Pose((0, -2.5), 90))
    assert unique_texts(scene)["on the near side of the table, the second chair from the left"] == "01"


def rack(name, x, y, tiers, across, base=0.1):
    """Boxes by tier from the top, and then by place from the west."""
    return [
        thing(f"{name}{r}{place}", "box", x + 0.6 * place, y, (0.45, 0.5, 0.4), base + 0.6 * (tiers - 1 - r))
        for r in range(tiers)
        for place in range(across)
    ]


def test_a_stack_elsewhere_leaves_a_rack_its_tiers():
    stack = [thing(f"s{n}", "box", -3, -1, (0.6, 0.6, 0.4), 0.15 + 0.4 * n) for n in range(4)]
    scene = Scene("s", [*rack("", -1.2, 2, 4, 5), *stack], viewpoint=FROM_THE_SOUTH)
    assert fitting(scene, "the box in the top row") == row(0, 5)
    assert set(unique_texts(scene).values()) >= {id for r in range(4) for id in row(r, 5)}


@pytest.mark.parametrize("base", [0.1, 0.35])
def test_each_rack_has_its_own_top_row(base):
    scene = Scene("s", [*rack("a", -4, 2, 4, 5), *rack("b", 1, 2, 3, 3, base)], viewpoint=FROM_THE_SOUTH)
    assert fitting(scene, "the box in the top row") == row("a0", 5) + row("b0", 3)


def test_an_untidy_rack_is_a_rival_to_a_tidy_one():
    heights = 1.3, 1.15, 1.0, 0.85, 0.7, 0.55
    untidy = [thing(f"u{n}", "box", 2 + 0.6 * (n % 3), 2, (0.45, 0.5, 0.4), z) for n, z in enumerate(heights)]
    found = fitting(Scene("s", [*rack("", -4, 2, 3, 3), *untidy]), "the box in the top row")
    assert {*row(0, 3), "u0"} <= set(found)
    assert "u5" not in found


def test_piles_have_no_rows():
    def pillows(pitch):
        return [
            thing(str(n), "pillow", 0.7 * (n % 2), 0, (0.6, 0.5, 0.1), pitch * (n // 2)) for n in range(4)
        ]

    assert says_rows(pillows(0.4))
    assert not says_rows(pillows(0.1))


def test_one_kind_s_tiers_do_not_stop_the_guess_at_another_s():
    heights = 1.72, 1.48, 1.6, 1.36, 1.12, 1.25, 1.0, 0.78, 0.88
    jars = [thing(f"j{n}", "jar", 0.35 * (n % 3), 0, (0.2, 0.2, 0.3), z) for n, z in enumerate(heights)]
    scene = Scene("s", [*jars, *rack("", 2, 0, 2, 2)], viewpoint=FROM_THE_SOUTH)
    assert resolve(scene, "the leftmost jar in the bottom row").best == "j6"
    assert resolve(scene, "the rightmost jar in the top row").best == "j2"


@pytest.mark.parametrize("fronts", [(None, None, None), (90, 0, 180)])
def test_chairs_along_the_walls_leave_a_block_its_rows(fronts):
    ahead, east, west = fronts
    block = [chair(f"{r}{n}", 2.8 + 0.6 * n, 5 - 1.3 * r, front=ahead) for r in range(3) for n in range(5)]
    sides = [
        chair(f"{name}{n}", x, 2 + 0.6 * n, front=front)
        for name, x, front in (("w", 0.35, east), ("e", 7.65, west))
        for n in range(6)
    ]
    scene = Scene("s", [*walls(8, 7), thing("s", "screen", 4, 6.95, (1.2, 0.08, 0.7), 1.5), *block, *sides])
    assert fitting(scene, "the chair in the front row") == row(0, 5)
    assert fitting(scene, "the chair in the back row") == row(2, 5)
    assert set(unique_texts(scene).values()) >= {seat.id for seat in block}


def office(with_fronts):
    """Two rows of desks back to back, each with a chair and a monitor, and a board beyond them."""
    things = [*walls(9, 9), thing("board", "whiteboard", 4.5, 8.97, (2.4, 0.05, 1.2), 1)]
    for r, y, out in ((0, 4, -1), (1, 4.8, 1)):
        inward, outward = ((-90 * out) % 360, (90 * out) % 360) if with_fronts else (None, None)
        for place in range(5):
            x = 1.5 + 1.5 * place
            things += [
                thing(f"d{r}{place}", "desk", x, y, (1.5, 0.8, 0.74)),
                thing(f"c{r}{place}", "chair", x, y + 0.7 * out, (0.6, 0.6, 1), front=inward),
                thing(f"m{r}{place}", "monitor", x, y - 0.25 * out, (0.55, 0.15, 0.45), 0.74, front=outward),
            ]
    return Scene("s", things, viewpoint=Pose((4.5, 0.3), 90))


@pytest.mark.parametrize(("noun", "with_fronts"), [("desk", True), ("desk", False), ("monitor", True)])
def test_long_things_end_to_end_make_rows(noun, with_fronts):
    said = unique_texts(office(with_fronts))
    assert said[f"in the far row, the second {noun} from the left"] == f"{noun[0]}11"


@pytest.mark.parametrize("with_fronts", [True, False])
def test_rows_that_face_each_other_have_no_front(with_fronts):
    said = unique_texts(office(with_fronts))
    assert said["in the near row, the second chair from the left"] == "c01"
    assert not [text for text in said if "front row" in text or "back row" in text]


def test_seats_behind_desks_have_a_front_row():
    desks = [thing(f"d{r}", "desk", 3.05, 5.7 - 1.2 * r, (2.8, 0.45, 0.75)) for r in range(3)]
    scene = Scene("s", [*classroom(7.97).objects, *desks])
    assert fitting(scene, "the chair in the front row") == row(0, 4)


@pytest.mark.parametrize(("label", "y"), [("chair", 1.85), ("stool", 2)])
def test_rows_are_not_counted_past_other_seats(label, y):
    def counts_from_the_south(*more):
        seats = [chair(f"{r}{n}", 0.6 * n - 1, 2.4 + 1.2 * r) for r in range(3) for n in range(4)]
        said = unique_texts(Scene("s", [*seats, *more], viewpoint=FROM_THE_SOUTH))
        return any("near row" in text or "row from the near end" in text for text in said)

    assert counts_from_the_south()
    assert not counts_from_the_south(
        *[thing(f"x{x}", label, x, y - 0.5 * (label == "stool")) for x in (-1.3, 1.2)]
    )


def test_a_detached_chair_is_not_counted_in_a_row():
    seats = [chair(f"{r}{n}", 0.6 * n - 1, 1.2 * r) for r in range(3) for n in range(5)]
    said = unique_texts(Scene("s", [*seats, chair("off", -2.3, 0)], viewpoint=FROM_THE_SOUTH))
    near = {text: id for text, id in said.items() if "near row" in text}
    assert near["in the near row, the second chair from the right"] == "03"
    assert "off" not in near.values()
    assert not [text for text in near if "from the left" in text]


def test_racks_along_one_wall_are_faced_together():
    racks = [thing(f"rack{n}", "rack", x, 5.6, (3, 0.7, 2), front=270) for n, x in enumerate((2.2, 6.4))]
    boxes = [
        thing(f"{r}{place}", "box", x, 5.6, (0.4, 0.4, 0.3), 1.5 - 0.6 * r)
        for r in range(3)
        for place, x in enumerate((1.2, 2.2, 3.2, 5.4, 6.4, 7.4))
    ]
    said = unique_texts(Scene("s", [*walls(9, 6), *racks, *boxes]))
    assert said["facing the racks, in the top row, the second box from the left"] == "01"
    assert set(said.values()) >= {*row(0, 6), *row(1, 6), *row(2, 6)}


@pytest.mark.parametrize(
    ("label", "size", "gathers"), [("cabinet", (1, 0.5, 1), True), ("bag", (0.4, 0.3, 0.4), False)]
)
def test_only_a_large_landmark_gathers_what_is_next_to_it(label, size, gathers):
    seats = [chair(str(n), x, 0) for n, x in enumerate((-size[0] / 2 - 0.3, size[0] / 2 + 0.3, -4, 4))]
    said = unique_texts(Scene("s", [thing("h", label, 0, 0, size), *seats], viewpoint=FROM_THE_SOUTH))
    assert (f"next to the {label}, the chair on the left" in said) == gathers


def test_no_look_alike_is_found_by_way_of_a_ranked_one():
    seats = [chair(str(n), 0.6 * n, 0) for n in range(5)]
    said = unique_texts(Scene("s", [thing("door", "door", -2, 0, (0.1, 1, 2)), *seats]))
    assert "the chair closest to the door" in said
    assert not [text for text in said if re.search("chair that is (closest|farthest)", text)]


@pytest.mark.parametrize(("y", "faced"), [(10, True), (1, False)])
def test_nobody_is_told_to_face_what_is_far_to_one_side(y, faced):
    seats = [chair(str(n), 2 + 0.7 * (n % 2), y + 0.7 * (n // 2)) for n in range(4)]
    fridge = thing("fridge", "refrigerator", 4.6, 10, (0.7, 0.7, 1.8), front=180)
    said = unique_texts(Scene("s", [*walls(5, 20), fridge, *seats]))
    assert (
        any(text.startswith("facing the refrigerator") and "the chair at the" in text for text in said)
        == faced
    )
