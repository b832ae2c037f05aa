"""The errors that bad input raises. The command prints their message and exits with status 2."""

import importlib
from types import ModuleType


class SpatialGenError(Exception):
    """The root of every error that this package raises on purpose."""


class InputError(SpatialGenError, ValueError):
    """A file, scene, text or setting that cannot be used. The message names the place and the cause."""


class MissingExtraError(SpatialGenError, ImportError):
    """A feature needs a dependency that only an extra installs."""


def check_type(name: str, given: object, kind: type, source: str = "") -> None:
    """Refuse an argument that is not of this kind. `source` names the function that gives one."""
    if not isinstance(given, kind):
        hint = f", as `{source}` gives" if source else ""
        raise InputError(f"{name} must be a {kind.__name__}{hint}, got {given!r:.80}")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'this needs {module}: in the spatial-gen checkout, run pip install ".[{extra}]"'
        ) from error
