"""Running a sentence encoder: 8-bit ONNX for the default model on a CPU, sentence-transformers for all else."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from techtrend.core.errors import ModelError
from techtrend.core.interfaces import Vectors
from techtrend.pretrained import PROXY_ADVICE

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from sentence_transformers import SentenceTransformer
    from tokenizers import Tokenizer

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_MINILM_ONNX = "Xenova/all-MiniLM-L6-v2"
# Pinned, so that cached vectors stay valid and a downloaded copy is used without asking the hub.
_MINILM_ONNX_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_MINILM_MAX_TOKENS = 256


def is_minilm(model: str) -> bool:
    return model in (MINILM, MINILM.partition("/")[2])


def runs_quantised(model: str, device: str) -> bool:
    return device == "cpu" and is_minilm(model)


def embed(model: str, device: str, texts: Sequence[str]) -> Vectors:
    if runs_quantised(model, device):
        return embed_quantised(texts)
    return embed_reference(model, device, texts)


def embed_reference(model: str, device: str, texts: Sequence[str]) -> Vectors:
    vectors = _reference(model, device).encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
    return np.asarray(vectors, dtype=np.float32)


def embed_quantised(texts: Sequence[str]) -> Vectors:
    """One text a call, a thread a core.

    The model scales activations over a whole batch, so in a batch a text's vector would depend on its neighbours,
    and a result on what happened to be embedded along with it.
    """
    tokenizer, session = minilm_tokenizer(), minilm_session()

    def embed_one(text: str) -> Vectors:
        ids = np.array([tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, inputs)[0][0].sum(axis=0)

    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        vectors = np.stack(list(pool.map(embed_one, texts)))
    finally:
        pool.shutdown(cancel_futures=True)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@cache
def minilm_tokenizer() -> Tokenizer:
    from tokenizers import Tokenizer

    tokenizer = _from_hub("tokenizer.json", Tokenizer.from_file)
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MINILM_MAX_TOKENS)
    return tokenizer


@cache
def minilm_session() -> InferenceSession:
    from onnxruntime import InferenceSession, SessionOptions

    options = SessionOptions()
    options.intra_op_num_threads = 1
    load = partial(InferenceSession, sess_options=options, providers=["CPUExecutionProvider"])
    return _from_hub("onnx/model_quantized.onnx", load)


def _from_hub(name: str, load: Callable[[str], Any]) -> Any:
    from huggingface_hub import hf_hub_download

    try:
        return load(hf_hub_download(_MINILM_ONNX, name, revision=_MINILM_ONNX_REVISION))
    except Exception as error:
        raise _unavailable(_MINILM_ONNX, error) from error


@cache
def _reference(model: str, device: str) -> SentenceTransformer:
    from sentence_transformers import SentenceTransformer

    try:
        return SentenceTransformer(model, device=device, model_kwargs={"use_safetensors": True})
    except Exception as error:
        raise _unavailable(model, error) from error


def _unavailable(model: str, error: Exception) -> ModelError:
    cause = str(error).partition("\n")[0]
    return ModelError(
        f"Cannot load the text encoder {model}: {cause} It is downloaded once from huggingface.co. Check the"
        f" connection. {PROXY_ADVICE} Or set `encoder` in techtrend.toml to a folder that holds a"
        " sentence-transformers model."
    )
