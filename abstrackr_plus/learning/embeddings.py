"""Sentence embeddings from an ONNX model that runs on this machine."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from abstrackr_plus.refusals import Refusal

WEIGHT_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
MAX_TOKENS = 256
MAX_CHARACTERS = 20 * MAX_TOKENS
BATCH = 100

Progress = Callable[[float], None]


class EmbeddingsUnavailable(Refusal):
    """The model could not be downloaded, found or run."""


def is_off(model: str) -> bool:
    return model.strip().lower() in ("", "off", "none", "false", "no", "0")


class Embedder:
    """A model named as on Hugging Face, or a folder that holds `tokenizer.json` and `model.onnx`."""

    def __init__(self, model: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Leave the other cores to the people who are screening.
        try:
            weights = _find(model, WEIGHT_FILES)
            tokenizer = Tokenizer.from_file(_find(model, ["tokenizer.json"]))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self.dimensions = len(unpack(self.embed("test")))
        except Exception as error:  # The hub, the tokenizer and the runtime share no narrower base class.
            raise EmbeddingsUnavailable(
                f"The embedding model {model} could not be loaded: {error}"
            ) from error
        self.fingerprint = digest(weights.read_bytes()).hex()

    def embed(self, text: str) -> bytes:
        """A vector of unit length, packed for `unpack`."""
        # One text at a time: a quantised model scales a batch as a whole, so company would change a vector.
        ids = np.array([self._tokenizer.encode(text[:MAX_CHARACTERS]).ids], np.int64)
        if not ids.size:
            return np.zeros(self.dimensions, np.float16).tobytes()
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {i.name: inputs[i.name] for i in self._session.get_inputs()})[0][0]
        vector = np.atleast_2d(tokens).mean(axis=0)
        return (vector / (np.linalg.norm(vector) or 1)).astype(np.float16).tobytes()


def unpack(vector: bytes | memoryview) -> np.ndarray:
    return np.frombuffer(vector, np.float16)


def embed_cached(
    embedder: Embedder, texts: Sequence[str], folder: Path, progress: Progress = lambda share: None
) -> np.ndarray:
    """A row for each text, for work outside a site. Finished batches outlive an interruption."""
    path = folder / "embeddings" / f"{embedder.fingerprint}.sqlite3"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        return _embed_through(path, embedder, texts, progress)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise EmbeddingsUnavailable(f"The cache {path} could not be used: {error}") from error
        path.unlink(missing_ok=True)
        return _embed_through(path, embedder, texts, progress)


def _embed_through(path: Path, embedder: Embedder, texts: Sequence[str], progress: Progress) -> np.ndarray:
    vectors = np.empty((len(texts), embedder.dimensions), np.float16)
    with closing(sqlite3.connect(path, timeout=60)) as cache:
        cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB, digest BLOB)")
        for start in range(0, len(texts), BATCH):
            batch = texts[start : start + BATCH]
            vectors[start : start + BATCH] = _embed_batch(cache, embedder, batch)
            progress((start + len(batch)) / len(texts))
    return vectors


def _embed_batch(cache: sqlite3.Connection, embedder: Embedder, texts: Sequence[str]) -> list[np.ndarray]:
    keys = [digest(text.encode(errors="replace")) for text in texts]
    rows = cache.execute(f"SELECT * FROM vectors WHERE key IN ({','.join('?' * len(keys))})", keys)
    known = {key: vector for key, vector, checksum in rows if digest(vector) == checksum}
    new = {key: embedder.embed(text) for key, text in zip(keys, texts, strict=True) if key not in known}
    with cache:
        cache.executemany(
            "INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)",
            [(key, vector, digest(vector)) for key, vector in new.items()],
        )
    known |= new
    return [unpack(known[key]) for key in keys]


def _find(model: str, names: Sequence[str]) -> Path:
    """The first of these files that the model has. The network is asked only when none is at hand."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    is_folder = Path(model).is_absolute() or Path(model).is_dir()
    for name in names:
        path = Path(model, name) if is_folder else try_to_load_from_cache(model, name)
        if isinstance(path, str | Path) and Path(path).is_file():
            return Path(path)
    for name in () if is_folder else names:
        try:
            return Path(hf_hub_download(model, name))
        except RemoteEntryNotFoundError:
            continue
    raise FileNotFoundError(f"it has no {' or '.join(names)}.")


def digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:16]
