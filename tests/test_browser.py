"""The page of `show` and the game, in a real Chromium."""

import json
import re
import shutil
import subprocess
import sys
import threading
from statistics import mean

import pytest
from msgspec import structs
from werkzeug.serving import make_server

from spatial_gen import Object, Scene, describe, draw, load, load_corpus, locate, resolve
from spatial_gen.play import Game, create_app
from spatial_gen.resources import SCENES
from spatial_gen.speaker.description import Span

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
if CHROMIUM is None:
    pytest.skip("no browser: install Chromium, so that `chromium` is on PATH", allow_module_level=True)
playwright = pytest.importorskip("playwright.sync_api", reason='no browser driver: pip install ".[test]"')
expect = playwright.expect
expect.set_options(timeout=30_000)

COMMAND = [sys.executable, "-m", "spatial_gen"]
MARKUP = "<img src=x onerror=alert(1)> \"$5\" & 'more' </script>"
PETS = {
    "id": "pets",
    "objects": [
        {"label": "cat", "center": [0, 0], "size": [1, 1]},
        {"label": "dog", "center": [3, 0], "size": [1, 1]},
        {"label": "fish", "center": [3, 2], "size": [1, 1], "attributes": ["<b>$x"]},
    ],
}


OFFICE = load(SCENES / "office.json")
DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 720}


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def tabs(browser):
    """Opens tabs that share their storage. An error in a page's script, or a dialog, fails the test."""
    faults, context = [], browser.new_context(has_touch=True)

    def open_tab(address, size=DESKTOP):
        page = context.new_page()
        page.set_viewport_size(size)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto(address)
        page.wait_for_selector(".object")
        return page

    yield open_tab
    context.close()
    assert not faults


@pytest.fixture
def shown(tabs, tmp_path):
    """Opens the page of a scene."""

    def open_page(scene, target=None, size=DESKTOP, **options):
        draw(scene, target, **options).save(tmp_path / "page.html")
        return tabs((tmp_path / "page.html").as_uri(), size)

    return open_page


@pytest.fixture
def played(tabs, tmp_path):
    """Serves a game, and gives its page and a function that reads the answers on disk."""
    servers = []

    def open_game(scene=OFFICE, size=DESKTOP, **options):
        game = Game([scene], tmp_path / "answers", **options)
        servers.append(server := make_server("127.0.0.1", 0, create_app(game), threaded=True))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        return tabs(f"http://127.0.0.1:{server.port}/", size), game.store.answers.records

    yield open_game
    for server in servers:
        server.shutdown()


class Server:
    """`spatial-gen play`, which starts again on the port that it first took."""

    def __init__(self, folder):
        self.scenes, self.corpus, self.port = folder / "pets.json", folder / "corpus", "0"
        self.scenes.write_text(json.dumps(PETS))

    def start(self):
        options = ["-o", self.corpus, "--port", self.port]
        self.process = subprocess.Popen(
            [*COMMAND, "play", self.scenes, *options], stderr=subprocess.PIPE, text=True
        )
        self.address, self.port = re.search(
            r"http://127\.0\.0\.1:(\d+)/", self.process.stderr.readline()
        ).group(0, 1)

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path)
    server.start()
    yield server
    if server.process.poll() is None:
        server.kill()


def named_pet(page):
    """The pet that the heading names, once a round is open."""
    expect(page.locator("#next")).to_be_hidden()
    expect(page.locator("#text")).to_contain_text(pets := re.compile("cat|dog|fish"))
    return pets.search(page.inner_text("#text"))[0]


def click(page, pet):
    page.locator(".label", has_text=pet).click()


