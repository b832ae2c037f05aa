import gc
import io
import itertools
import json
import pickle
import re
import subprocess
import sys
import weakref
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs
from PIL import Image

from spatial_gen import (
    Conversation,
    Object,
    Pose,
    Scene,
    Speaker,
    describe,
    describe_all,
    draw,
    load,
    resolve,
)
from spatial_gen.cli import main
from spatial_gen.errors import InputError
from spatial_gen.resources import SCENES

SVG = "{http://www.w3.org/2000/svg}"
LIVING_ROOM = SCENES / "living_room.json"
MARKUP = "</script><b>$x^$ & \"'"


def parsed(picture):
    return ElementTree.fromstring(picture.svg())


def having(root, *classes):
    return [each for each in root.iter() if set(classes) <= set(each.get("class", "").split())]


def outlines(root):
    """Each object's outline in its panel's pixels, by its place in the scene and in the order of painting."""
    paths = {int(each.get("data-i")): each.find(f"{SVG}path").get("d") for each in having(root, "object")}
    numbers = {index: re.findall(r"-?[\d.]+", d.split("Z")[0]) for index, d in paths.items()}
    return {index: shapely.Polygon(np.array(xy, float).reshape(-1, 2)) for index, xy in numbers.items()}


def label_boxes(root):
    rects = [each.find(f"{SVG}rect") for each in having(root, "label") + having(root, "sign")]
    sides = [[float(rect.get(name)) for name in ("x", "y", "width", "height")] for rect in rects]
    return [shapely.box(x, y, x + width, y + height) for x, y, width, height in sides]


def marked(root, scene, role):
    return {scene.objects[int(each.get("data-i"))].id for each in having(root, "object", role)}


def words(root):
    return [each.text for each in root.iter(f"{SVG}text")]


def row(*labels, space="room", **fields):
    things = [Object.box(str(n), label, (3 * n, n), (1, 1)) for n, label in enumerate(labels)]
    return Scene("row", things, space, **fields)


@pytest.mark.parametrize(("space", "second_is_higher"), [("room", True), ("map", True), ("image", False)])
def test_y_points_up_except_in_an_image(space, second_is_higher):
    shapes = outlines(parsed(draw(row("cat", "dog", space=space))))
    assert shapes[0].centroid.x < shapes[1].centroid.x
    assert (shapes[1].centroid.y < shapes[0].centroid.y) == second_is_higher


def test_the_viewpoint_is_where_it_stands_and_looks_its_way():
    root = parsed(draw(row("cat", "dog", viewpoint=Pose((0, 1), 90))))
    place = having(root, "sign")[0][0].get("transform")
    x, y, angle = map(float, re.findall(r"-?[\d.]+", place))
    shapes = outlines(root)
    assert (x, y) == pytest.approx((shapes[0].centroid.x, shapes[1].centroid.y), abs=0.2)
    assert angle == -90


@pytest.mark.parametrize("path", sorted(SCENES.glob("*.json")), ids=lambda path: path.stem)
def test_every_sample_object_has_a_label_that_overlaps_no_other(path):
    scene = load(path)
    root = parsed(draw(scene))
    assert {int(each.get("data-i")) for each in having(root, "label")} == set(range(len(scene.objects)))
    assert not any(a.intersects(b) for a, b in itertools.combinations(label_boxes(root), 2))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(*[st.integers(0, 12)] * 4, st.text(min_size=1, max_size=30).filter(str.strip)), max_size=25
    ),
    st.sampled_from(["room", "image", "map"]),
)
def test_any_heap_of_objects_is_drawn_whole_with_labels_apart(boxes, space):
    things = [Object.box(str(n), label, (x, y), (w, h)) for n, (x, y, w, h, label) in enumerate(boxes)]
    root = parsed(draw(Scene("heap", things, space)))
    assert sorted(outlines(root)) == list(range(len(things)))
    assert not any(a.intersects(b) for a, b in itertools.combinations(label_boxes(root), 2))


