"""From what a speaker found to a `Description`: its words, its rivals and its spans."""

from msgspec.structs import replace

from spatial_gen.english.realiser import worded
from spatial_gen.english.tree import Utterance
from spatial_gen.lexicon import is_compound
from spatial_gen.listener.nouns import literal_members
from spatial_gen.speaker.description import Description, Origin, Span
from spatial_gen.speaker.planner import Found, Planner
from spatial_gen.world.index import Index

MAX_WORDS = {"room": 20, "map": 20, "image": 14}  # in a text within the default effort


def written(planner: Planner, origin: Origin, target: int, found: Found) -> Description:
    index, said, probability, count = planner.index, found.said, found.probability, found.rivals
    utterance = said.utterance
    thing = index.twins[target]
    rivals = planner.rivals(thing, found) if count else ()
    if count and origin.speaker.name == "careful":  # "the" would claim that there is only one
        utterance = replace(utterance, definite=False)
    if thing != target:  # a second box of one thing: the text means the first
        rivals, count, probability = (index.ids[thing], *rivals), count + 1, 0.0
    text, nodes = worded(utterance)
    spans = []
    for start, end, node in nodes:
        spans.append(Span(start, end, _members(index, node) if node.plural else (node.referent or "",)))
    return Description(
        origin.scene_id,
        index.ids[target],
        utterance,
        text,
        probability,
        rivals,
        count,
        said.true,
        said.heading,
        said.effort,
        tuple(spans),
        thing not in index.specks,
        origin,
    )


def _members(index: Index, plural: Utterance) -> tuple[str, ...]:
    return tuple([index.ids[h] for h in literal_members(index, plural.noun)])


def is_plain(description: Description, index: Index) -> bool:
    """Whether a text is short enough, and cannot be misread."""
    if not description.effort:
        return True
    return description.text.count(" ") < MAX_WORDS[index.space] and not _fuses(description.utterance)


def _fuses(utterance: Utterance) -> bool:
    """Whether an adjective and its noun make another noun: "the white board"."""
    for modifier in utterance.modifiers:
        if modifier.kind in ("color", "attribute") and is_compound(modifier.name, utterance.noun.word):
            return True
    for phrase in utterance.relations:
        for landmark in phrase.landmarks:
            if landmark.modifiers and _fuses(landmark):
                return True
    return False