def test_both_roles_survive_a_killed_server_and_are_evaluated(tabs, server):
    first, second = tabs(server.address), tabs(server.address)

    # A listener finds one pet by keyboard alone.
    pet = named_pet(first)
    assert first.locator("#drawing .target").count() == 0
    first.keyboard.press(pet[0])
    first.keyboard.press("Enter")
    expect(first.locator("#result")).to_contain_text("Right.")
    first.keyboard.press("Enter")

    # A second player speaks, and markup stays text.
    named_pet(second)
    second.click("#speaker")
    expect(second.locator("#words")).to_be_focused()
    said = f"the {named_pet(second)} {MARKUP}"
    expect(second.locator(".object.target")).to_contain_text(named_pet(second))
    second.keyboard.type(said + "\n")
    expect(second.locator("#result")).to_contain_text("Your answer is saved")
    assert second.inner_text("#text") == said and second.locator("aside img, aside b").count() == 0
    second.keyboard.press("Enter")

    # Both answer while the server is dead, and one closes the tab before it is back.
    pet, spoken = named_pet(first), named_pet(second)
    server.kill()
    click(first, "cat" if pet == "dog" else "dog")
    second.keyboard.type(f"the {spoken}\n")
    for page in (first, second):
        expect(page.locator("#trouble")).to_contain_text("Not saved yet")
    second.close()
    server.start()
    expect(first.locator("#result")).to_contain_text("Not that one.")
    named_pet(tabs(server.address))

    # After a reload the score stands, and play goes on.
    first.reload()
    expect(first.locator("#tally")).to_contain_text("found 1 of 2")
    click(first, named_pet(first))
    expect(first.locator("#tally")).to_contain_text("found 2 of 3")
    first.click("#speaker")
    expect(first.locator("#words")).to_be_focused()
    first.keyboard.type(f"the {named_pet(first)}\n")
    expect(first.locator("#result")).to_contain_text("Our listener found it.")
    server.kill()

    examples = load_corpus(server.corpus).examples
    assert [each.understood for each in examples if each.speaker == "careful"] == [True, False, True]
    assert [each.utterance for each in examples if each.speaker == "human"][:2] == [said, f"the {spoken}"]
    assert len(examples) == 6
    printed = subprocess.run([*COMMAND, "evaluate", server.corpus, "--json"], capture_output=True, check=True)
    careful = next(row for row in map(json.loads, printed.stdout.splitlines()) if row["name"] == "careful")
    # SUCCESS is a mean over targets, so this holds whichever the rounds took.
    outcomes = {}
    for each in examples:
        if each.guesses:
            outcomes.setdefault(each.target, []).append(each.understood)
    assert careful["judge"] == "people"
    assert careful["success"] == pytest.approx(mean(map(mean, outcomes.values())), abs=1e-5)


def test_the_page_shows_the_description_of_whatever_is_picked(tabs, tmp_path):
    scene = load(SCENES / "living_room.json")
    draw(scene, "lamp-1", view="plan").save(tmp_path / "room.html")
    page = tabs((tmp_path / "room.html").as_uri())
    assert page.inner_text("#text") == describe(scene, "lamp-1").text
    for index, thing in enumerate(scene.objects):
        page.evaluate("viewer.mark([])")  # a mark's tag may lie over the next label
        page.click(f'.label[data-i="{index}"]')
        assert page.inner_text("#text") == describe(scene, thing.id).text
        assert page.locator(".object.target").get_attribute("data-i") == str(index)

    page.click(f'.object[data-i="{scene.index("mug-1")}"]')  # on a table, on the floor
    assert page.inner_text("#text") == describe(scene, "mug-1").text
    page.focus(f'.object[data-i="{scene.index("cushion-1")}"]')
    for key in ("ArrowRight", "ArrowRight", "Enter"):  # past the sofa's middle
        page.keyboard.press(key)
    assert page.inner_text("#text") == describe(scene, "cushion-2").text
    assert page.evaluate("performance.getEntriesByType('resource').length") == 0


def test_markup_in_a_name_stays_text_on_the_page(tabs, tmp_path):
    things = [Object.box("1", "shop", (0, 0), (1, 1), name=MARKUP)]
    draw(Scene(MARKUP, things)).save(tmp_path / "shop.html")
    page = tabs((tmp_path / "shop.html").as_uri())
    page.click(".label")
    assert (page.title(), page.inner_text("#text")) == (MARKUP, MARKUP)
    assert page.locator("img").count() == 0


def box_of(page, scene, id):
    return page.locator(f'.object[data-i="{scene.index(id)}"] .shape').evaluate(
        "shape => shape.getBoundingClientRect().toJSON()"
    )


def middle_of(page, scene, id):
    box = box_of(page, scene, id)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def target_of(page, scene):
    return scene.objects[int(page.get_attribute(".object.target", "data-i"))].id


def out_of_view(page, selector):
    return page.locator(selector).evaluate_all(
        """parts => parts.map(part => part.getBoundingClientRect()).filter(box => {
            const stage = document.getElementById("stage").getBoundingClientRect();
            return box.left < stage.left || box.top < stage.top || box.right > innerWidth || box.bottom > innerHeight;
        }).length"""
    )


