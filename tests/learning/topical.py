"""An invented review in which relevance can be learned from the words, and a tiny embedding model."""

import json

import numpy as np

from abstrackr_plus.learning.documents import Document

WANTED = ["aspirin", "migraine", "headache", "randomised", "placebo", "tablet", "nausea", "relief"]
UNWANTED = ["knee", "surgery", "cartilage", "rats", "ligament", "implant", "fracture", "graft"]
FILLER = [
    first + second
    for first in ["bal", "cor", "dun", "fen", "gor", "hal", "jin", "kel"]
    for second in ["ab", "ek", "im", "op", "ut"]
]


def invented(count=120, seed=0):
    """Documents and labels. Every sixth is relevant."""
    random = np.random.default_rng(seed)
    labels = np.arange(count) % 6 == 5
    documents = []
    for label in labels:
        words = [*random.choice(WANTED if label else UNWANTED, 4), *random.choice(FILLER, 16)]
        random.shuffle(words)
        documents.append(Document(" ".join(words[:5]), " ".join(words[5:])))
    return documents, labels


def write_embedding_model(folder, dimensions=4):
    """A real ONNX model and tokenizer, in which the words of each topic point the same way."""
    import onnx
    from onnx import TensorProto, helper, numpy_helper

    words = ["[UNK]", *WANTED, *UNWANTED, "cephalalgia"]
    table = np.zeros((len(words), dimensions), np.float32)
    for row, word in enumerate(words):
        table[row, 0 if word == "[UNK]" else 1 if word in UNWANTED else 2] = 1
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["tokens"])],
        "lookup",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("tokens", TensorProto.FLOAT, [1, None, dimensions])],
        [numpy_helper.from_array(table, "table")],
    )
    folder.mkdir(exist_ok=True)
    onnx.save(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]),
        folder / "model.onnx",
    )
    model = {
        "type": "WordPiece",
        "vocab": {word: number for number, word in enumerate(words)},
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
    }
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": model,
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return str(folder)
