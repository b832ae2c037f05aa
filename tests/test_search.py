"""The search against plain enumeration."""

from dataclasses import replace
from itertools import product

import pytest
from enumeration import Language, meaning, utility
from rooms import chair, random_scene, thing

from spatial_gen import Pose, Scene, Speaker, describe, describe_all
from spatial_gen.english.realiser import realise
from spatial_gen.listener.model import model_of
from spatial_gen.speaker import agents, planner, table
from spatial_gen.speaker.agents import choices, describe_by_focus

FOCUS = (0, 0.3, 0.7, 0.9, 1)
RATIONAL = ("careful", "rational-literal", "rational-learned")
SPACES = ("room", "image", "map")
EVERY = 10_000  # more texts than any object here has
EFFORT = 8  # past the default, which also limits words


@pytest.fixture
def uncapped(monkeypatch):
    """The search with no cap on the phrases that it conjoins, a landmark's descriptions, or the texts returned."""
    monkeypatch.setattr(table, "WORK", (table.WORK[0], 1000))
    monkeypatch.setattr(planner, "LANDMARK_DESCRIPTIONS", 200)
    monkeypatch.setattr(agents, "MOST_DESCRIPTIONS", EVERY)


@pytest.fixture
def unslipping(uncapped, monkeypatch):
    """And `careful` with no slips, so that at strength 0 its utility is the paper's."""
    monkeypatch.setattr(agents, "SLIP", 0)


def speaker_of(name, **settings):
    size = 2 if name == "rational-learned" else 3  # its doubtful phrases are many
    return Speaker(name, **{"max_size": size, "max_effort": EFFORT, "strength": 0, **settings})


def check(scene, speaker, targets=None):
    """The speaker has just the enumerated texts, hears them alike, and picks the best. Returns them as one string."""
    targets, n = targets or [each.id for each in scene.objects], len(scene.objects)
    said = describe_all(scene, targets, speaker, n=EVERY)
    model = None if speaker.name == "rational-literal" else model_of(None)
    language = Language(scene, speaker, model, [each.utterance for each in said])
    swept = describe_by_focus(scene, targets, replace(speaker, focus=1), FOCUS)
    for id in targets:
        texts, own = language.texts(id), [each for each in said if each.target == id]
        if speaker.name == "careful":
            texts = {key: entry for key, entry in texts.items() if not entry.rivals}
            assert {each.unique for each in own} == {bool(texts)}
            if not texts:
                continue
        keys = {meaning(each.utterance) for each in own}
        assert len(keys) == len(own)
        assert not [each.text for each in own if meaning(each.utterance) not in texts]
        assert not [
            realise(entry.tree) for key, entry in texts.items() if key not in keys and not entry.padded
        ]
        for each in own:
            entry = texts[meaning(each.utterance)]
            assert (each.rival_count, each.true, each.effort) == (entry.rivals, entry.true, entry.effort), (
                each.text
            )
            assert abs(each.probability - entry.probability) < 1e-9, each.text
        for focus, from_sweep in zip(FOCUS, swept[id], strict=True):
            nesting = focus * (1 if speaker.nesting is None else speaker.nesting)
            utilities = {
                key: utility(texts[key].tree, texts[key].probability, focus, nesting, n) for key in keys
            }
            best = max(utilities, key=utilities.get)
            for chosen in (describe(scene, id, speaker, focus=focus, nesting=nesting), from_sweep):
                lost = utilities[best] - utilities[meaning(chosen.utterance)]
                assert lost < 2e-9, (focus, chosen.text)
    return "\n".join(each.text for each in said)