def drag(page, start, by):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + by[0], start[1] + by[1], steps=3)
    page.mouse.up()


def test_a_stack_is_seen_in_its_order_and_a_click_on_any_middle_picks_that_object(shown):
    page = shown(OFFICE)
    for kind in ("binder", "box"):
        low, middle, high = (middle_of(page, OFFICE, f"{kind}-{n}")[1] for n in (1, 2, 3))
        assert low - 15 > middle > high + 15
    for button in ("#perspective", "#left", "#plan"):
        page.click(button)
        for thing in OFFICE.objects[:-5]:  # all but the floor and the walls
            page.mouse.click(*middle_of(page, OFFICE, thing.id))
            assert target_of(page, OFFICE) == thing.id


@pytest.mark.parametrize("name", ["office", "campus_map", "park_photo"])
def test_a_phone_opens_on_the_whole_scene_and_picking_moves_nothing(shown, name):
    scene = load(SCENES / f"{name}.json")
    page = shown(scene, scene.objects[0].id, PHONE)
    assert out_of_view(page, ".object, .label") == 0
    page.click("#larger")
    before = box_of(page, scene, scene.objects[0].id)
    texts = set()
    for index in range(len(scene.objects)):
        page.dispatch_event(f'.object[data-i="{index}"]', "click")
        texts.add(page.inner_text("#text"))
        assert box_of(page, scene, scene.objects[0].id) == before
    assert len(texts) > len(scene.objects) / 2


def test_a_drag_pans_and_the_wheel_and_a_pinch_zoom_about_the_pointer(shown):
    page = shown(OFFICE)
    x, y = middle_of(page, OFFICE, "chair-1")
    drag(page, (x, y), (60, -40))
    x, y = x + 60, y - 40
    assert middle_of(page, OFFICE, "chair-1") == pytest.approx((x, y), abs=1)

    width = box_of(page, OFFICE, "chair-1")["width"]
    with page.expect_console_message():
        page.evaluate("addEventListener('wheel', () => console.log('turned'))")
        page.mouse.wheel(0, -300)
    assert box_of(page, OFFICE, "chair-1")["width"] == pytest.approx(2 * width, abs=1)
    assert middle_of(page, OFFICE, "chair-1") == pytest.approx((x, y), abs=2)

    device = page.context.new_cdp_session(page)
    for kind, apart in (("touchStart", [40, -40]), ("touchMove", [80, -80]), ("touchEnd", [])):
        fingers = [{"x": x + dx, "y": y, "id": n} for n, dx in enumerate(apart)]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert box_of(page, OFFICE, "chair-1")["width"] == pytest.approx(4 * width, abs=2)
    assert middle_of(page, OFFICE, "chair-1") == pytest.approx((x, y), abs=4)
    assert page.locator(".object.target").count() == 0


def test_the_line_of_sight_is_drawn_and_can_be_looked_along(shown):
    page = shown(OFFICE, structs.replace(describe(OFFICE, "chair-1"), heading=270.0))

    def chair_1_is_left():
        return middle_of(page, OFFICE, "chair-1")[0] < middle_of(page, OFFICE, "chair-3")[0]

    assert not chair_1_is_left() and page.is_hidden("#spoken")
    arrow = page.locator(".marks .sight .outline").bounding_box()
    assert arrow["y"] > middle_of(page, OFFICE, "chair-1")[1] and arrow["height"] > 2 * arrow["width"]
    assert page.locator("#tags .sight").count() == 1 and out_of_view(page, "#tags .chip") == 0
    for _ in range(3):
        page.keyboard.press("]")
    assert chair_1_is_left()
    page.click("#spoken")
    assert not chair_1_is_left()


def test_marks_lie_on_top_and_a_landmark_out_of_view_is_pointed_to(shown):
    places = {"a": ("mug", 0), "b": ("mug", 8), "lamp": ("lamp", 0.6)}
    scene = Scene("desk", [Object.box(id, label, (x, 0), (0.3, 0.3)) for id, (label, x) in places.items()])
    page = shown(scene, "a")
    assert page.locator(".panel > .marks:last-child > :is(.target, .landmark)").count() >= 2
    assert page.locator("#signs dt", has_text="landmark").is_visible()
    page.focus('.object[data-i="0"]')
    for _ in range(8):
        page.keyboard.press("+")
    expect(page.locator("#tags .landmark.away")).to_contain_text("lamp")
    assert out_of_view(page, "#tags .chip") == 0
    page.click("#tags .landmark.away")
    assert out_of_view(page, ".object.target, .object.landmark") == 0


