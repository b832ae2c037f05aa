"""The speakers, and `describe`."""

import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np

from spatial_gen.errors import InputError
from spatial_gen.listener.model import Model, ModelSource, model_of
from spatial_gen.speaker.description import Description, Origin
from spatial_gen.speaker.landmarks import is_proper
from spatial_gen.speaker.language import Rules
from spatial_gen.speaker.planner import Focus, Found, Planner
from spatial_gen.speaker.pragmatics import Game, check_size
from spatial_gen.speaker.reflex import REFLEXES
from spatial_gen.speaker.search import MAX_SIZE
from spatial_gen.speaker.writer import is_plain, written
from spatial_gen.world.index import Index, index_of
from spatial_gen.world.scene import Scene

SPEAKERS = ("careful", "literal", "learned", "rational-literal", "rational-learned")

# Set on the dev split; docs/results.md has the method. `careful` is unique at any focus, so a low one only keeps
# it brief. The paper's speakers have nothing else to make them say enough.
FOCUS = 0.3
PAPERS_FOCUS = 0.9
STRENGTH = 0.1
SLIP = (
    0.1  # the share of listeners that `careful` expects to lose to each unit of effort past a phrase's size
)
MAX_EFFORT = 7  # enough for a row and a seat, and too little for "third closest" or two rankings in a chain
SPARE_DESCRIPTIONS = 100  # that a speaker looks through when its best is too long
MOST_DESCRIPTIONS = 1000  # of one target


@dataclass(frozen=True)
class Speaker:
    """Who speaks, and by what rules.

    name        One of `SPEAKERS`.
    focus       alpha, from 0 to 1: the chance that the listener keeps up with each phrase.
    nesting     The same for a phrase about a landmark, if it should differ.
    strength    How much `careful` cares to say what people say; 0 for not at all.
    taboo       Ids, classes and names that may not be said.
    ids         Landmarks go by their ids, as in the paper.
    paper       The paper's own language: the head is "something", landmarks go by id, and there are only relations.
    max_size    The most modifiers and relations in one description.
    max_effort  The most that a description may ask of its listener.
    depth       Rounds of pragmatic recursion in the listener that a rational speaker imagines, with `top_k`.
    """

    name: str = "careful"
    focus: float | None = None
    model: ModelSource = None
    taboo: Sequence[str] = ()
    ids: bool = False
    max_size: int = 3
    depth: int = 0
    top_k: int | None = None
    nesting: float | None = None
    strength: float = STRENGTH
    max_effort: int = MAX_EFFORT
    paper: bool = False

    def __post_init__(self) -> None:
        words = (
            self.taboo
            if isinstance(self.taboo, Iterable) and not isinstance(self.taboo, str)
            else [self.taboo]
        )
        object.__setattr__(self, "taboo", tuple(str(word) for word in words if word is not None))
        object.__setattr__(self, "model", None if self.model is None else model_of(self.model))
        for setting in ("ids", "paper"):
            object.__setattr__(self, setting, bool(getattr(self, setting)))
        if self.name not in SPEAKERS:
            raise InputError(f"the speaker must be one of {', '.join(SPEAKERS)}, got {self.name!r}")
        limits = {
            "focus": 1,
            "nesting": 1,
            "strength": 1,
            "max_size": MAX_SIZE,
            "max_effort": 100,
            "depth": 1000,
        }
        for setting, most in limits.items():
            value, kind = getattr(self, setting), Real if most == 1 else Integral
            unset = value is None and setting in ("focus", "nesting")
            if not (unset or (isinstance(value, kind) and 0 <= float(value) <= most)):
                raise InputError(f"{setting.replace('_', ' ')} must be from 0 to {most}, got {value!r}")
        if self.top_k is not None and not (
            isinstance(self.top_k, Integral) and self.top_k >= 1 and self.depth
        ):
            raise InputError(f"top-k must be 1 or more and needs a depth above 0, got {self.top_k}")
        if self.depth and self.name in REFLEXES:
            raise InputError(f"the {self.name} speaker does not think about its listener, so it has no depth")

    def planner(
        self, index: Index, listener: Model | None = None, among: Iterable[int] | None = None
    ) -> Planner:
        """It at work in a scene, with its own listener unless another is given."""
        model, careful = model_of(self.model), self.name == "careful"
        rules = Rules(
            model=model,
            listener=listener or (None if self.name.endswith("literal") else model),
            truthful=not self.name.endswith("learned"),
            strength=self.strength * careful,
            slip=SLIP * careful,
            max_effort=self.max_effort,
            ids=self.ids or self.paper,
            paper=self.paper,
            taboo=tuple(self.taboo),
            among=None if among is None else frozenset(among),
            caption=careful and index.space == "image" and self.max_effort <= MAX_EFFORT and not self.taboo,
        )
        return Planner(index, rules)

    def focused(self, focus: float | None = None) -> Focus:
        """Its focus, or another with the nesting in the same proportion."""
        own = (FOCUS if self.name == "careful" else PAPERS_FOCUS) if self.focus is None else self.focus
        focus = own if focus is None else focus
        return Focus(focus, focus if self.nesting is None else self.nesting * (focus / own if own else 1))