def test_every_object_of_a_stack_can_be_seen():
    books = [Object.box(f"b{n}", "book", (0, 0, 0.8 + n / 10), (0.3, 0.2, 0.1)) for n in range(3)]
    under = Object.box("s", "shoe", (0.6, 0, 0.05), (0.2, 0.1, 0.1))
    table = Object.box("t", "table", (0, 0, 0.375), (2, 1, 0.75))
    root = parsed(draw(Scene("stack", [*books, under, table])))
    painted = list(outlines(root).values())
    for position, shape in enumerate(painted):
        assert shape.difference(shapely.union_all(painted[position + 1 :])).area > 100
    assert {"book #b0 ↑0.8 m", "book #b2 ↑1 m", "shoe #s"} <= set(words(root))


def test_a_stack_is_fanned_out_in_the_order_of_its_heights():
    sizes = {0.2: 0.50, 0.5: 0.505, 0.8: 0.51}  # the highest is the largest, and so is painted first
    drawers = [Object.box(str(z), "drawer", (0, 0, z), (side, side, 0.2)) for z, side in sizes.items()]
    shapes = outlines(
        parsed(draw(Scene("chest", [*drawers, Object.box("b", "bed", (3, 0, 0.3), (2, 2, 0.6))])))
    )
    assert shapes[0].centroid.y > shapes[1].centroid.y > shapes[2].centroid.y


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.floats(-360, 360), st.floats(-1e5, 1e5))
def test_perspective_keeps_left_above_and_behind_from_any_side(heading, origin):
    ahead = np.exp(1j * np.radians(heading))
    places = {"near": (0, 0.25), "far": (0.6, 0.25), "above": (0, 0.75), "left": (1j, 0.25)}
    things = [
        Object.box(id, "box", ((ahead * at).real + origin, (ahead * at).imag, z), (0.5,) * 3, heading)
        for id, (at, z) in places.items()
    ]
    shapes = outlines(parsed(draw(Scene("boxes", things), heading=heading)))
    near, far, above, left = (shapes[n] for n in range(4))
    assert left.centroid.x < near.centroid.x == pytest.approx(above.centroid.x, abs=1)
    assert above.centroid.y < near.centroid.y and far.centroid.y < near.centroid.y
    assert far.bounds[2] - far.bounds[0] < near.bounds[2] - near.bounds[0]
    assert [index for index in shapes if index != 3] == [1, 0, 2]  # the order of painting


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.tuples(*[st.integers(0, 4)] * 6, st.sampled_from(["box", "wall", "floor"])), max_size=12))
def test_any_heap_of_solids_is_drawn_whole_in_perspective(boxes):
    things = [Object.box(str(n), box[6], box[:3], box[3:6], front=0) for n, box in enumerate(boxes)]
    root = parsed(draw(Scene("heap", things), view="perspective"))
    assert sorted(shapes := outlines(root)) == list(range(len(things)))
    paper = shapely.box(0, 0, float(root.get("width")), float(root.get("height")))
    assert all(paper.contains(shape) and shape.area > 20 for shape in shapes.values())
    for grid in having(root, "grid"):
        assert paper.covers(
            shapely.MultiPoint(np.array(re.findall(r"-?[\d.]+", grid.get("d")), float).reshape(-1, 2))
        )


def test_perspective_looks_along_the_texts_line_of_sight():
    scene = load(SCENES / "office.json")
    said = structs.replace(describe(scene, "chair-1"), heading=270.0)
    assert draw(scene, said, view="perspective").svg() == draw(scene, said, heading=270).svg()
    shapes = outlines(parsed(draw(scene, said, view="perspective")))
    assert shapes[scene.index("chair-3")].centroid.x < shapes[scene.index("chair-1")].centroid.x


def test_what_is_inside_is_painted_over_its_holder_and_what_would_hide_is_sheer():
    scene = load(SCENES / "office.json")
    root = parsed(draw(scene, heading=180))  # from behind the bookcase and the door
    order = list(outlines(root))
    assert order.index(scene.index("bookcase")) < order.index(scene.index("binder-2"))
    assert {"bookcase", "door"} <= marked(root, scene, "sheer") and "box-1" not in marked(
        root, scene, "sheer"
    )


def test_marks_are_painted_last():
    [panel] = having(parsed(draw(load(LIVING_ROOM), "sofa")), "panel")
    painted = [each.get("class", "").split() for each in panel.iter()]
    over = painted[painted.index(["mark", "target"]) :]
    assert not [kinds for kinds in over if "object" in kinds or "sign" in kinds]
    assert all({"target", "landmark", "rival", "other"} & set(kinds) for kinds in over if "label" in kinds)


