"""Names for the kinds of array. Points and directions in the plane are complex numbers."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Points: TypeAlias = NDArray[np.complex128]
Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.integer[Any]]
Levels: TypeAlias = NDArray[np.uint8]  # of truth: see `world.truth`

# Python reads a field as `records["x"]`, and compiled code as `record.x`.
Records: TypeAlias = Any
Record: TypeAlias = Any


def record_type(**fields_by_type: str) -> np.dtype[np.void]:
    """
    >>> record_type(f8="x y", i8="count").names
    ('x', 'y', 'count')
    """
    return np.dtype(
        [(name, kind) for kind, names in fields_by_type.items() for name in names.split()], align=True
    )


def record(kind: np.dtype[np.void], *fields: float) -> Records:
    """An array of one record."""
    one = np.empty(1, kind)
    one[0] = fields
    return one


def full(shape: int | tuple[int, ...], value: float, kind: type = np.int64) -> NDArray[Any]:
    """Three times as quick as numpy's own, for a small array."""
    array: NDArray[Any] = np.empty(shape, kind)
    array.fill(value)
    return array


def joined(*records: Records) -> Records:
    """Several times as quick as numpy's own, which checks the fields one by one."""
    return np.frombuffer(bytearray().join(records), records[0].dtype)


def with_room(store: Records, used: int, more: int) -> Records:
    """The store or, if so many more would not fit after the `used` ones, a larger one that starts with those."""
    return store if used + more <= len(store) else joined(store[:used], np.empty(more, store.dtype))


def filled(write: Callable[[Any], int], kind: np.dtype[Any], room: int = 2500) -> Any:
    """What a compiled loop writes, where it returns how much there is to write, whatever room it is given."""
    while (count := write(found := np.empty(room, kind))) > room:
        room = count
    return found[:count]