_SETTINGS = [setting.name for setting in fields(Speaker)[1:]]


def speaker_of(speaker: Speaker | str, settings: dict[str, Any]) -> Speaker:
    if unknown := settings.keys() - _SETTINGS:
        raise InputError(
            f"a speaker has no setting {min(unknown)!r}; its settings are {', '.join(_SETTINGS)}"
        )
    if isinstance(speaker, Speaker):
        return replace(speaker, **settings) if settings else speaker
    return Speaker(speaker, **settings)


def describe(
    scene: Scene, target: str | int, speaker: Speaker | str = "careful", **settings: Any
) -> Description:
    """Say which object the target is. `settings` are those of `Speaker`."""
    return describe_all(scene, [target], speaker, 1, **settings)[0]


def describe_all(
    scene: Scene,
    targets: Iterable[str | int] | None = None,
    speaker: Speaker | str = "careful",
    n: int = 1,
    **settings: Any,
) -> list[Description]:
    """Up to `n` descriptions of each target, best first; of every object, in the scene's order, by default."""
    speaker, index = speaker_of(speaker, settings), index_of(scene)
    if isinstance(n, bool) or not (isinstance(n, Integral) and 1 <= n <= MOST_DESCRIPTIONS):
        raise InputError(f"the number of descriptions must be from 1 to {MOST_DESCRIPTIONS:,}, got {n!r}")
    numbers = numbers_of(scene, targets)
    planner, things, origin = (
        speaker.planner(index),
        {index.twins[g] for g in numbers},
        Origin(scene, speaker),
    )
    if speaker.name in REFLEXES:
        found = {g: [each for each, _ in own] for g, own in _chosen(planner, speaker, things, n).items()}
    else:
        found = {g: own[0] for g, own in _best(planner, speaker, things, [speaker.focused()], n).items()}
    return [each for g in numbers for each in _plain(planner, origin, g, found[index.twins[g]], n)]


def numbers_of(scene: Scene, targets: Iterable[str | int] | str | int | None) -> list[int]:
    """The targets' numbers in the scene's index; by default every object's, in the scene's order."""
    number = index_of(scene).number
    if targets is None:
        return [number[thing.id] for thing in scene.objects]
    listed = (
        targets if isinstance(targets, Iterable) and not isinstance(targets, str | os.PathLike) else [targets]
    )
    return [number[scene[target].id] for target in listed]


def choices(
    scene: Scene, targets: Iterable[str | int], speaker: Speaker, listener: Model | None = None
) -> dict[str, list[tuple[Description, float]]]:
    """p_S(w | o) for each target. A rational speaker has one choice, and a reflex speaker many.

    For a reflex speaker, each description's probability is `listener`'s, if one is given.
    """
    if speaker.name not in REFLEXES:
        return {
            description.target: [(description, 1.0)] for description in describe_all(scene, targets, speaker)
        }
    index, numbers = index_of(scene), numbers_of(scene, targets)
    planner = speaker.planner(index, listener)
    chosen = _chosen(planner, speaker, {index.twins[g] for g in numbers}, None)
    write = partial(written, planner, Origin(scene, speaker))
    return {
        index.ids[g]: [(write(g, found), chance) for found, chance in chosen[index.twins[g]]] for g in numbers
    }