def test_hovering_leaves_the_colour_and_the_focus_mark(shown):
    page = shown(OFFICE)
    page.focus(f'.object[data-i="{OFFICE.index("table")}"]')
    focus = page.get_attribute(".marks .focus .outline", "d")
    x, y = middle_of(page, OFFICE, "chair-4")
    patch = {"x": x - 10, "y": y - 10, "width": 20, "height": 20}
    before = page.screenshot(clip=patch)
    page.mouse.move(x, y)
    expect(page.locator("#pointed")).to_contain_text("red chair")
    assert page.screenshot(clip=patch) == before
    assert page.get_attribute(".marks .hover .outline", "d") != focus
    assert page.get_attribute(".marks .focus .outline", "d") == focus


def test_a_page_opens_on_its_text_and_returns_to_it(shown):
    page = shown(OFFICE, text="all the chairs")
    chairs = {str(n) for n, thing in enumerate(OFFICE.objects) if thing.label.endswith("chair")}

    def meant():
        return {each.get_attribute("data-i") for each in page.locator("#tags .target").all()}

    assert len(chairs) > 1 and meant() == chairs
    page.fill("#search", "bookcase")
    page.keyboard.press("Enter")
    assert meant() == {str(OFFICE.index("bookcase"))}
    page.click("#heard")
    expect(page.locator("#text")).to_have_text("all the chairs")
    assert meant() == chairs
    expect(shown(OFFICE, text="the giraffe").locator("#verdict")).to_contain_text("there is no giraffe")


def test_a_questions_options_are_marked_in_its_order(shown):
    page, question = shown(OFFICE, text="the chair"), resolve(OFFICE, "the chair").question
    expect(page.locator("#verdict")).to_contain_text(question.text)
    tags = {each.get_attribute("data-i"): each.inner_text() for each in page.locator("#tags .rival").all()}
    assert len(question.options) > 1 and len(tags) == sum(len(option.ids) for option in question.options)
    for number, option in enumerate(question.options, 1):
        assert all(tags[str(OFFICE.index(id))].endswith(f"option {number}") for id in option.ids)
    assert page.is_hidden("#where")


def test_rooms_and_maps_say_where_the_one_object_is(shown):
    page = shown(OFFICE, text="all the chairs")
    assert page.is_hidden("#where")
    page.mouse.click(*middle_of(page, OFFICE, "binder-2"))
    expect(page.locator("#where")).to_contain_text("binder is on the bookcase")

    campus = load(SCENES / "campus_map.json")
    page = shown(campus, size=PHONE, text="the pond")
    expect(page.locator("#location")).to_have_text(locate(campus, "the pond")[0].text)
    for index, location in enumerate(locate(campus)):
        page.dispatch_event(f'.object[data-i="{index}"]', "click")
        assert page.inner_text("#location") == location.text

    park = load(SCENES / "park_photo.json")
    assert shown(park, park.objects[0].id).is_hidden("#where")


def test_a_map_has_a_storey_switch_and_a_search_box(shown):
    things = [
        Object.box(
            f"{floor}-{n}", "shop", (10 * n, 0), (8, 8), name=f"Shop {floor}{n}", region=f"level {floor}"
        )
        for floor in range(12)
        for n in range(2)
    ]
    things += [
        Object.box("s", "perfumery", (5, 9), (8, 8), name="Séphora", region="level 10"),
        Object.box("b", "bench", (0, 6), (1, 1), region="level 3"),
        Object.box("k", "kiosk", (12, 6), (1, 1)),
    ]
    scene = Scene("mall", things, "map")
    page = shown(scene, size=PHONE)
    assert page.locator("#storey option").all_inner_texts() == [f"level {floor}" for floor in range(12)]
    page.select_option("#storey", "level 1")
    assert set(page.locator(".label").all_text_contents()) == {
        "Shop 10 #1-0",
        "Shop 11 #1-1",
        "kiosk #k (floor?)",
    }
    for query, id in (("seph", "s"), (describe(scene, "b").text, "b"), ("PERFUMERY", "s")):
        page.keyboard.press("/")
        page.keyboard.type(query + "\n")
        assert (target_of(page, scene), page.input_value("#storey")) == (id, scene[id].region)
        assert out_of_view(page, ".object.target") == 0
    page.fill("#search", "shop level 7")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert target_of(page, scene) == "7-1"
    page.fill("#search", "giraffe")
    expect(page.locator("#count")).to_contain_text("No name")


