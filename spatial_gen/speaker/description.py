"""What a speaker returns."""

import weakref
from typing import Any, NamedTuple

from spatial_gen.english.realiser import modifier_name, phrase_text, relation_name
from spatial_gen.english.tree import Utterance
from spatial_gen.values import Noted
from spatial_gen.world.relations import RELATIONS
from spatial_gen.world.scene import Scene


class Origin:
    """A description's scene and speaker, for drawing it. It keeps no scene alive, and is pickled as None."""

    __slots__ = ("scene", "scene_id", "speaker")

    def __init__(self, scene: Scene, speaker: Any) -> None:
        self.scene, self.scene_id, self.speaker = weakref.ref(scene), scene.id, speaker

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        return type(None), ()

    def __repr__(self) -> str:
        return "..."


class Span(NamedTuple):
    """A noun phrase, as `text[start:end]`, and the ids of what it means."""

    start: int
    end: int
    referents: tuple[str, ...]


class Description(Noted, frozen=True):
    """One way to refer to a target.

    probability  that the speaker's listener picks the target
    rivals       the likeliest of the other objects of which the text may be true; there are `rival_count` in all
    true         whether the text is clearly true of the target; only the paper's learned speakers ever lie
    heading      the line of sight in degrees, if the text depends on one
    effort       how much a listener must do to follow it, from 0 for a bare noun
    findable     false for what is too small or too hidden in a picture for anyone to find
    """

    scene: str
    target: str
    utterance: Utterance
    text: str
    probability: float
    rivals: tuple[str, ...] = ()
    rival_count: int = 0
    true: bool = True
    heading: float | None = None
    effort: int = 0
    spans: tuple[Span, ...] = ()
    findable: bool = True
    origin: Origin | None = None

    @property
    def unique(self) -> bool:
        """True of the target, which can be found, and known to be true of nothing else."""
        return self.true and self.findable and not self.rival_count

    @property
    def view(self) -> dict[str, float] | None:
        return None if self.heading is None else {"heading": self.heading}

    @property
    def meaning(self) -> dict[str, Any]:
        """The tree, as JSON."""
        return meaning_of(self.utterance)

    def __str__(self) -> str:
        return self.text

    def to_json(self) -> dict[str, Any]:
        spans = []
        for start, end, ids in self.spans:
            spans.append({"start": start, "end": end, "referents": [*ids]})
        return {
            "scene": self.scene,
            "target": self.target,
            "text": self.text,
            "probability": round(self.probability, 4),
            "unique": self.unique,
            "true": self.true,
            "rivals": [*self.rivals],
            "rival_count": self.rival_count,
            "view": self.view,
            "effort": self.effort,
            "spans": spans,
            "meaning": meaning_of(self.utterance),
        }


def meaning_of(utterance: Utterance) -> dict[str, Any]:
    """A comparison ranks what fits the modifiers before it, so the relation of its group is listed there too."""
    modifiers, relations, compared = [], [], False
    for modifier in utterance.modifiers:
        modifiers.append(modifier_name(modifier))
        compared |= modifier.kind == "comparison"
    for phrase in utterance.relations:
        relation: dict[str, Any] = {
            "relation": relation_name(phrase),
            "landmarks": [*map(meaning_of, phrase.landmarks)],
        }
        if phrase.distance is not None:
            relation["distance"] = phrase.distance
        relations.append(relation)
    if relations and (compared or (len(relations) > 1 and RELATIONS[utterance.relations[-1].relation].sign)):
        modifiers.insert(len(modifiers) - compared, phrase_text(utterance.relations[0]))
        relations[0]["group"] = True
    return {
        "noun": utterance.noun.word,
        "referent": utterance.referent,
        "modifiers": modifiers,
        "relations": relations,
    }
