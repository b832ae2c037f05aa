"""The same work on every scene of a data set: streamed, in order, here or in other processes."""

import contextlib
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Generic, TypeVar

from spatial_gen.errors import InputError, import_extra
from spatial_gen.io.files import located
from spatial_gen.io.readers import Draft
from spatial_gen.world.scene import Scene

T = TypeVar("T")

BATCH_OBJECTS = 400  # about a twentieth of a second of describing, far more than it takes to send
ROUND_BATCHES = 64  # for each worker; results wait in memory for no longer than one round
CONNECT_SECONDS = 10
WORKER_SECONDS = 60  # for a cluster that is still starting


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """What came of one scene: the work's `value` or an `error`, and what its reader `skipped` or `repaired`."""

    value: T | None = None
    error: InputError | None = None
    skipped: Mapping[str, int] = field(default_factory=dict)
    repaired: Mapping[str, int] = field(default_factory=dict)


def map_scenes(
    work: Callable[[Scene], T], drafts: Iterable[Draft], jobs: int = 1, cluster: str | None = None
) -> Generator[Outcome[T], None, None]:
    """Build each scene and do `work` on it, in `jobs` processes or on the Dask scheduler at `cluster`.

    The outcomes are the same and in the same order however the work is run. -1 jobs means one a core.
    """
    if not (callable(work) and isinstance(drafts, Iterable)):
        raise InputError("map_scenes takes a function of a scene, and the drafts that find_scenes gives")
    if not isinstance(jobs, int) or (jobs < 1 and jobs != -1):
        raise InputError(f"jobs must be at least 1, or -1 for one a core, got {jobs}")
    drafts = map(_checked, drafts)
    if jobs == 1 and not cluster:
        return (outcome for batch in _batches(drafts) for outcome in _attempt_each(work, batch))
    tasks = (partial(_attempt_all, work, batch) for batch in _batches(drafts))
    return _on_dask(tasks, cluster) if cluster else _on_joblib(tasks, jobs)


def _checked(draft: Draft) -> Draft:
    if not isinstance(draft, Draft):
        raise InputError(f"expected the drafts that find_scenes gives, got {draft!r:.80}")
    return draft


def _attempt_each(work: Callable[[Scene], T], batch: list[Draft]) -> Iterator[Outcome[T]]:
    """All the scenes are built first, which keeps the reader's code in the processor's cache."""
    built = deque(_built(draft) for draft in batch)
    for draft in batch:
        if isinstance(scene := built.popleft(), InputError):
            yield Outcome(error=scene)
            continue
        try:
            with located(draft.place):
                outcome = Outcome(work(scene), None, scene.skipped, scene.repaired)
        except InputError as error:
            outcome = Outcome(error=error)
        yield outcome


def _built(draft: Draft) -> Scene | InputError:
    try:
        return draft.build()
    except InputError as error:
        return error


def _attempt_all(work: Callable[[Scene], T], batch: list[Draft]) -> list[Outcome[T]]:
    return list(_attempt_each(work, batch))


def _batches(drafts: Iterable[Draft]) -> Iterator[list[Draft]]:
    batch, size = [], 0
    for draft in drafts:
        batch.append(draft)
        size += draft.size + 1
        if size >= BATCH_OBJECTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _on_joblib(tasks: Iterator[Callable[[], list[T]]], jobs: int) -> Generator[T, None, None]:
    import joblib

    with joblib.parallel_config("loky", inner_max_num_threads=1):
        parallel = joblib.Parallel(jobs, return_as="generator", batch_size=1)
    with parallel:
        # joblib runs ahead of a slow consumer without bound, so it is given one round at a time.
        while round_ := list(islice(tasks, ROUND_BATCHES * joblib.effective_n_jobs(jobs))):
            with contextlib.ExitStack() as running:
                with _deaf_to_interrupts():
                    results = parallel(joblib.delayed(task)() for task in round_)
                    running.callback(_stop, results)
                for outcomes in results:
                    yield from outcomes


def _stop(results: Generator[object, None, None]) -> None:
    with warnings.catch_warnings(action="ignore"):  # stopping early is no cause for joblib's warning
        results.close()


@contextlib.contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Workers that start in this block never hear Ctrl-C, and leave it to this process to stop them."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


def _on_dask(tasks: Iterator[Callable[[], list[T]]], address: str) -> Generator[T, None, None]:
    distributed = import_extra("distributed", "dask")
    with contextlib.ExitStack() as stack:
        try:
            client = stack.enter_context(distributed.Client(address, timeout=CONNECT_SECONDS))
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask cluster with workers answers at {address}: {error}") from error
        futures = (client.submit(task, pure=False) for task in tasks)
        pending = deque(islice(futures, ROUND_BATCHES * sum(client.nthreads().values())))
        while pending:
            yield from pending.popleft().result()
            pending.extend(islice(futures, 1))


def provenance(scene: Scene, object_id: str) -> dict[str, str | int]:
    """The ids that join a line about this object to the file that it came from."""
    if not scene.source or scene.space != "image" or object_id in scene.assigned_ids:
        return dict(scene.source)
    whole = object_id.isdecimal() and len(object_id) < 19 and str(int(object_id)) == object_id
    return {**scene.source, "annotation_id": int(object_id) if whole else object_id}