@pytest.mark.usefixtures("unslipping")
class TestTheSearchEqualsEnumeration:
    @pytest.mark.parametrize(("name", "space", "seed"), list(product(RATIONAL, SPACES, range(3))))
    def test_random_scenes(self, name, space, seed):
        check(random_scene(seed, 5 + seed % 3, space), speaker_of(name))

    @pytest.mark.parametrize(("name", "space"), list(product(RATIONAL, SPACES)))
    def test_taboos(self, name, space):
        scene, taboo = random_scene(10, 6, space), ("n0", "table", "dog", "tree")
        check(scene, speaker_of(name, taboo=taboo))

    @pytest.mark.parametrize("name", RATIONAL)
    @pytest.mark.parametrize(
        "settings",
        [{"nesting": 0.5}, {"ids": True}, {"paper": True}, {"max_effort": 20}, {"max_effort": 3}],
        ids=str,
    )
    def test_other_settings(self, name, settings):
        check(random_scene(20, 6), speaker_of(name, **settings), ["n0", "n3"])

    def test_three_doubtful_phrases(self):
        check(random_scene(3, 4, "image"), speaker_of("rational-learned", max_size=3), ["n1"])

    def test_four_phrases(self):
        check(random_scene(21, 6), speaker_of("rational-literal", max_size=4))

    @pytest.mark.parametrize("name", ["careful", "rational-literal"])
    @pytest.mark.parametrize("viewpoint", [None, Pose((0, -3), 90)], ids=["no pose", "pose"])
    def test_seats_at_a_table(self, name, viewpoint):
        seats = [
            chair(f"{side}{place}", 1.6 * side - 0.8, 0.7 * place) for side in range(2) for place in range(3)
        ]
        others = thing("t", "table", 0, 0.7, (1.2, 2.2, 0.75)), thing("d", "door", 0, 4, (0.9, 0.1, 2))
        said = check(Scene("s", [*seats, *others], viewpoint=viewpoint), speaker_of(name, max_effort=20))
        for words in (
            "on the left side of the table",
            "in the right row",
            "far left corner",
            "closest to the door",
        ):
            assert words in said

    def test_tiers(self):
        jars = [
            thing(f"{tier}{x}", "jar", 0.35 * x, 0, (0.12, 0.12, 0.2), 1.4 - 0.5 * tier)
            for tier in range(3)
            for x in range(2)
        ]
        said = check(
            Scene("s", jars, viewpoint=Pose((0, -3), 90)), speaker_of("rational-literal", max_size=2)
        )
        assert "in the middle row" in said


@pytest.mark.parametrize(("name", "space", "seed"), list(product(RATIONAL, SPACES, range(30, 32))))
def test_the_best_few_are_the_first_of_all(name, space, seed):
    """With every default. Asked for all its texts the search prunes nothing, so this tests its bounds."""
    scene = random_scene(seed, 7, space)
    for id, focus in product(("n1", "n4"), (None, 1)):
        every = [each.text for each in describe_all(scene, [id], name, n=1000, focus=focus)]
        for n in (1, 5):
            few = [each.text for each in describe_all(scene, [id], name, n=n, focus=focus)]
            assert few == every[: max(len(few), 1)]  # any that are too long are left out


@pytest.mark.usefixtures("uncapped")
@pytest.mark.parametrize(("space", "seed"), list(product(SPACES, range(40, 42))))
def test_habits_and_slips_only_reorder_the_texts(space, seed):
    scene = random_scene(seed, 6, space)
    said = describe_all(scene, n=EVERY, max_effort=EFFORT)
    language = Language(scene, speaker_of("careful"), model_of(None), [each.utterance for each in said])
    for id in [each.id for each in scene.objects]:
        unique = {key: entry for key, entry in language.texts(id).items() if not entry.rivals}
        own = {meaning(each.utterance) for each in said if each.target == id and each.unique}
        assert {key for key, entry in unique.items() if not entry.padded} <= own <= unique.keys()


@pytest.mark.parametrize("space", SPACES)
def test_the_reflex_speakers_choose_among_single_phrases(space):
    scene = random_scene(51, 6, space)
    for name, rational in (("literal", "rational-literal"), ("learned", "rational-learned")):
        said = choices(scene, ["n3"], Speaker(name))["n3"]
        speaker = speaker_of(rational, max_size=1, max_effort=Speaker().max_effort)
        texts = Language(scene, speaker, None, [each.utterance for each, _ in said]).texts("n3")
        singles = {key for key, entry in texts.items() if entry.tree.size}
        if name == "literal":
            singles = {key for key in singles if texts[key].tree.relations}
        assert {meaning(each.utterance) for each, _ in said if each.utterance.size} == singles
        assert sum(chance for _, chance in said) == pytest.approx(1)