def test_a_plural_landmark_is_all_its_members():
    places = [("window", 0, 5), ("window", 1, 5), ("window", 2, 5), ("chair", 1, 3), ("chair", 1, 0)]
    scene = Scene("bay", [Object.box(str(n), label, at, (0.8, 0.3)) for n, (label, *at) in enumerate(places)])
    plural = [each for each in describe_all(scene, ["3", "4"], n=5) if "windows" in each.text]
    assert plural and all(
        {"0", "1", "2"} <= marked(parsed(draw(scene, each)), scene, "landmark") for each in plural
    )


def test_an_object_is_on_each_of_its_floors_and_one_of_none_says_so():
    floors = ["level -2", "level -1", "level 9", "level 10"]
    things = [Object.box(floor, "hall", (0, 0), (9, 9), region=floor) for floor in reversed(floors)]
    things += [
        Object.box("l", "lift", (2, 2), (1, 1), region=floors[1:3]),
        Object.box("k", "kiosk", (-2, 2), (1, 1)),
    ]
    panels = having(parsed(draw(Scene("tower", things, "map"))), "panel")
    assert [having(panel, "title")[0].text for panel in panels] == floors
    assert ["lift #l" in words(panel) for panel in panels] == [False, True, True, False]
    assert all("kiosk #k (floor?)" in words(panel) for panel in panels)


def test_storeys_get_a_panel_each_and_rooms_side_by_side_share_one():
    def titles(shift):
        things = [
            Object.box(f"{region}{n}", "shop", (x + n, n), (1, 1), region=region)
            for region, x in (("level 0", 0), ("level 1", shift))
            for n in range(3)
        ]
        return [each.text for each in having(parsed(draw(Scene("mall", things, "map"))), "title")]

    assert titles(0.2) == ["level 0", "level 1"]
    assert titles(10) == []


def test_rooms_with_heights_are_grouped_by_their_floors():
    places = {"kitchen": (0, 0), "dining area": (0.2, 0.1), "attic": (9, 3)}
    things = [Object.box(name, "box", (x, 0, z), (1, 1, 1), region=name) for name, (x, z) in places.items()]
    titles = having(parsed(draw(Scene("house", things))), "title")
    assert [each.text for each in titles] == ["dining area, kitchen", "attic"]


def test_a_description_marks_its_target_and_landmarks():
    places = {"a": ("mug", 0), "b": ("mug", 4), "c": ("mug", 8), "lamp": ("lamp", 4.25)}
    scene = Scene("desk", [Object.box(id, label, (x, 0), (0.2, 0.2)) for id, (label, x) in places.items()])
    description = describe(scene, "b", "literal")
    root = parsed(draw(scene, description, "literal"))
    landmark = description.utterance.relations[0].landmarks[0].referent
    assert marked(root, scene, "target") == {"b"}
    assert landmark in marked(root, scene, "landmark") | marked(root, scene, "rival")
    assert having(root, "headline")[0].text == description.text


def test_a_speck_in_a_picture_is_not_called_unique():
    things = [Object.box("dog", "dog", (300, 200), (200, 150)), Object.box("cup", "cup", (20, 20), (2, 2))]
    scene = Scene("photo", things, "image", extent=(640, 480))
    assert "too small" in draw(scene, "cup").svg() and "too small" not in draw(scene, "dog").svg()


def test_twins_are_rivals_with_half_the_probability_each():
    twins = [Object.box(id, "mug", (x, 0), (1, 1)) for id, x in (("a", 0), ("b", 2))]
    scene = Scene("twins", twins)
    root = parsed(draw(scene, "a", Speaker(max_size=0)))
    assert (marked(root, scene, "target"), marked(root, scene, "rival")) == ({"a"}, {"b"})
    assert {"mug #a · 50%", "mug #b · 50%", "Not unique: also true of 1 other object."} <= set(words(root))


CUPS = Scene(
    "cups",
    [
        *(
            Object.box(id, "cup", (x, 0), (0.1, 0.1), color=id.rstrip("12"))
            for x, id in enumerate(("red1", "blue", "red2"))
        ),
        Object.box("sink", "sink", (1, 2), (0.6, 0.4)),
    ],
)


