"""Files that are whole or absent, even after a power cut or on a full disk."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    def _save(self, name: str, content: Any) -> str:
        try:
            name = super()._save(name, content)  # type: ignore[misc]
            _flush(Path(self.path(name)))
        except OSError:
            self.delete(name)
            raise
        return name


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """Gives a path to write to, in a private folder, and moves it to `target` if all goes well."""
    with TemporaryDirectory(dir=target.parent, prefix=".writing-") as folder:
        draft = Path(folder, target.name)
        yield draft
        draft.chmod(0o600)
        _flush(draft)
        draft.replace(target)
    _flush(target)


def _flush(file: Path) -> None:
    for path in (file, file.parent):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
