"""Words whose meaning turns on how things lie before the viewer, put as the speaker would put them."""

import numpy as np
from msgspec.structs import replace

from spatial_gen.arrays import Ints
from spatial_gen.english.tree import Modifier, Phrase, Utterance
from spatial_gen.lexicon import word_lists
from spatial_gen.listener.nouns import fitted
from spatial_gen.world.index import Index
from spatial_gen.world.levels import FALSE, HOLDS
from spatial_gen.world.traits import Trait, traits

_SEEN_ROWS = ("in the left row", "in the right row", "in the near row", "in the far row")
_FIRM = ("stated", "loose")


def as_laid_out(index: Index, head: Utterance) -> Utterance:
    """The head of a text in a room where someone stands. In any other scene it is unchanged."""
    if not index.posed or index.space != "room" or not head.size:
        return head
    members = np.array(list(index.kept(fitted, head.noun)), dtype=np.intp)
    if len(members) < 2:
        return head
    modifiers = [_seen_row(index, members, each) for each in _with_corner(head.modifiers)]
    phrases = []
    for phrase in head.relations:
        if phrase.cue == "in the row closest to" and (row := _nearest_row(index, members, phrase)):
            modifiers.insert(0, row)
        else:
            phrases.append(_table_side(phrase, head))
    return replace(head, modifiers=tuple(modifiers), relations=tuple(phrases))


def _with_corner(modifiers: tuple[Modifier, ...]) -> tuple[Modifier, ...]:
    """Put "back" and "left" together: neither alone singles out one of a grid."""
    said = {
        each.name: each for each in modifiers if each.rank == 1 and not each.negated and each.role in _FIRM
    }
    for corner, halves in word_lists()["corners"].items():
        if all(half in said for half in halves):
            used = [said.get(name) for name in (*halves, "in the corner")]
            return *(each for each in modifiers if each not in used), Modifier("comparison", corner)
    return modifiers


def _seen_row(index: Index, members: Ints, modifier: Modifier) -> Modifier:
    """Where things face no way, "the front row" is the one nearest to the viewer."""
    seen = word_lists()["seen_rows"].get(modifier.name)
    if not seen or index.levels("place", modifier.name)[members].max(initial=FALSE) >= HOLDS:
        return modifier
    return replace(modifier, name=seen[0], cue="")


def _nearest_row(index: Index, members: Ints, phrase: Phrase) -> Modifier | None:
    """Of the four outer rows, the one whose middle is nearest to the landmark."""
    landmark = phrase.landmarks[0]
    marks = list(index.kept(fitted, landmark.noun))
    if len(marks) != 1 or phrase.rank > 1:
        return None
    centres, heading = index.things["centre"], complex(index.frame["viewer_heading"][0])
    reaches = {}
    for name in _SEEN_ROWS:
        row = members[index.levels("place", name, 1, heading)[members] >= HOLDS]
        if len(row) > 1:
            reaches[name] = abs(centres[row].mean() - centres[marks[0]])
    return (
        Modifier("place", min(reaches, key=reaches.__getitem__), negated=phrase.negated) if reaches else None
    )


def _table_side(phrase: Phrase, head: Utterance) -> Phrase:
    """ "On the other side of the table" is its far side, and "on my side of" it the near one."""
    if phrase.role != "loose" or not traits(phrase.landmarks[0].noun.word) & Trait.TABLE.value:
        return phrase
    if phrase.cue == "on the opposite side of" and not phrase.landmarks[0].relations:
        return replace(phrase, relation="on the far side of", cue="", role="stated")
    if phrase.cue == "on the side of" and head.view and head.view.kind == "speaker":
        return replace(phrase, relation="on the near side of", cue="", role="stated")
    return phrase