def describe_by_focus(
    scene: Scene, targets: Iterable[str | int], speaker: Speaker, values: Sequence[float]
) -> dict[str, list[Description]]:
    """For each target, a rational speaker's description at each focus, all from the table for the highest."""
    if speaker.name in REFLEXES:
        raise InputError(f"the {speaker.name} speaker does not think about its listener, so it has no focus")
    if not values or not all(0 <= value <= 1 for value in values):
        raise InputError("a sweep needs focus values from 0 to 1")
    if speaker.nesting is not None and speaker.nesting * max(values) > speaker.focused().conjunction:
        raise InputError(
            "the nesting focus keeps its proportion to the focus, and would pass 1 in this sweep"
        )
    index, numbers = index_of(scene), numbers_of(scene, targets)
    planner, focuses = speaker.planner(index), [speaker.focused(value) for value in (*values, max(values))]
    found = _best(planner, speaker, {index.twins[g] for g in numbers}, focuses, 1)
    write = partial(written, planner, Origin(scene, speaker))
    return {index.ids[g]: [write(g, own[0]) for own in found[index.twins[g]][:-1]] for g in numbers}


def _best(
    planner: Planner, speaker: Speaker, targets: Iterable[int], focuses: list[Focus], n: int
) -> dict[int, list[list[Found]]]:
    """The rational speaker: for each target and focus, its n best utterances."""
    careful, index = speaker.name == "careful", planner.index
    if not speaker.depth:
        return planner.best(targets, focuses, speaker.max_size, n, careful)
    check_size(index.n)
    longer = planner.best(set(index.twins), focuses[-1:], speaker.max_size, n, careful)
    said = Game(planner, {target: own[0] for target, own in longer.items()}).speak(
        speaker.depth, speaker.top_k
    )

    def ranked(found: list[Found], focus: Focus) -> list[Found]:
        found = [each for each in found if each.said.utterance.size <= speaker.max_size]
        fewest = min(each.rivals for each in found) if careful else math.inf
        kept = (each for each in found if each.rivals <= fewest)
        return sorted(kept, key=lambda each: -focus.gain(each, index.n))[:n]

    return {target: [ranked(said[target], focus) for focus in focuses] for target in targets}


def _chosen(
    planner: Planner, speaker: Speaker, targets: Iterable[int], n: int | None
) -> dict[int, list[tuple[Found, float]]]:
    """A reflex speaker: each target's n likeliest utterances, with their chances. Ties are drawn with a fixed seed."""
    chosen = {}
    for table in planner.tables(targets):
        for target in table.targets.tolist():
            options, chances = REFLEXES[speaker.name](table, target)
            shuffled = np.random.default_rng(target).permutation(len(options))
            order = shuffled[np.argsort(-chances[shuffled].round(12), kind="stable")][:n]
            if is_proper(planner.index, planner.naming.heads[target]):
                order = order[:0]
            paths = [([options[place]], float(chances[place])) for place in order] or [([], 1.0)]
            chosen[target] = [
                (planner.found(target, table.say(target, path)), chance) for path, chance in paths
            ]
    return chosen


def _plain(planner: Planner, origin: Origin, target: int, found: list[Found], n: int) -> list[Description]:
    """The descriptions that `is_plain` passes. For want of any, the speaker lists more, and then uses fewer phrases."""
    speaker, index, said = origin.speaker, planner.index, []
    is_free = speaker.max_effort > MAX_EFFORT or speaker.name in REFLEXES
    for max_size in range(speaker.max_size, -2, -1):
        for each in found:
            description = written(planner, origin, target, each)
            if is_free or is_plain(description, index):
                said.append(description)
                if len(said) == n:
                    break
        if said:
            break
        thing, briefer = index.twins[target], replace(speaker, max_size=max_size)
        [found] = _best(planner, briefer, [thing], [speaker.focused()], max(n, SPARE_DESCRIPTIONS))[thing]
    return said
