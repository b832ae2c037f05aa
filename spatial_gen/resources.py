"""The grammar and the sample scenes: inside the package in a wheel, beside it in a checkout."""

import contextlib
import marshal
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

T = TypeVar("T")

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

GRAMMAR = _ROOT / "grammar"
SCENES = _ROOT / "scenes"
PREPARED = _PACKAGE / "__pycache__"  # beside the bytecode, and so trusted no more than that is


def toml(name: str) -> dict[str, Any]:
    """What a TOML file of the grammar holds."""
    return prepared(name, _parsed_toml)


def _parsed_toml(text: str) -> dict[str, Any]:
    import tomllib

    return tomllib.loads(text)


def prepared(name: str, prepare: Callable[[str], T]) -> T:
    """The plain data that a function makes of a file of the grammar.

    It is kept on disk until the file or the function changes. Where nothing can be written, each run makes it.
    """
    text, path = (GRAMMAR / name).read_text("utf-8"), PREPARED / f"{name}.{sys.implementation.cache_tag}"
    origin = text, prepare.__code__
    with contextlib.suppress(OSError, EOFError, TypeError, ValueError):
        kept_origin, kept = marshal.loads(path.read_bytes())
        if kept_origin == origin:
            return cast(T, kept)
    made: Any = prepare(text)
    with contextlib.suppress(OSError):
        PREPARED.mkdir(exist_ok=True)
        draft = Path(f"{path}.{os.getpid()}")  # so that no other process reads half a file
        try:
            draft.write_bytes(marshal.dumps((origin, made)))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    return cast(T, made)
