"""Immutable values that are made by the thousand. A `Struct` is made and hashed ten times as fast as a dataclass."""

from msgspec import Struct
from msgspec.structs import astuple


class Noted(Struct, frozen=True):
    """A value whose last field is only a note, which equality and the hash pass over."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and astuple(self)[:-1] == astuple(other)[:-1]

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(astuple(self)[:-1])
