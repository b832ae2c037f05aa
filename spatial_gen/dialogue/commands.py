"""Where a command sends its object."""

from msgspec.structs import replace

from spatial_gen.english.tree import Parse, Phrase, Utterance
from spatial_gen.lexicon import word_lists
from spatial_gen.world.relations import RELATIONS
from spatial_gen.world.traits import Trait, traits

_RESTING = ("on", "inside")
_AWAY = ["inside", "below", "behind"]
_SURFACES = (Trait.TABLE | Trait.TIERED | Trait.CONTAINER | Trait.FURNITURE).value


def as_sending(command: Parse) -> Parse | None:
    """The other reading of "heat the potato in the microwave", in which the potato is not there yet."""
    if command.destination or len(command.heads) != 1:
        return None
    [head], lists = command.heads, word_lists()
    goals = ["inside"] * (command.action in lists["treating"]) + _AWAY * (command.action in lists["stowing"])
    resting = [p for p in head.relations if p.relation in goals and p.role != "raised" and not p.negated]
    if not resting:
        return None
    rest = replace(head, relations=tuple(p for p in head.relations if p is not resting[-1]))
    return replace(command, heads=(rest,), destination=resting[-1])


def with_later_goal(command: Parse) -> Parse | None:
    """The other reading of "put the mug in the sink on the table", in which the mug is in the sink now."""
    if command.destination is None or len(command.heads) != 1 or command.destination.landmarks[1:]:
        return None
    [head], [landmark] = command.heads, command.destination.landmarks
    later = next((p for p in landmark.relations if p.relation in _RESTING and p.role != "raised"), None)
    if later is None or later.negated:
        return None
    holder = replace(landmark, relations=tuple(p for p in landmark.relations if p is not later))
    source = replace(command.destination, landmarks=(holder,))
    return replace(command, heads=(replace(head, relations=(*head.relations, source)),), destination=later)


def goal_of(destination: Phrase) -> tuple[str, Utterance, Phrase | None]:
    """The relation to bring about, the noun phrase of its landmark, and any phrase that says just where on that.

    "Next to the plate on the table" and "on the table next to the plate" both send a thing to the table. The
    plate only shows which table that is.
    """
    goal, spot = destination, None
    landmark = destination.landmarks[0]
    if destination.relation not in _RESTING:
        for phrase in landmark.relations:
            if phrase.relation in _RESTING and not phrase.negated and phrase.role not in ("raised", "hinted"):
                goal, spot = (
                    phrase,
                    replace(
                        destination, landmarks=(replace(landmark, relations=()), *destination.landmarks[1:])
                    ),
                )
                landmark = phrase.landmarks[0]
                break
    else:
        spot = next(filter(_is_spot, landmark.relations), None)
    if spot:
        hint = Phrase("near", spot.landmarks[:1], cue="spot", role="hinted")
        others = (phrase for phrase in landmark.relations if phrase is not spot and phrase.role != "raised")
        landmark = replace(landmark, relations=(*others, hint))
    return goal.relation, landmark, spot


def _is_spot(phrase: Phrase) -> bool:
    """Whether a phrase puts a thing beside something that could itself be standing there."""
    relation = RELATIONS[phrase.relation]
    beside = bool(relation.frame) or relation.name in ("next to", "near", "between")
    return (
        beside
        and not phrase.negated
        and phrase.cue != "with"
        and not traits(phrase.landmarks[0].noun.word) & (_SURFACES | Trait.FIXTURE.value)
    )
