"""Several really different texts for one object: which of the speaker's trees to say, and in what words."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from random import Random
from typing import Any

from msgspec.structs import replace

from spatial_gen.dialogue.resolution import Resolution, resolve
from spatial_gen.dialogue.verdicts import SURE
from spatial_gen.english.realiser import worded
from spatial_gen.english.tree import Utterance
from spatial_gen.errors import InputError
from spatial_gen.export.padding import without_padding
from spatial_gen.export.wording import Rewording
from spatial_gen.speaker.agents import MOST_DESCRIPTIONS, Speaker, describe_all, speaker_of
from spatial_gen.speaker.description import Description, Span
from spatial_gen.world.index import index_of
from spatial_gen.world.scene import Scene

POOL = 2  # trees searched for each text wanted
# What counts against a tree, in places down the speaker's own ranking.
REPEATED = 3.0  # each relation, modifier or landmark that an earlier text has used
LONGER = 2.0  # each phrase or modifier
CHANCE = 3.0  # at most this, by the seed
# The listener has its own weights for each wording. From this probability on, the shipped ones leave it sure;
# a text below it keeps the speaker's words, since hearing others would take longer than choosing the text did.
BEYOND_DOUBT = 0.98


def describe_varied(
    scene: Scene,
    targets: Iterable[str | int] | None = None,
    speaker: Speaker | str = "careful",
    n: int = 1,
    seed: int = 0,
    **settings: Any,
) -> list[Description]:
    """Up to `n` descriptions of each target that differ in what they say and in their words; see `describe_all`."""
    if not (isinstance(n, Integral) and isinstance(seed, Integral)):
        raise InputError(f"n and the seed must be whole numbers, got {n!r} and {seed!r}")
    variety = Variety(scene, speaker_of(speaker, settings), seed)
    pools = variety.pools(targets, n).values()
    return [each for pool in pools for each in variety.chosen(pool, n) or pool[:1]]


class Variety:
    """Chooses and words texts in one scene. Each target has its own random numbers, whatever else is described."""

    def __init__(self, scene: Scene, speaker: Speaker, seed: int, plain: bool = False) -> None:
        self.scene, self.speaker, self.seed = scene, speaker, seed
        self._rewording = None if plain or speaker.paper else Rewording(index_of(scene))

    def random(self, purpose: str) -> Random:
        return Random(f"{self.seed} {self.scene.id} {purpose}")

    def pools(self, targets: Iterable[str | int] | None, n: int) -> dict[str, list[Description]]:
        """For each target, enough of the speaker's best descriptions to choose `n` from."""
        pools = defaultdict(list)
        for each in describe_all(self.scene, targets, self.speaker, max(n, min(n * POOL, MOST_DESCRIPTIONS))):
            pools[each.target].append(each)
        return pools

    def reworded(self, utterance: Utterance, random: Random) -> Utterance:
        return self._rewording(utterance, random) if self._rewording else utterance

    def heard(self, text: str) -> Resolution:
        return resolve(self.scene, text, model=self.speaker.model)

    def chosen(
        self, pool: list[Description], n: int, fits: Callable[[str], bool] = bool, least: float = SURE
    ) -> list[Description]:
        """Up to `n` whose text `fits`. Only when every tree has been said is one said again in other words."""
        random, order = self.random(pool[0].target), []
        texts: dict[str, Description] = {}

        def twice() -> Iterator[Description]:
            for description in _most_different(without_padding(pool), random):
                order.append(description)
                yield description
            yield from order

        for description in twice():
            varied = self._varied(description, random, least)
            said = varied if fits(varied.text) else description
            if said.text not in texts and fits(said.text):
                texts[said.text] = said
                if len(texts) == n:
                    break
        return list(texts.values())

    def _varied(self, plain: Description, random: Random, least: float) -> Description:
        """In other words, unless they might bring the listener's probability down to below `least`."""
        if plain.unique and plain.probability < BEYOND_DOUBT:
            return plain
        utterance = self.reworded(plain.utterance, random)
        text, nodes = (plain.text, []) if utterance is plain.utterance else worded(utterance)
        if text == plain.text:
            return plain
        probability = plain.probability
        if plain.unique and (least > SURE or self.speaker.model):
            probability = dict(self.heard(text).candidates).get(plain.target, 0.0)
            if probability < min(plain.probability, max(least, SURE)):
                return plain
        spans = [
            Span(start, end, old.referents) for (start, end, _), old in zip(nodes, plain.spans, strict=True)
        ]
        return replace(plain, text=text, spans=tuple(spans), probability=probability)


def _most_different(pool: list[Description], random: Random) -> Iterator[Description]:
    """The speaker's best, and then each time the one that best combines being good, short and new."""
    yield pool[0]
    left = [
        (place + LONGER * each.utterance.size + CHANCE * random.random(), _topics(each.utterance), each)
        for place, each in enumerate(pool[1:])
    ]
    used = _topics(pool[0].utterance)
    while left:
        costs = [cost + REPEATED * len(topics & used) for cost, topics, _ in left]
        _, topics, description = left.pop(costs.index(min(costs)))
        used |= topics
        yield description


def _topics(utterance: Utterance) -> set[tuple[str, str | None]]:
    """What a tree says of its head: modifiers, relations, and landmarks by id and by noun."""
    topics: set[tuple[str, str | None]] = {(each.kind, each.name) for each in utterance.modifiers}
    for phrase in utterance.relations:
        topics.add(("relation", phrase.relation))
        for landmark in phrase.landmarks:
            topics.update((("landmark", landmark.referent), ("noun", landmark.noun.word)))
    return topics