STATION = Scene(
    "station",
    [
        Object.box("hall", "corridor", (100, 0), (220, 60), region="level 0"),
        Object.box("grocer", "shop", (0, 0), (8, 8), name="Salt & Pepper", region="level 0"),
        Object.box("hats", "shop", (9, 0), (8, 8), name="Brim", region="level 0"),
        Object.box("books", "shop", (200, 0), (8, 8), name="Folio", region="level 0"),
        Object.box("lift", "elevator", (206, 0), (2, 2), region="level 0"),
        Object.box("upper", "toilets", (100, 20), (4, 4), region="level 0"),
        Object.box("lower", "toilets", (0, 0), (4, 4), region="level -1"),
        Object.box("bench", "bench", (20, 10), (2, 1), region="level -1"),
    ],
    "map",
    aliases={"SnP": "Salt & Pepper"},
)


def test_the_search_box_takes_other_nouns_questions_and_neighbours(shown):
    page = shown(STATION)
    for query, id in (
        ("lifts", "lift"),
        ("Where's the lift?", "lift"),
        ("how do I get to salt and pepper", "grocer"),
        ("snp", "grocer"),
        ("the restroom on level -1", "lower"),
        ("the shop next to Brim", "grocer"),
        ("a shop by the lift", "books"),
    ):
        page.fill("#search", query)
        assert page.locator("#found button").count() == 1, query
        page.keyboard.press("Enter")
        assert target_of(page, STATION) == id
    page.fill("#search", "the lift next to Brim")
    expect(page.locator("#count")).to_contain_text("No name")


def test_a_small_storey_fills_the_view_and_a_phone_explains_the_signs(shown):
    page = shown(STATION, size=PHONE)
    assert page.locator("#signs dt", has_text="landmark").is_visible()
    before = box_of(page, STATION, "upper")["width"]
    page.select_option("#storey", "level -1")
    assert box_of(page, STATION, "lower")["width"] > 2 * before and out_of_view(page, ".object, .label") == 0


def test_a_click_on_a_maps_corridor_is_no_answer(played):
    page, answers = played(STATION)
    assert "Choose a floor" in page.inner_text("aside")
    for id in ("hall", "upper"):
        page.mouse.click(*middle_of(page, STATION, id))
    expect(page.locator("#result")).to_contain_text("saved")
    assert [answer.guesses for answer in answers()] == [["upper"]]


def test_landmarks_and_the_line_of_sight_are_shown_after_a_guess_and_not_before(played, monkeypatch):
    def facing_south(scene, targets, speaker):
        spans = (Span(0, 1, ("desk-1", "desk-2")),)
        return {
            id: [(structs.replace(describe(scene, id), heading=270.0, spans=spans), 1.0)] for id in targets
        }

    monkeypatch.setattr("spatial_gen.play.game.choices", facing_south)
    page, answers = played()
    assert page.locator("#tags .chip").count() == 0 and page.is_hidden("#spoken")
    page.mouse.click(*middle_of(page, OFFICE, "table"))
    page.click("#spoken")
    assert middle_of(page, OFFICE, "chair-3")[0] < middle_of(page, OFFICE, "chair-1")[0]
    marked = {
        OFFICE.objects[int(each.get_attribute("data-i"))].id for each in page.locator("#tags .landmark").all()
    }
    assert marked == {"desk-1", "desk-2"} - {answers()[0].target}
    assert page.locator("#tags .sight").count() == 1
    page.click("#next")
    expect(page.locator("#task")).to_contain_text("Round 2")
    assert page.locator("#tags .chip").count() == 0 and page.is_hidden("#spoken")


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_only_a_click_on_an_object_answers(played, size):
    page, answers = played(size=size)
    assert out_of_view(page, ".object, .label") == 0
    for view in ("#plan", "#perspective"):
        page.click(view)
        floor = box_of(page, OFFICE, "floor")
        page.mouse.click(floor["x"] + 0.25 * floor["width"], floor["y"] + 0.6 * floor["height"])
        expect(page.locator("#pointed")).to_be_empty()
        drag(page, middle_of(page, OFFICE, "table"), (20, 10))
    page.touchscreen.tap(*middle_of(page, OFFICE, "chair-2"))
    button = page.wait_for_selector("#next").bounding_box()
    for _ in range(2):  # the second tap comes when the next round is already there
        page.touchscreen.tap(button["x"] + 20, button["y"] + 10)
        expect(page.locator("#task")).to_contain_text("Round 2")
    page.touchscreen.tap(*middle_of(page, OFFICE, "door"))
    expect(page.locator("#result")).to_contain_text("saved")
    assert [answer.guesses for answer in answers()] == [["chair-2"], ["door"]]


