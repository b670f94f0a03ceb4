"""The key that signs sessions and links, made once and kept in the data folder."""

import secrets
from pathlib import Path

from filelock import FileLock

FILE_NAME = "secret-key"


def stored_secret_key(data_dir: Path) -> str:
    path = data_dir / FILE_NAME
    if not path.exists():
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(data_dir / ".secret-key.lock"):
            if not path.exists():
                store_secret_key(data_dir, secrets.token_urlsafe(48))
    return path.read_text().strip()


def store_secret_key(data_dir: Path, key: str) -> None:
    draft = data_dir / f"{FILE_NAME}.part"
    draft.touch(mode=0o600)
    draft.write_text(key)
    draft.replace(data_dir / FILE_NAME)
