"""What "leftmost" goes by. In a room where nobody has a pose, the text says what to face."""

import math
import threading
from collections.abc import Sequence

import numpy as np

from spatial_gen.arrays import Records, joined
from spatial_gen.compiled import kernel
from spatial_gen.english.tree import Noun, Utterance, View
from spatial_gen.listener import sights
from spatial_gen.listener.features import squash
from spatial_gen.listener.nouns import literal_members
from spatial_gen.listener.rows import SIGHT, Sets, members_of
from spatial_gen.speaker.language import DEFINITE, OWN_SIGHT, PLURAL, PROMINENT, SEEN, VIEW
from spatial_gen.world.index import Index
from spatial_gen.world.levels import UNKNOWN
from spatial_gen.world.pairs import find
from spatial_gen.world.things import degrees_of, dot, norm, reach, together

SMALLEST = 0.8  # units: nobody turns to face a mug
ASIDE = 5.0  # units, plus its distance ahead: from objects farther to its side, facing it is another heading
BEHIND = -0.3  # of the way from the room's middle to a corner: what is farther back is behind the listener
# In choosing what to face, against the logarithms of its salience and of its distance from the objects:
IN_VIEW = 2.0  # that the objects lie toward it
ABREAST = 1.0  # that they are spread across the view, and not along it

_ADDING = threading.Lock()  # threads that describe one scene share its views


class Views:
    """The lines of sight of one scene, numbered as they are first needed. The scene's own and north come first."""

    def __init__(self, index: Index) -> None:
        self.turns = index.space == "room" and not index.posed
        self._faced: list[Noun | Utterance | None] = [None, None]
        self._numbers: dict[Noun | Utterance, int] = {}
        self._worded: dict[int, tuple[View | None, float | None]] = {}
        self.sights: Records = np.zeros(len(self._faced), SIGHT)
        if not self.turns:
            self.sights = joined(index.kept(sights.of_poses, "speaker"), index.kept(sights.from_south))

    def toward(self, index: Index, faced: Sequence[Noun | Utterance], sets: Sets) -> list[int]:
        """The number of the sight that faces each landmark, given what each denotes."""
        if not self.turns:
            return [OWN_SIGHT] * len(faced)
        if not all(map(self._numbers.__contains__, faced)):
            new = np.zeros(len(faced), SIGHT)
            sights.face(index.things, index.frame, sets, np.empty(index.n + 1, np.int64), new)
            with _ADDING:
                first, self.sights = len(self._faced), joined(self.sights, new)
                self._faced += faced
                self._numbers = {each: number for number, each in enumerate(faced, first)} | self._numbers
        return [self._numbers[each] for each in faced]

    def heading(self, sight: int) -> complex:
        """Which way one looks, or 0 for a group that has no sight."""
        return complex(self.sights["heading"][sight]) if sight >= 0 else 0j

    def worded(self, index: Index, sight: int) -> tuple[View | None, float | None]:
        """The words that set a sight, if it needs any, and its degrees unless that is the top of a picture or map."""
        if sight not in self._worded:
            faced, view = self._faced[sight], None
            if isinstance(faced, Noun):
                members = index.kept(literal_members, faced)
                faced = Utterance(faced, plural=len(members) > 1, referent=index.ids[members[0]])
            if faced:
                view = View("facing", faced)
            elif index.addressee and index.posed:  # two people, two lefts
                view = View("speaker" if index.viewpoint else "addressee")
            self._worded[sight] = (
                view,
                degrees_of(self.heading(sight if faced else OWN_SIGHT)) if faced or index.posed else None,
            )
        return self._worded[sight]


@kernel
def choose(
    things: Records, seen: Records, marks: Sets, anchors: Records, groups: Sets, parts: Records, first: int
) -> None:
    """Give each group from the first its sight, in a room with no pose. `anchors` are the parts of the `marks`.

    A group keeps the view that made it, or the one toward its own objects if they stand together. Any other faces
    something near its objects and beyond them.
    """
    for number in range(first, len(parts)):
        part, group, centre, g = parts[number], members_of(groups, number), 0j, things[0]
        if part.slots & VIEW or (part.flags & PLURAL and part.sight >= 0 and seen[part.sight].settled):
            part.flags |= SEEN
            continue
        part.sight, moment, spread, best = -1, 0j, 1e-9, -math.inf
        for i in range(len(group.objects) if part.count > 1 else 0):
            if group.levels[i] >= UNKNOWN:
                g = things[group.objects[i]]
                centre += g.centre * (1 / part.count)
        for i in range(len(group.objects) if part.count > 1 else 0):
            offset = (things[group.objects[i]].centre - centre) * (group.levels[i] >= UNKNOWN)
            moment, spread = moment + offset * offset, spread + dot(offset, offset)
        for mark in range(len(anchors) if part.count > 1 else 0):
            anchor = anchors[mark]
            if (
                anchor.flags & (DEFINITE | PROMINENT) != DEFINITE | PROMINENT
                or not seen[anchor.sight].settled
            ):
                continue
            h = things[anchor.about if anchor.about >= 0 else marks.objects[marks.starts[mark]]]
            heading = seen[anchor.sight].heading
            ahead = dot(centre - g.middle, heading) / norm(g.half)
            appeal = math.log(h.size / h.namesakes / (norm(centre - h.centre) + h.unit)) + h.fixture + h.board
            appeal += IN_VIEW * squash(3 * ahead) - ABREAST * dot(moment, heading * heading) / spread
            if (
                appeal > best + 1e-9
                and find(group.objects, 0, len(group.objects), anchor.about) < 0  # it might be the target
                and together(g, h)
                and ahead > BEHIND
                and abs(dot(h.centre - centre, heading * 1j))
                < ASIDE * h.unit + reach(h, heading * 1j) + max(dot(h.centre - centre, heading), 0.0)
                and (h.fixture or h.size > SMALLEST * h.unit)
            ):
                best, part.sight = appeal, anchor.sight
        part.flags |= SEEN * (part.sight >= 0)
