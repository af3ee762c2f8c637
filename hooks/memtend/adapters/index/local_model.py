"""all-MiniLM-L6-v2 on this machine, run on the ONNX runtime: an embedding library takes too long to import."""

import contextlib
import importlib.util
import os
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256  # the length that the model was tuned for
RETRY_SECONDS = 3600
_RUNTIME = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")
_PROVIDERS = ["CPUExecutionProvider"]


class ModelUnavailableError(Exception):
    """No vectors this time. The text says why, for a note to the person."""


def is_installed() -> bool:
    return all(importlib.util.find_spec(name) for name in _RUNTIME)


def model_folder() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "memtend" / "all-MiniLM-L6-v2"


class LocalModel:
    """Raises ModelUnavailableError when the model can be neither loaded nor fetched."""

    def __init__(self) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start a pool that nothing here uses
        folder = model_folder()
        if not folder.is_dir():
            _fetch_unless_just_failed(folder)
        try:
            self._tokenizer, self._session = _load(folder)
        except Exception as error:  # both libraries raise bare Exceptions from native code
            raise ModelUnavailableError(
                f"the embedding model did not load ({type(error).__name__}); delete {folder} to fetch it again"
            ) from error

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        import numpy as np

        encodings = self._tokenizer.encode_batch(list(texts))
        ids = np.array([encoding.ids for encoding in encodings], dtype=np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, inputs)[0]
        pooled: list[list[float]] = (states * mask[:, :, None].astype(np.float32)).sum(axis=1).tolist()
        return pooled


def _load(folder: Path) -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(MAX_TOKENS)
    tokenizer.enable_padding()
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # done by `_prepare`
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4
    return tokenizer, onnxruntime.InferenceSession(str(folder / "model.onnx"), options, providers=_PROVIDERS)


def _fetch_unless_just_failed(folder: Path) -> None:
    """Offline, every search would otherwise wait for the same download to time out."""
    failure = folder.with_suffix(".failed")
    message = f"{REPOSITORY} could not be downloaded; it is tried again in an hour, or once you delete {failure}"
    if failure.exists() and time.time() - failure.stat().st_mtime < RETRY_SECONDS:
        raise ModelUnavailableError(message)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        _fetch(folder)
    except Exception as error:  # the hub client raises its HTTP library's errors as they come
        with contextlib.suppress(OSError):
            failure.touch()
        raise ModelUnavailableError(message) from error


def _fetch(folder: Path) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    if not isinstance(try_to_load_from_cache(REPOSITORY, "onnx/model.onnx"), str):
        # One quick try first: a download retries for half a minute before it gives up.
        get_hf_file_metadata(hf_hub_url(REPOSITORY, "tokenizer.json"), timeout=5)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, folder.name)
        draft.mkdir()
        shutil.copyfile(hf_hub_download(REPOSITORY, "tokenizer.json"), draft / "tokenizer.json")
        _prepare(hf_hub_download(REPOSITORY, "onnx/model.onnx"), draft)
        if not folder.exists():  # another search may have been quicker
            draft.rename(folder)


def _prepare(published: str, folder: Path) -> None:
    """Save the graph optimised, with its weights in a file apart, which is then mapped instead of parsed."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(folder / "model.onnx")
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "weights.bin")
    options.log_severity_level = 4
    onnxruntime.InferenceSession(published, options, providers=_PROVIDERS)