@pytest.mark.parametrize(
    ("text", "meant", "options", "destination", "caption"),
    [
        ("both red cups", {"red1", "red2"}, set(), set(), "It means 2 objects."),
        ("put the blue cup in the sink", {"blue"}, set(), {"sink"}, "It means one object."),
        ("the red cup", set(), {"red1", "red2"}, set(), "Unsure: you could mean more than one cup."),
        ("the giraffe", set(), set(), set(), "Nothing is meant: there is no giraffe."),
        (MARKUP, set(), set(), set(), "Nothing is meant"),
    ],
)
def test_a_text_is_marked_as_the_listener_hears_it(text, meant, options, destination, caption):
    for view in ("plan", "perspective"):
        root = parsed(draw(CUPS, text=text, view=view))
        assert [marked(root, CUPS, role) for role in ("target", "rival", "landmark")] == [
            meant,
            options,
            destination,
        ]
        assert words(root)[0] == text and words(root)[1].startswith(caption)


def test_a_questions_options_are_numbered_as_it_asks_them(tmp_path):
    heard = Conversation(scene := load(SCENES / "office.json")).hear("the chair")
    picture = draw(scene, text=heard)
    labels = {int(each.get("data-i")): words(each)[0] for each in having(parsed(picture), "label", "rival")}
    assert heard.question.text in " ".join(words(parsed(picture)))
    for number, option in enumerate(heard.question.options, 1):
        assert all(f"option {number}" in labels[scene.index(id)] for id in option.ids)
    assert (
        main(["show", str(SCENES / "office.json"), "--text", "the chair", "-o", str(tmp_path / "a.svg")]) == 0
    )
    assert (tmp_path / "a.svg").read_text("utf-8") == picture.svg()


def test_a_large_set_is_all_marked_and_its_key_is_cut_short():
    root = parsed(draw(scene := row(*["chair"] * 20), text="all the chairs"))
    assert len(marked(root, scene, "target")) == 20 and "and 4 more" in words(root)


@pytest.mark.parametrize(
    "arguments",
    [
        {"target": "blue", "text": "it"},
        {"text": 5},
        {"text": resolve(row("cat"), "the cat")},
        {"speaker": 5},
        {"heading": "north"},
    ],
)
def test_wrong_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        draw(CUPS, **arguments)


def test_a_crowd_is_cut_to_the_targets_surroundings():
    things = [
        Object.box(f"{x}-{y}", f"thing {x} {y}", (x, y), (0.5, 0.5)) for x in range(30) for y in range(30)
    ]
    scene = Scene("crowd", things)
    root = parsed(draw(scene, "20-20"))
    assert marked(root, scene, "target") == {"20-20"}
    assert 40 <= len(outlines(root)) < 150
    assert "part of the scene" in having(root, "end")[0].text


def test_markup_stays_text_in_every_format():
    scene = Scene(MARKUP, [Object(MARKUP, "x\x00", shapely.box(0, 0, 1, 1), name=MARKUP, color=MARKUP)])
    picture = draw(scene, MARKUP)
    root = parsed(picture)
    assert having(root, "headline")[0].text == MARKUP
    assert not [each for each in root.iter() if each.tag in (f"{SVG}b", f"{SVG}script")]
    page = picture.html()
    assert "<b>" not in page
    assert page.count("</script>") == 2
    data = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    assert data["descriptions"][0]["text"] == MARKUP
    assert Image.open(io.BytesIO(picture.png())).format == "PNG"


