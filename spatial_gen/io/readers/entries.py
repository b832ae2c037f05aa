"""The bookkeeping that readers share, so that one bad entry of a file does not lose its scene."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Any, TypeVar

import msgspec

from spatial_gen.errors import InputError
from spatial_gen.io.files import decode_json
from spatial_gen.io.readers.draft import Reading
from spatial_gen.world.scene import Object, Scene

T = TypeVar("T")

# Reasons that several readers give.
NO_CLASS = "no class"
UNNAMED_CLASS = 'no class, so called "object"'
NOT_FINITE = "a number is missing, not finite or beyond 1e9"
NEGATIVE_SIZE = "a negative size"
BACKWARDS = "the box's corners were swapped"


class Entries:
    """The entries of one scene: their ids, and counts by reason of those that were skipped or repaired.

    An entry without an id gets its position. A repeated id gets a suffix from its second use on.

    >>> Entries(["7", None, "7"], Reading()).ids
    ['7', '1', '7-2']
    """

    def __init__(self, given: Sequence[str | None], reading: Reading) -> None:
        self.reading = reading
        self.skipped: dict[str, int] = {}
        self.repaired: dict[str, int] = {}
        self.first_fault: str | None = None
        self.ids = [str(position) if id is None else id for position, id in enumerate(given)]
        self.assigned = {self.ids[n] for n, id in enumerate(given) if id is None} if None in given else set()
        if len(set(self.ids)) < len(self.ids):
            self._renumber(given)

    def _renumber(self, given: Sequence[str | None]) -> None:
        taken, uses = set(self.ids), Counter(given)
        suffixes = {id: count(2) for id in taken}
        kept: set[str] = set()
        for n, id in enumerate(self.ids):
            if id in kept or (given[n] is None and uses[id]):
                self.ids[n] = next(new for k in suffixes[id] if (new := f"{id}-{k}") not in taken)
                taken.add(self.ids[n])
                if given[n] is not None:
                    self.repair("a repeated id was renumbered")
            else:
                kept.add(id)
        # An id that several entries share leads back to none of them.
        self.assigned = {id for id, old in zip(self.ids, given, strict=True) if old is None or uses[old] > 1}

    def skip(self, reason: str, fault: str | None = None) -> None:
        """Count an entry that is left out. If it is broken, `fault` gives its place and the cause."""
        self.skipped[reason] = self.skipped.get(reason, 0) + 1
        self.first_fault = self.first_fault or fault

    def repair(self, reason: str) -> None:
        self.repaired[reason] = self.repaired.get(reason, 0) + 1

    def score(self, given: float | None) -> float | None:
        """A detector's score, or None for one that is no probability."""
        if given is None or 0 <= given <= 1:
            return given
        self.repair("a score that is not from 0 to 1 was dropped")
        return None

    def scene(self, id: str, objects: list[Object], **fields: Any) -> Scene:
        """The scene of the objects that score enough. If faults left no object, the first one is raised."""
        if self.first_fault and not objects:
            raise InputError(self.first_fault)
        least = self.reading.min_score
        sure = [thing for thing in objects if thing.score is None or thing.score >= least]
        if len(sure) < len(objects):
            self.skipped[f"a score below {least:g} (--min-score)"] = len(objects) - len(sure)
        assigned = frozenset(self.assigned.intersection(thing.id for thing in sure) if self.assigned else ())
        return Scene(id, sure, skipped=self.skipped, repaired=self.repaired, assigned_ids=assigned, **fields)


def decode_each(text: str | bytes | msgspec.Raw, type: type[T]) -> Sequence[T | msgspec.ValidationError]:
    """The items of a JSON list, with the error in place of each that does not fit `type`."""
    try:
        return decode_json(text, list[type])  # type: ignore[valid-type]
    except msgspec.ValidationError:
        items: list[T | msgspec.ValidationError] = []
        for raw in decode_json(text, list[msgspec.Raw]):
            try:
                items.append(decode_json(raw, type))
            except msgspec.ValidationError as error:
                items.append(error)
        return items


def skip_malformed(entries: Entries, items: Sequence[T | msgspec.ValidationError]) -> list[tuple[str, T]]:
    """The items that were decoded, each after its id. The others are counted."""
    decoded = []
    for id, item in zip(entries.ids, items, strict=True):
        if isinstance(item, msgspec.ValidationError):
            entries.skip(f"a malformed entry ({item})", f"object {id!r}: {item}")
        else:
            decoded.append((id, item))
    return decoded
