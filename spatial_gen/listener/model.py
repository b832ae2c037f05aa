"""A model: the weights theta_L and theta_S, stored as JSON that a person can read."""

import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Literal, TypeAlias, TypeVar

import msgspec
import numpy as np
import shapely

from spatial_gen.arrays import Floats
from spatial_gen.errors import InputError, check_type
from spatial_gen.io.files import PathLike, as_path, atomic_output, read_json
from spatial_gen.listener.features import Keys, Names
from spatial_gen.resources import GRAMMAR
from spatial_gen.world.scene import Scene

VERSION = 2  # changes when a feature changes its meaning
MAX_WEIGHT = 50  # far above any fitted weight; with more, products of exponentials would overflow
MOST_SUMS = 1 << 14  # of keys, that a model keeps ready

Value = TypeVar("Value")
Role: TypeAlias = Literal["listener", "speaker"]
Weights: TypeAlias = dict[str, dict[str, float]]  # by key, then by feature; whatever is missing is zero


@dataclass(frozen=True, eq=False)
class Model:
    """`scenes` holds the `fingerprint` of each scene that it was fitted to; `summary` is of the fit."""

    listener: Weights
    speaker: Weights
    version: int = VERSION
    scenes: frozenset[str] = frozenset()
    summary: dict[str, Any] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}  # without the sums

    @cached_property
    def _sums(self) -> dict[Hashable, Any]:
        return {}

    def theta(self, role: Role, phrases: tuple[Keys, ...], names: Names) -> Floats:
        """(phrases, features): for each phrase, the sum of the weights under its keys."""
        found: Floats | None = self._sums.get(wanted := (role, phrases, id(names)))
        if found is None:
            if len(self._sums) > MOST_SUMS:
                self._sums.clear()
            stored: Weights = getattr(self, role)
            if len(phrases) != 1:
                found = np.array([self.theta(role, (keys,), names)[0] for keys in phrases]).reshape(
                    -1, len(names)
                )
            elif len(keys := phrases[0]) == 1:
                found = np.array([[stored.get(keys[0], {}).get(name, 0.0) for name in names]], dtype=float)
            else:
                found = sum(
                    (self.theta(role, ((key,),), names) for key in keys if key in stored),
                    np.zeros((1, len(names))),
                )
            self._sums[wanted] = found
        return found

    def kept(self, compute: Callable[..., Value], *arguments: Hashable) -> Value:
        """`compute(model, *arguments)`, worked out once."""
        found: Value | None = self._sums.get((compute, arguments))
        if found is None:
            if len(self._sums) > MOST_SUMS:
                self._sums.clear()
            found = self._sums[compute, arguments] = compute(self, *arguments)
        return found

    def was_fitted_to(self, scene: Scene) -> bool:
        """Whether the training data held this scene, under any id."""
        check_type("the scene", scene, Scene)
        return fingerprint(scene) in self.scenes

    def save(self, path: PathLike) -> None:
        """Write the model with one line for each key."""

        def block(entries: dict[str, Any]) -> str:
            lines = (f"  {_json(key)}: {_json(value)}" for key, value in entries.items())
            return "{\n" + ",\n".join(lines) + "\n }"

        with atomic_output(as_path(path)) as file:
            file.write(f'{{\n "version": {self.version},\n "summary": {block(self.summary)},\n')
            file.write(f' "listener": {block(self.listener)},\n "speaker": {block(self.speaker)},\n')
            file.write(f' "scenes": {_json(sorted(self.scenes))}\n}}\n')


ModelSource: TypeAlias = Model | PathLike | None  # None is the shipped model


def _json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()


def fingerprint(scene: Scene) -> str:
    """A digest of what a scene holds and where, whatever its ids, its order and its origin."""
    import hashlib  # slow to load, and only training and evaluation need it

    bounds = shapely.bounds([thing.footprint for thing in scene.objects]).reshape(-1, 4)
    # To a millimetre, and off the round numbers at which a shift's rounding error would tip the result.
    places = np.floor((bounds - np.tile(bounds[:, :2].min(axis=0, initial=np.inf), 2)) * 1000 + 0.37)
    things = sorted(zip((thing.label for thing in scene.objects), places.tolist(), strict=True))
    return hashlib.blake2b(msgspec.json.encode(things), digest_size=6).hexdigest()


class _Versioned(msgspec.Struct):
    version: int


def load_model(path: PathLike) -> Model:
    """Read a model that `train` wrote, in this release or an earlier one."""
    if not 1 <= (version := read_json(path, _Versioned).version) <= VERSION:
        raise InputError(f"{path}: the model is of version {version}, and this release reads 1 to {VERSION}")
    model = read_json(path, Model)
    for key, weights in (*model.listener.items(), *model.speaker.items()):
        if not all(abs(weight) <= MAX_WEIGHT for weight in weights.values()):
            raise InputError(f"{path}: the weights of {key!r} must be numbers within {MAX_WEIGHT} of zero")
    if version == 1:
        from spatial_gen.listener.migration import from_version_1

        listener, speaker = from_version_1(model.listener, model.speaker, default_model().listener)
        return Model(listener, speaker, VERSION, model.scenes, model.summary)
    return model


def model_of(source: ModelSource) -> Model:
    if isinstance(source, Model):
        return source
    if source is None:
        return default_model()
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a model comes from load_model or train, or is a path, got {source!r:.80}")
    return load_model(source)


@cache
def default_model() -> Model:
    return msgspec.json.decode((GRAMMAR / "model.json").read_bytes(), type=Model)