def test_a_new_player_is_told_what_to_do_and_when_it_is_over(played):
    scene = load(SCENES / "tabletop.json")
    page, _ = played(scene, rounds=2)
    told = page.inner_text("aside")
    for fact in ("The picture is a room", "“Me” is the speaker", "is a program", "2 rounds", "Round 1 of 2"):
        assert fact in told
    assert "untrue" not in told
    assert set(page.locator(".sign").all_text_contents()) == {"speaker (me)", "listener (you)"}
    page.mouse.click(*middle_of(page, scene, "1"))
    page.click("#next")
    expect(page.locator("#task")).to_contain_text("Round 2 of 2")
    page.mouse.click(*middle_of(page, scene, "2"))
    expect(page.locator("#result")).to_contain_text("last round")


def test_players_are_told_of_untrue_texts_before_and_after(played, monkeypatch):
    def lie(scene, targets, speaker):
        return {id: [(structs.replace(describe(scene, id), true=False), 1.0)] for id in targets}

    monkeypatch.setattr("spatial_gen.play.game.choices", lie)
    page, _ = played(speakers=["learned"])
    assert "untrue" in page.inner_text("aside") and "not true" not in page.inner_text("aside")
    page.mouse.click(*middle_of(page, OFFICE, "table"))
    expect(page.locator("#remark")).to_contain_text("not true of the target")


def speaking(played):
    page, answers = played()
    page.click("#speaker")
    expect(page.locator("#words")).to_be_focused()
    return page, answers


def test_a_description_is_saved_whole_or_refused_with_the_reason(played):
    page, answers = speaking(played)
    for text, reason in (
        ("chair " * 117, "limit is 500"),
        ("\u200b", "at least one word"),
        ("é" * 500, None),
    ):
        page.fill("#words", "")
        page.keyboard.insert_text(text)
        page.keyboard.press("Enter")
        if reason:
            expect(page.locator("#trouble")).to_contain_text(reason)
            assert page.input_value("#words") == text and not answers()
    expect(page.locator("#result")).to_contain_text("saved")
    assert [answer.utterance for answer in answers()] == ["é" * 500]


@pytest.mark.parametrize("reloaded", [False, True])
def test_a_correction_made_while_the_server_is_down_is_what_is_saved(played, reloaded):
    page, answers = speaking(played)
    page.route("**/say", lambda route: route.abort())
    page.keyboard.type("the chair\n")
    expect(page.locator("#trouble")).to_contain_text("Not saved yet")
    page.keyboard.type(" by the")
    page.unroute("**/say")
    page.wait_for_timeout(2000)  # past the time of a retry
    if reloaded:
        page.reload()
        expect(page.locator("#words")).to_have_value("the chair by the")
        page.press("#words", "End")
    page.keyboard.type(" door\n")
    expect(page.locator("#result")).to_contain_text("Your answer is saved")
    assert [answer.utterance for answer in answers()] == ["the chair by the door"]


def test_a_correction_that_comes_too_late_is_not_called_saved(played):
    page, answers = speaking(played)
    page.route("**/say", lambda route: (route.fetch(), route.abort()))  # only the reply is lost
    page.keyboard.type("the chair\n")
    expect(page.locator("#trouble")).to_contain_text("Not saved yet")
    page.keyboard.type("s")
    page.unroute("**/say")
    page.keyboard.press("Enter")
    expect(page.locator("#trouble")).to_contain_text("first answer had already been saved")
    assert [answer.utterance for answer in answers()] == [page.inner_text("#text")] == ["the chair"]


def test_a_slow_answer_says_saving_and_is_acknowledged_after_a_reload(played):
    page, answers = played()
    page.route("**/guess", lambda route: None, times=1)  # it never arrives
    page.mouse.click(*middle_of(page, OFFICE, "table"))
    expect(page.locator("#result")).to_have_text("Saving…")
    page.reload()
    expect(page.locator("#result")).to_have_text("Your earlier answer is saved.")
    assert [answer.guesses for answer in answers()] == [["table"]]
