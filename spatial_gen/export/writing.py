"""A data set, streamed scene by scene to the files of a layout."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, NamedTuple

from spatial_gen.errors import InputError
from spatial_gen.export import lines, refcoco
from spatial_gen.export.recipe import Recipe
from spatial_gen.export.texts import training_texts
from spatial_gen.io.datasets import Outcome, map_scenes
from spatial_gen.io.files import Incomplete, PathLike, as_path, atomic_output, located
from spatial_gen.io.readers import Draft
from spatial_gen.world.scene import Scene

LAYOUTS = {"odvg": "image", "refcoco": "image", "sr3d": "room", "chat": "image"}  # and the space of each

Outcomes = Iterator[Outcome[Any]]


@dataclass
class Summary:
    """What an export wrote.

    counts    of each "scene", "object" with a text, "text", "set", "negative" and "unnamed image"
    left_out  the objects without a text, by reason
    new_ids   how many of each "image" and "annotation" had no id that RefCOCO can use
    errors    one for each scene that failed
    files     where the data is: beside an earlier output, if a scene failed
    """

    counts: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    new_ids: Mapping[str, int] = field(default_factory=dict)
    errors: list[InputError] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)


def export_scenes(
    drafts: Iterable[Draft],
    to: str,
    path: PathLike,
    recipe: Recipe | None = None,
    *,
    split: str = "train",
    categories: Mapping[str, str] | None = None,
    pixels: bool = False,
    image_size: tuple[float, float] | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    watch: Callable[[Outcomes], Outcomes] = iter,
) -> Summary:
    """Write the scenes that `find_scenes` gives in one of `LAYOUTS`. If there is no text, nothing is written.

    `split` and `categories` (labels by id) are for "refcoco", whose `path` is a folder. `pixels` is for "chat".
    `image_size` is the width and height of images whose source gives none.
    `watch` passes each scene's outcome on, and may show progress. See `map_scenes` for `jobs` and `cluster`.
    """
    recipe, path, summary = recipe or Recipe(), as_path(path), Summary()
    if not (isinstance(to, str) and to in LAYOUTS and isinstance(recipe, Recipe)):
        raise InputError(
            f"export takes a Recipe, and a layout that is one of {', '.join(LAYOUTS)}; got {to!r:.80}"
        )
    if not callable(watch):
        raise InputError(f"watch must be a function, got {watch!r:.80}")
    if to == "sr3d" and recipe.sets:
        raise InputError("a row of sr3d has one target, so it cannot hold sets")
    if to == "refcoco" and path.is_file():
        raise InputError(f"{path} is a file, and refcoco is written to a folder")
    outcomes = map_scenes(_Work(to, recipe, pixels, image_size), drafts, jobs, cluster)
    summary.files = [path / name for name in refcoco.FILES] if to == "refcoco" else [path]
    with contextlib.suppress(_NoText), contextlib.closing(outcomes), contextlib.ExitStack() as stack:
        if to == "refcoco" and not path.is_dir():
            with located(path):
                path.mkdir()
            stack.callback(_remove_if_empty, path)
        # Each file has a stack of its own, so that each can be told apart that the run was incomplete.
        owners = [stack.enter_context(contextlib.ExitStack()) for _ in summary.files]
        files = [
            own.enter_context(atomic_output(each, True))
            for own, each in zip(owners, summary.files, strict=True)
        ]
        writer = (
            refcoco.Writer(files, split, categories or {}) if to == "refcoco" else _Writer(files[0], to, path)
        )
        for data in _counted(watch(outcomes), summary):
            writer.add(data)
        if not summary.counts["text"]:
            summary.files = []
            raise _NoText
        summary.new_ids = writer.finish()
        for file in files:  # a full disk must show before any file is replaced
            file.flush()
        if summary.errors:
            summary.files = [_set_aside(own) or each for own, each in zip(owners, summary.files, strict=True)]
    return summary


class _NoText(Exception):
    """There is nothing to train on, so an earlier output must stay as it was."""


class _Done(NamedTuple):
    data: Any
    counts: Counter[str]
    left_out: Counter[str]


@dataclass(frozen=True)
class _Work:
    """All that can be done for a scene without knowing of the others."""

    to: str
    recipe: Recipe
    pixels: bool
    image_size: tuple[float, float] | None

    def __call__(self, scene: Scene) -> _Done:
        if scene.space != LAYOUTS[self.to]:
            raise InputError(
                f"{self.to} is a layout for {LAYOUTS[self.to]}s, and this scene's space is {scene.space}"
            )
        if self.image_size and scene.space == "image" and not scene.extent:
            scene = replace(scene, extent=self.image_size)
        texts, left_out = training_texts(scene, self.recipe)
        singles = [text.referents for text in texts if len(text.referents) == 1]
        counts = Counter(scene=1, object=len(set(singles)), text=len(texts), set=len(texts) - len(singles))
        counts["negative"] = sum(len(text.negatives) for text in texts)
        counts["unnamed image"] = int(scene.space == "image" and "file_name" not in scene.source)
        if self.to == "chat":
            return _Done(lines.chat(scene, texts, self.pixels), counts, left_out)
        layout = {"odvg": lines.odvg, "sr3d": lines.sr3d, "refcoco": refcoco.image}[self.to]
        return _Done(layout(scene, texts), counts, left_out)


class _Writer:
    """Writes the lines of a layout that is one file. Chat in a ".json" file is one list, as LLaVA reads it."""

    def __init__(self, file: IO[bytes], to: str, path: Path) -> None:
        self.file, self.is_list, self.joint = file, to == "chat" and path.suffix.lower() == ".json", b"[\n"
        if to == "sr3d":
            file.write(lines.table_rows([lines.SR3D_COLUMNS]))

    def add(self, data: bytes) -> None:
        if self.is_list and data:
            data, self.joint = self.joint + data[:-1].replace(b"\n", b",\n"), b",\n"
        self.file.write(data)

    def finish(self) -> dict[str, int]:
        self.file.write(b"\n]\n" * self.is_list)
        return {}


def _counted(outcomes: Iterable[Outcome[_Done]], summary: Summary) -> Iterator[Any]:
    for outcome in outcomes:
        if outcome.error:
            summary.errors.append(outcome.error.with_traceback(None))
        elif outcome.value:
            summary.counts.update(outcome.value.counts)
            summary.left_out.update(outcome.value.left_out)
            yield outcome.value.data


def _set_aside(output: contextlib.ExitStack) -> Path | None:
    """End an `atomic_output` without replacing an earlier file. Returns the name that it took instead, if any."""
    incomplete = Incomplete()
    with contextlib.suppress(Incomplete), output:
        raise incomplete
    return incomplete.kept


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()
