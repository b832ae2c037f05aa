"""The loops over objects and pairs are plain Python that numba compiles once and keeps on disk.

A `kernel` is called from Python, and a `step` only from compiled code. Neither allocates: the caller passes every
array, which spares the counting of references. Compiling takes longer the more deeply steps call steps, and
fails on `:=`. No kernel may call another, since only its machine code is kept.
"""

import atexit
import contextlib
import gc
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from llvmlite.binding import parse_assembly
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent
_CONFIG: Any = numba.config  # whose settings are made at run time
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
}
_DELEGATED = ("weigh_rows", "enter", "as_landmarks", "as_groups")  # half the work, and the last needed
_HELPING = "SPATIAL_GEN_PRECOMPILING"
_CONSTANTS = ("levels", "language")  # modules that compile nothing, but whose numbers are compiled in


def kernel(function: Function) -> Function:
    theirs, _CONFIG.CACHE_DIR = _CONFIG.CACHE_DIR, _cache_folder()
    try:
        compiled: Any = numba.njit(function, cache=True, **_OPTIONS)
        # Before loading machine code, numba imports its whole compiler, which doubles a command's start.
        # Code that allocates nothing needs none of it.
        load = getattr(compiled._cache, "_load_overload", compiled._cache.load_overload)
        compiled._cache.load_overload = partial(_load, load, function.__name__)
        compiled._cache.save_overload = partial(_save, compiled._cache.save_overload)
        return cast(Function, compiled)
    except RuntimeError:  # no folder can be written to, so every run compiles
        return cast(Function, numba.njit(function, **_OPTIONS))
    finally:
        _CONFIG.CACHE_DIR = theirs


def _load(load: Callable[..., Any], name: str, *signature: Any) -> Any:
    """A kernel from the disk, or None if it must be compiled here. It waits for one that the helper is compiling."""
    if (found := load(*signature)) is None and (helper := _helper()):
        while found is None and name in _DELEGATED and helper.poll() is None:
            time.sleep(0.1)
            found = load(*signature)
    return found


def _save(save: Callable[..., None], signature: Any, result: Any) -> None:
    """Keep a kernel's machine code and its symbols' names, without the LLVM code that only compiled callers need.

    Reading that code back would be half the time that loading takes.
    """
    module = result.library._final_module
    names = [each.name for each in (*module.functions, *module.global_variables) if not each.is_declaration]
    stubs = "".join(f'@"{name}" = global i8 0\n' for name in names if name.startswith("_ZN"))
    result.library._shared_module = parse_assembly(stubs)
    save(signature, result)


@cache
def _helper() -> "subprocess.Popen[bytes] | None":
    """A process that compiles the `_DELEGATED` kernels while this one does the rest, which nearly halves the wait."""
    from joblib import cpu_count  # which knows of a process's affinity and quota

    if _HELPING in os.environ or cpu_count() < 2 or getattr(sys, "frozen", False) or not sys.executable:
        return None
    settings = os.environ | {_HELPING: "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-m", "spatial_gen.precompile"]
    helper = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, env=settings)
    atexit.register(helper.wait)
    atexit.register(helper.kill)  # the last registered runs first
    return helper


def step(function: Function) -> Function:
    return register_jitable(**_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """A step that is copied into its callers, as are those that it calls. It runs faster and compiles slower."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def summing(function: Function) -> Function:
    """A step that may add in any order, and so several numbers at a time."""
    return register_jitable(fastmath={"reassoc"}, **_OPTIONS)(function)


def switch(steps: Sequence[Callable[..., Any] | None]) -> Callable[..., Any]:
    """A step that calls the one numbered by its first argument, so that a catalogue can hold compiled functions."""
    scope: dict[str, Any] = {f"step_{number}": each for number, each in enumerate(steps) if each}
    names = ", ".join(f"argument_{place}" for place in range(next(iter(scope.values())).__code__.co_argcount))
    *others, last = scope
    cases = "".join(f" if number == {name[5:]}: return {name}({names})\n" for name in others)
    exec(
        f"def chosen(number, {names}):\n{cases} return {last}({names})",
        scope := scope | {"__name__": __name__},
    )
    chosen: Callable[..., Any] = scope["chosen"]
    return inlined(chosen)


@cache
def _cache_folder() -> str:
    """One for each state of the source, since numba would not notice a change to a step in another file."""
    digest = zlib.crc32(Path(__file__).read_bytes())
    for package in ("world", "listener", "speaker"):
        for path in sorted((_PACKAGE / package).glob("*.py")):
            if b"spatial_gen.compiled" in (source := path.read_bytes()) or path.stem in _CONSTANTS:
                digest = zlib.crc32(source, digest)
    theirs = Path(_CONFIG.CACHE_DIR or platformdirs.user_cache_dir("spatial-gen"))
    own, folder = theirs / f"{digest:08x}", _writable(theirs) / f"{digest:08x}"
    if folder != own and not folder.exists():  # numba reads no cache that it cannot write to
        with contextlib.suppress(OSError):
            for path in own.glob("*/*"):
                (folder / path.parent.name).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, folder / str(os.getpid())).replace(folder / path.relative_to(own))
    return str(folder)


def _writable(folder: Path) -> Path:
    """The user's cache or, where that is read-only, a temporary folder that nobody else can write to."""
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK) and hasattr(os, "getuid"):
        with contextlib.suppress(OSError):
            spare = Path(tempfile.gettempdir(), f"spatial-gen-{os.getuid()}")
            spare.mkdir(mode=0o700, exist_ok=True)
            found = spare.lstat()
            if (found.st_uid, found.st_mode) == (
                os.getuid(),
                stat.S_IFDIR | 0o700,
            ):  # numba unpickles what is there
                return spare
    return folder


class _Compiling(event.Listener):
    """Explains the pause, once, and shortens it.

    The garbage collector would add a quarter, and optimising past the first level a tenth, for code no faster.
    """

    told, depth = False, 0

    def on_start(self, started: Any) -> None:
        if self.depth:
            self.depth += 1
        elif str(started.data["dispatcher"].py_func.__module__).startswith("spatial_gen."):
            if not self.told:
                print(
                    "spatial-gen: compiling for this machine, which takes some seconds once", file=sys.stderr
                )
            self.told, self.depth, self._collecting, self._level = True, 1, gc.isenabled(), _CONFIG.OPT
            _CONFIG.OPT = type(self._level)(1)
            gc.disable()

    def on_end(self, ended: Any) -> None:
        if self.depth == 1:
            _CONFIG.OPT = self._level
            if self._collecting:
                gc.enable()
        self.depth = max(self.depth - 1, 0)


event.register("numba:compile", _Compiling())  # type: ignore[no-untyped-call]
