"""Sentence embeddings from an ONNX model that runs on this machine, cached by model and content."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
WEIGHT_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
MAX_TOKENS = 256
MAX_CHARACTERS = 20 * MAX_TOKENS
BATCH = 100

Progress = Callable[[int, int], None]


class EmbeddingsUnavailable(Exception):
    """The model could not be downloaded, found or run."""


class Embedder:
    """A model named as on Hugging Face, or a folder that holds `tokenizer.json` and `model.onnx`."""

    def __init__(self, model: str, cache_folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Leave the other cores to the people who are screening.
        try:
            weights = _find(model, WEIGHT_FILES)
            tokenizer = Tokenizer.from_file(_find(model, ["tokenizer.json"]))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self.dimensions = len(self._run("test"))
        except Exception as error:  # The hub, the tokenizer and the runtime share no narrower base class.
            raise EmbeddingsUnavailable(
                f"The embedding model {model} could not be loaded: {error}"
            ) from error
        self._cache = cache_folder / "embeddings" / f"{_digest(weights.read_bytes()).hex()}.sqlite3"

    def embed(self, texts: Sequence[str], progress: Progress | None = None) -> np.ndarray:
        """One vector of unit length for each text. Finished batches outlive an interruption."""
        self._cache.parent.mkdir(parents=True, exist_ok=True)
        try:
            return self._embed(texts, progress)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            self._cache.unlink(missing_ok=True)
            return self._embed(texts, progress)

    def _embed(self, texts: Sequence[str], progress: Progress | None) -> np.ndarray:
        vectors = np.empty((len(texts), self.dimensions), np.float16)
        with closing(sqlite3.connect(self._cache, timeout=60)) as cache:
            cache.execute(
                "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB, digest BLOB)"
            )
            for start in range(0, len(texts), BATCH):
                batch = texts[start : start + BATCH]
                vectors[start : start + BATCH] = self._embed_batch(batch, cache)
                if progress:
                    progress(start + len(batch), len(texts))
        return vectors

    def _embed_batch(self, texts: Sequence[str], cache: sqlite3.Connection) -> list[np.ndarray]:
        keys = [_digest(text.encode(errors="replace")) for text in texts]
        rows = cache.execute(f"SELECT * FROM vectors WHERE key IN ({','.join('?' * len(keys))})", keys)
        known = {key: vector for key, vector, digest in rows if _digest(vector) == digest}
        new = {
            key: self._run(text).tobytes() for key, text in zip(keys, texts, strict=True) if key not in known
        }
        with cache:
            cache.executemany(
                "INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)",
                [(key, vector, _digest(vector)) for key, vector in new.items()],
            )
        known |= new
        return [np.frombuffer(known[key], np.float16) for key in keys]

    def _run(self, text: str) -> np.ndarray:
        # One text at a time: a quantised model scales each batch as a whole, so company would change a vector.
        ids = np.array([self._tokenizer.encode(text[:MAX_CHARACTERS]).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {i.name: inputs[i.name] for i in self._session.get_inputs()})[0][0]
        vector = np.atleast_2d(tokens).mean(axis=0)
        return (vector / (np.linalg.norm(vector) or 1)).astype(np.float16)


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


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:16]