def test_the_png_is_the_svg():
    picture = draw(Scene("one", [Object.box("1", "ball", (0, 0), (1, 1), color="red")]))
    root, image = parsed(picture), Image.open(io.BytesIO(picture.png())).convert("RGB")
    assert image.size == (2 * int(root.get("width")), 2 * int(root.get("height")))
    red, green, blue = image.getpixel((image.width // 3, image.height // 3))
    assert red > green + 50 and red > blue + 50
    x, y = label_boxes(root)[0].centroid.coords[0]
    assert np.asarray(image.crop((2 * x - 30, 2 * y - 10, 2 * x + 30, 2 * y + 10))).max(axis=2).min() < 60


@pytest.fixture
def photo(tmp_path):
    """Blue above and green below, stored on its side with a note to turn it, as phones do."""
    image, notes = Image.new("RGB", (100, 200), "#00ff00"), Image.Exif()
    image.paste("#0000ff", (0, 0, 50, 200))
    notes[0x0112] = 6
    image.save(tmp_path / "lawn.jpg", exif=notes)
    return tmp_path / "lawn.jpg"


@pytest.mark.parametrize("extent", [None, (400, 200)])
def test_a_photograph_lies_upright_under_its_objects(photo, extent):
    scene = row("cat", "dog", space="image", extent=extent, source={"file_name": "train/lawn.jpg"})
    image = Image.open(io.BytesIO(draw(scene, photo=photo.parent).png())).convert("RGB")
    above, below = (image.getpixel((image.width // 2, int(image.height * part))) for part in (0.25, 0.65))
    assert (np.argmax(above), np.argmax(below)) == (2, 1)


def test_the_wrong_photograph_is_refused(photo, tmp_path):
    (tmp_path / "inner").mkdir()
    for scene, path, cause in [
        (row("cat", space="image", extent=(100, 100)), photo, "is 200 by 100, but"),
        (row("cat"), photo, "only an image"),
        (row("cat", space="image"), LIVING_ROOM, "no photograph in a known format"),
        (
            row("cat", space="image", source={"file_name": "../lawn.jpg"}),
            tmp_path / "inner",
            "has no photograph",
        ),
        (
            row("cat", space="image", source={"file_name": str(photo)}),
            tmp_path / "inner",
            "has no photograph",
        ),
    ]:
        with pytest.raises(InputError, match=cause):
            draw(scene, photo=path)


def test_a_picture_never_replaces_its_photograph(tmp_path):
    Image.new("RGB", (20, 10)).save(path := tmp_path / "a.png")
    with pytest.raises(InputError, match="one of the inputs"):
        draw(row("cat", space="image"), photo=path).save(path)
    assert Image.open(path).size == (20, 10)


def test_scenes_and_descriptions_draw_themselves_without_keeping_the_scene():
    scene = load(LIVING_ROOM)
    description = describe(scene, "mug-2")
    assert scene._repr_svg_() == draw(scene).svg()
    assert description._repr_svg_() == draw(scene, "mug-2").svg()
    copy = pickle.loads(stored := pickle.dumps(description))
    assert copy == description and copy._repr_svg_() is None
    assert b"sofa" not in stored or "sofa" in description.text
    alive = weakref.ref(scene)
    del scene
    gc.collect()
    assert alive() is None and description._repr_svg_() is None


def test_show_draws_a_room_in_perspective_and_no_other_space(tmp_path, capsys):
    options = ["--view", "perspective", "-o", str(tmp_path / "a.svg")]
    assert main(["show", str(LIVING_ROOM), "--target", "mug-2", *options]) == 0
    assert (tmp_path / "a.svg").read_text("utf-8") == draw(
        load(LIVING_ROOM), "mug-2", view="perspective"
    ).svg()
    assert main(["show", str(SCENES / "campus_map.json"), *options]) == 2
    assert "only a room" in capsys.readouterr().err


def test_describing_loads_no_drawing_code():
    code = "import sys, spatial_gen as s; s.describe_all(s.load(sys.argv[1])); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code, LIVING_ROOM], capture_output=True, check=True, text=True
    )
    assert "spatial_gen.speaker.agents" in loaded.stdout and "spatial_gen.drawing" not in loaded.stdout


@pytest.mark.parametrize(
    ("name", "start"), [("a.svg", b"<svg"), ("a.PNG", b"\x89PNG"), ("a.html", b"<!doctype")]
)
def test_show_writes_the_same_bytes_each_time(tmp_path, name, start):
    written = []
    for _ in range(2):
        assert main(["show", str(LIVING_ROOM), "--target", "mug-2", "-o", str(tmp_path / name)]) == 0
        written.append((tmp_path / name).read_bytes())
    assert written[0] == written[1] and written[0].startswith(start)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "a.gif"], "must end in"),
        (["--target", "nil", "-o", "a.svg"], "no object"),
        (["--heading", "nan", "-o", "a.svg"], "finite"),
    ],
)
def test_show_names_what_is_wrong_and_writes_nothing(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    assert main(["show", str(LIVING_ROOM), *arguments]) == 2
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())
