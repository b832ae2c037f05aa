"""Rational Speech Acts on a scene: agents that reason about each other over its utterances by objects."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from spatial_gen import rsa
from spatial_gen.arrays import Floats
from spatial_gen.english.tree import Utterance
from spatial_gen.errors import InputError
from spatial_gen.speaker.planner import Found, Planner

MAX_OBJECTS = 500  # the matrix is dense, with some twenty utterances for each object


class Game:
    """The utterances are each object's noun, alone and with every single phrase, and any `longer` ones for it.

    Those that the first listener hears alike count as one, or a meaning with many wordings would weigh more.
    """

    def __init__(self, planner: Planner, longer: Mapping[int, Sequence[Found]] | None = None) -> None:
        check_size(planner.index.n)
        self._rows: dict[bytes, int] = {}
        self._literal: list[Floats] = []  # L_0, a row for each meaning
        self._said: dict[int, list[tuple[Found, int]]] = {}
        rows: dict[Utterance, int] = {}
        for table in planner.tables(g for g, twin in enumerate(planner.index.twins) if twin == g):
            for target in table.targets.tolist():
                said = [table.say(target, [])]
                said += [table.say(target, [number]) for number in table.singles(target).tolist()]
                said += [each.said for each in (longer or {}).get(target, ()) if each.said.utterance.size > 1]
                for each in said:
                    if each.utterance not in rows:
                        denotation, p = planner.hear(each.utterance)
                        heard = np.zeros(planner.index.n)
                        heard[denotation.objects] = p
                        rows[each.utterance] = self._row(heard)
                self._said[target] = [(planner.found(target, each), rows[each.utterance]) for each in said]

    def _row(self, heard: Floats) -> int:
        row = self._rows.setdefault(_meaning(heard), len(self._literal))
        if row == len(self._literal):
            self._literal.append(rsa.normalize(heard))
        return row

    def speak(self, depth: int, top_k: int | None) -> dict[int, list[Found]]:
        """Each object's utterances, with the probability that L_depth gives it."""
        listener = _listener(self._literal, depth, top_k)
        return {
            target: [replace(found, probability=float(listener[row, target])) for found, row in said]
            for target, said in self._said.items()
        }

    def listen(self, heard: Floats, depth: int, top_k: int | None) -> Floats:
        """L_depth for an utterance whose L_0 is given. One that no speaker here would say joins the others."""
        row = self._rows.get(_meaning(heard))
        rows = (
            [*self._literal, rsa.normalize(heard)] if row is None else self._literal
        )  # for this answer alone
        return np.asarray(_listener(rows, depth, top_k)[-1 if row is None else row] * heard.sum())


def check_size(objects: int) -> None:
    if objects > MAX_OBJECTS:
        raise InputError(f"recursion takes scenes of up to {MAX_OBJECTS} objects, got {objects:,}")


def _meaning(heard: Floats) -> bytes:
    return rsa.normalize(heard).round(9).tobytes()


def _listener(literal: Sequence[Floats], depth: int, top_k: int | None) -> Floats:
    """One chain, L_0 -> S_1 -> L_1 and so on. Only speakers truncate, keeping ties, so no object goes unsaid."""
    return rsa.listener(
        np.array(literal), depth, rsa.Rules(top_k=top_k, condition="speaker", ties="all", chains=1)
    )
