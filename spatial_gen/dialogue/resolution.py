"""Which object a text means."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np
from msgspec.structs import replace

from spatial_gen.dialogue.commands import as_sending, goal_of, with_later_goal
from spatial_gen.dialogue.layouts import as_laid_out
from spatial_gen.dialogue.questions import Question, question_about
from spatial_gen.dialogue.verdicts import Judgement, Verdict, judge
from spatial_gen.english.parser import read
from spatial_gen.english.realiser import phrase_text
from spatial_gen.english.tree import Parse, Phrase, Utterance
from spatial_gen.english.vocabulary import Vocabulary
from spatial_gen.errors import InputError
from spatial_gen.listener.denotation import Listener, highest
from spatial_gen.listener.model import ModelSource, model_of
from spatial_gen.speaker.agents import Speaker
from spatial_gen.speaker.pragmatics import Game
from spatial_gen.world.index import Index, index_of
from spatial_gen.world.levels import DOUBTFUL, HOLDS
from spatial_gen.world.scene import Scene
from spatial_gen.world.things import degrees_of

LISTENERS = ("learned", "literal")
LIKELY = (
    0.5  # the probability, summed over a question's objects, from which an answer is taken to be about them
)


class Candidate(NamedTuple):
    id: str
    probability: float


@dataclass(frozen=True, kw_only=True)
class Grounding:
    """What one noun phrase means.

    verdict     "one" or "several": act on the `referents`. "unsure": ask the `question`. "none": nothing here is meant.
    candidates  best first, each with the probability that it is meant
    reason      why it is unsure, or why nothing fits
    utterance   the tree that it was read as
    """

    verdict: Verdict = "none"
    referents: tuple[str, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    reason: str | None = None
    utterance: Utterance | None = None
    _ask: Callable[[], Question] | None = field(default=None, compare=False, repr=False)

    @property
    def best(self) -> str | None:
        """The id of the likeliest object, whatever the verdict."""
        return self.candidates[0].id if self.candidates else None

    @cached_property
    def question(self) -> Question | None:
        """It is worded when first read."""
        return self._ask() if self._ask else None

    def settled(self) -> Self:
        """Itself, with its questions worded, so that it no longer holds on to the scene's index."""
        self.__dict__.update(question=self.question, _ask=None)
        if destination := self.__dict__.get("destination"):
            destination.settled()
        return self

    def __getstate__(self) -> dict[str, Any]:
        return self.settled().__dict__

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "referents": list(self.referents),
            "candidates": [{"id": id, "probability": probability} for id, probability in self.candidates],
            "reason": self.reason,
            "question": self.question and self.question.to_json(),
        }


@dataclass(frozen=True, kw_only=True)
class Destination(Grounding):
    """Where a command sends its object: in that `relation` to the referent, and `spot` if it says just where."""

    relation: str
    spot: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {"relation": self.relation, **super().to_json(), "spot": self.spot}


@dataclass(frozen=True, kw_only=True)
class Resolution(Grounding):
    """What a whole text means.

    ignored  the words that carried meaning and were not used
    heading  the line of sight that was assumed, in degrees, if the answer needed one
    action   a command's verb
    """

    scene: str
    text: str
    ignored: tuple[str, ...] = ()
    heading: float | None = None
    action: str | None = None
    destination: Destination | None = None

    @property
    def view(self) -> dict[str, float] | None:
        return None if self.heading is None else {"heading": self.heading}

    def to_json(self) -> dict[str, Any]:
        return {
            "scene": self.scene,
            "utterance": self.text,
            **super().to_json(),
            "ignored": list(self.ignored),
            "view": self.view,
            "action": self.action,
            "destination": self.destination and self.destination.to_json(),
        }


def resolve(
    scene: Scene,
    text: str,
    listener: str = "learned",
    model: ModelSource = None,
    depth: int = 0,
    top_k: int | None = None,
) -> Resolution:
    """Work out which object of the scene a text means.

    With a `depth`, the listener is the pragmatic L_depth, which asks what else a truthful speaker could have
    said. Each imagined speaker keeps its `top_k` best utterances.

    >>> from spatial_gen import Object
    >>> spots = {"1": ("mug", 0), "2": ("mug", 3), "3": ("lamp", 3.15)}
    >>> scene = Scene("desk", [Object.box(id, label, (x, 0), (0.1, 0.1)) for id, (label, x) in spots.items()])
    >>> resolve(scene, "Please grab the cup that's beside the lamp.").referents
    ('2',)
    """
    return Resolver(listener, model, depth, top_k).resolve(scene, text, parse_in(scene, text))


def parse_in(scene: Scene, text: str) -> Parse:
    """What a text says, in the words of this scene."""
    if not isinstance(text, str):
        raise InputError(f"a description must be a string, got {text!r:.80}")
    return read(text, index_of(scene).kept(Vocabulary.of))


