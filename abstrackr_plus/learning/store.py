"""Arrays on disk: memory-mapped, never pickled, checked before use, and rebuilt when damaged."""

import dataclasses
import fcntl
import json
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np
from scipy import sparse

T = TypeVar("T")
MANIFEST = "checksums.json"
OPEN_FOLDERS = 64


def cached(folder: Path, kind: type[T], build: Callable[[], T]) -> T:
    """The `kind` saved in `folder`, built and saved first if it is missing or damaged.

    A `kind` is a dataclass whose fields are arrays, sparse arrays or such dataclasses. Nothing in a
    folder ever changes, so its name must say what it was built from.
    """
    try:
        return load(folder, kind)
    except (OSError, ValueError):
        pass
    with _turn_to_build(folder):
        with suppress(OSError, ValueError):
            return load(folder, kind)
        value = build()
        with suppress(OSError, ValueError):  # A full disk need not stop the work.
            save(folder, value)
            return load(folder, kind)
        return value


@contextmanager
def _turn_to_build(folder: Path) -> Iterator[None]:
    """Those who want the same folder wait for the first of them, instead of all building it."""
    with ExitStack() as held:
        with suppress(OSError):
            folder.parent.mkdir(parents=True, exist_ok=True)
            lock = held.enter_context(folder.with_name(f".{folder.name}.lock").open("w"))
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def load(folder: Path, kind: type[T]) -> T:
    """Raises OSError or ValueError if the folder is missing or damaged."""
    stamps = frozenset(
        (path.name, (stat := path.stat()).st_size, stat.st_ctime_ns) for path in folder.iterdir()
    )
    return _load_checked(folder, kind, stamps)  # type: ignore[arg-type]


def save(folder: Path, value: object) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        draft = Path(scratch, folder.name)
        draft.mkdir()
        for name, array in _arrays(value, "").items():
            np.save(draft / f"{name}npy", array, allow_pickle=False)
        (draft / MANIFEST).write_text(json.dumps(_checksums(draft)))
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)


@lru_cache(maxsize=OPEN_FOLDERS)
def _load_checked(folder: Path, kind: type, stamps: frozenset[tuple[str, int, int]]) -> Any:
    """`stamps` is in the cache's key, so that a file is checked once, and again whenever it is touched."""
    if json.loads((folder / MANIFEST).read_text()) != _checksums(folder):
        raise ValueError(f"{folder} is damaged.")
    return _assemble(kind, folder, "")


def _checksums(folder: Path) -> dict[str, int]:
    checksums = {}
    for path in folder.glob("*.npy"):
        checksums[path.name] = 0
        with path.open("rb") as file:
            for piece in iter(partial(file.read, 2**20), b""):
                checksums[path.name] = zlib.crc32(piece, checksums[path.name])
    return checksums


def _arrays(value: Any, prefix: str) -> Mapping[str, np.ndarray]:
    if sparse.issparse(value):
        return {
            f"{prefix}{part}.": np.asarray(getattr(value, part))
            for part in ("data", "indices", "indptr", "shape")
        }
    if not dataclasses.is_dataclass(value):
        return {prefix: value}
    parts = [
        _arrays(getattr(value, f.name), f"{prefix}{f.name}.") for f in dataclasses.fields(value) if f.init
    ]
    return {name: array for part in parts for name, array in part.items()}


def _assemble(kind: Any, folder: Path, prefix: str) -> Any:
    if kind is np.ndarray:
        return np.asarray(np.load(folder / f"{prefix}npy", mmap_mode="r", allow_pickle=False))
    if dataclasses.is_dataclass(kind) and isinstance(kind, type):
        kinds, names = get_type_hints(kind), [f.name for f in dataclasses.fields(kind) if f.init]
        return kind(**{name: _assemble(kinds[name], folder, f"{prefix}{name}.") for name in names})
    *parts, shape = (
        _assemble(np.ndarray, folder, f"{prefix}{p}.") for p in ("data", "indices", "indptr", "shape")
    )
    return kind(tuple(parts), tuple(shape))