class Resolver:
    """A listener with its settings."""

    def __init__(
        self, listener: str = "learned", model: ModelSource = None, depth: int = 0, top_k: int | None = None
    ) -> None:
        if listener not in LISTENERS:
            raise InputError(f"the listener must be {' or '.join(LISTENERS)}, got {listener!r}")
        if not isinstance(depth, int | np.integer):
            raise InputError(f"the depth must be a whole number, got {depth!r:.80}")
        self.model = model_of(model)
        self.heard_by = self.model if listener == "learned" else None
        name = "careful" if listener == "learned" else "rational-literal"
        self.imagined = (
            Speaker(name, model=self.model, depth=depth, top_k=top_k) if depth or top_k is not None else None
        )

    def resolve(
        self,
        scene: Scene,
        text: str,
        parse: Parse,
        among: Sequence[int] | None = None,
        it: Sequence[int] = (),
    ) -> Resolution:
        """`among` and `it` come from a conversation: see `Listener`."""
        index, unknown, heading, judged = index_of(scene), parse.unknown, None, []
        if (other := with_later_goal(parse)) and self._is_likelier(index, other, parse, it):
            parse = other
        for head in parse.heads:
            if head.noun.kind == "pronoun" and len(it) > 1:  # "them"
                head = replace(head, plural=True)
            listener = Listener(index, self.heard_by, unknown, among, it)
            judged.append(self._judge(listener, head, parse.pivotal, is_answer=among is not None))
            heading = listener.heading or heading
        judgement = _together(judged)
        is_elsewhere = not judgement.ranked or judgement.ranked[0].level <= DOUBTFUL
        if is_elsewhere and not judgement.referents and (sent := as_sending(parse)):
            return self.resolve(scene, text, sent, among, it)
        ignored, destination = [*unknown, *judgement.unchecked], None
        if parse.destination:
            moved = [each.number for each in judgement.ranked[: judgement.referents]]
            destination, unchecked = self.destination(index, parse.destination, it or moved, moved)
            ignored += unchecked
        return Resolution(
            **self._fields(index, judgement, parse.heads[0] if parse.heads else None),
            scene=scene.id,
            text=text,
            ignored=tuple(dict.fromkeys(ignored)),
            heading=None if heading is None or index.space == "image" else degrees_of(heading),
            action=parse.action,
            destination=destination,
        )

    def _is_likelier(self, index: Index, other: Parse, first: Parse, it: Sequence[int]) -> bool:
        """Whether nothing fits a command's destination as first read, and something plainly fits the other's object."""
        assert first.destination
        levels = [
            highest(Listener(index, self.heard_by, it=it).hear(said)[0].levels)
            for said in (first.destination.landmarks[0], other.heads[0])
        ]
        return levels[0] <= DOUBTFUL and levels[1] >= HOLDS and other.heads[0].noun.kind != "pronoun"

    def destination(
        self,
        index: Index,
        phrase: Phrase,
        it: Sequence[int],
        moved: Sequence[int],
        among: Sequence[int] | None = None,
    ) -> tuple[Destination, Sequence[str]]:
        """With the words that could not be checked. Nothing is sent to itself."""
        relation, landmark, spot = goal_of(phrase)
        if among is None and moved and landmark.noun.kind != "pronoun":
            among = [g for g in range(index.n) if g not in moved]
        judgement = self._judge(Listener(index, self.heard_by, (), among, it), landmark)
        fields = self._fields(index, judgement, landmark)
        return Destination(
            **fields, relation=relation, spot=phrase_text(spot) if spot else None
        ), judgement.unchecked

    def _judge(
        self, listener: Listener, utterance: Utterance, pivotal: Sequence[str] = (), is_answer: bool = False
    ) -> Judgement:
        utterance = as_laid_out(listener.index, utterance)
        denotation, p = listener.hear(utterance)
        if is_answer and np.count_nonzero(p) > 1 and p.sum() > LIKELY:
            p = p / p.sum()  # whoever answers a question means one of its objects
        if self.imagined and p.any():
            game, heard = listener.index.kept(_game, self.imagined), np.zeros(listener.index.n)
            heard[denotation.objects] = p
            p = game.listen(heard, self.imagined.depth, self.imagined.top_k)[denotation.objects]
        return judge(listener, utterance, denotation, p.tolist(), pivotal)

    def _fields(self, index: Index, judgement: Judgement, utterance: Utterance | None) -> dict[str, Any]:
        candidates = tuple([Candidate(index.ids[each.number], each.probability) for each in judgement.ranked])
        is_unsure = judgement.verdict == "unsure"
        return {
            "verdict": judgement.verdict,
            "referents": tuple([each.id for each in candidates[: judgement.referents]]),
            "candidates": candidates,
            "reason": judgement.reason,
            "utterance": utterance,
            "_ask": partial(question_about, index, self.model, judgement.ranked, utterance)
            if is_unsure
            else None,
        }


def _game(index: Index, speaker: Speaker) -> Game:
    return Game(speaker.planner(index))


def _together(judged: list[Judgement]) -> Judgement:
    """ "The cup and the bowl" is a set if each is sure, and otherwise as doubtful as its most doubtful part."""
    if len(judged) < 2:
        return judged[0] if judged else Judgement("none", [], reason="the text describes no object")
    unchecked = [word for each in judged for word in each.unchecked]
    if doubtful := [each for verdict in ("none", "unsure") for each in judged if each.verdict == verdict]:
        return replace(doubtful[0], unchecked=unchecked)
    members = list(
        {entry.number: entry for each in judged for entry in each.ranked[: each.referents]}.values()
    )
    return Judgement("several" if len(members) > 1 else "one", members, len(members), None, unchecked)
