"""Makes folders of sentence-transformers models: tiny ones whose vectors a test can work out, and real ones."""

import json
import shutil
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import snapshot_download
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDS = ["[UNK]", "[CLS]", "[SEP]", "query", "passage", ":", "bees", "hum", "loudly", "蜂"]
TABLE = np.random.default_rng(0).normal(size=(len(WORDS), 6)).astype(np.float32)
"""The vector that a tiny model gives each of the words."""
TINY_MAX_TOKENS = 16


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def write_modules(folder, *kinds):
    paths = ["", *(f"{at}_{kind}" for at, kind in enumerate(kinds[1:], 1))]
    types = [kind if "." in kind else f"sentence_transformers.models.{kind}" for kind in kinds]
    write_json(folder / "modules.json", [{"path": path, "type": kind} for path, kind in zip(paths, types, strict=True)])


def tiny_model(folder, table=TABLE, inputs=("input_ids", "attention_mask"), output="last_hidden_state", **saving):
    """Write a model that looks each token up in a table. Like a real one, it fails on too many tokens."""
    write_modules(folder, "Transformer", "Pooling")
    write_json(folder / "1_Pooling/config.json", {"pooling_mode_mean_tokens": True})
    write_json(folder / "sentence_bert_config.json", {"max_seq_length": TINY_MAX_TOKENS})
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.enable_truncation(4)
    tokenizer.enable_padding(length=9)
    tokenizer.save(str(folder / "tokenizer.json"))

    graph = _Graph()
    positions = graph.add("Gather", np.zeros((TINY_MAX_TOKENS, table.shape[1]), np.float32), graph.positions())
    vectors = graph.add("Add", graph.add("Gather", table, "input_ids"), positions)
    if output == "sentence_embedding":
        vectors = graph.add("ReduceMin", vectors, axes=[1], keepdims=0)
    graph.save(folder, inputs, TensorProto.INT32, vectors, output, **saving)
    return folder


def real_model(name, folder):
    """Get a BERT model from the hub, and build its graph from its weights.

    Exporting it would take PyTorch, and a mirror of the hub may have the weights but not the ONNX file.
    """
    source = Path(snapshot_download(name, allow_patterns=["*.json", "README.md", "model.safetensors"]))
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("*.safetensors"))
    config, weights = json.loads((source / "config.json").read_text()), load_file(source / "model.safetensors")
    heads, width, graph = config["num_attention_heads"], config["hidden_size"], _Graph()
    add = graph.add

    def linear(name, x):
        return add("Add", add("MatMul", x, weights[f"{name}.weight"].T), weights[f"{name}.bias"])

    def norm(name, x, residual):
        scale, bias = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return add("LayerNormalization", add("Add", x, residual), scale, bias, epsilon=config["layer_norm_eps"])

    def attention(name, x):
        query, key, value = (
            add("Transpose", add("Reshape", linear(f"{name}.{part}", x), np.array([0, 0, heads, -1])), perm=order)
            for part, order in {"query": [0, 2, 1, 3], "key": [0, 2, 3, 1], "value": [0, 2, 1, 3]}.items()
        )
        shares = add("Softmax", add("Div", add("MatMul", query, key), np.float32((width / heads) ** 0.5)))
        return add("Reshape", add("Transpose", add("MatMul", shares, value), perm=[0, 2, 1, 3]), np.array([0, 0, -1]))

    words, places, kinds = (weights[f"embeddings.{of}_embeddings.weight"] for of in ("word", "position", "token_type"))
    x = norm("embeddings", add("Gather", words, "input_ids"), add("Gather", places + kinds[0], graph.positions()))
    for layer in (f"encoder.layer.{at}" for at in range(config["num_hidden_layers"])):
        attended = linear(f"{layer}.attention.output.dense", attention(f"{layer}.attention.self", x))
        x = norm(f"{layer}.attention.output", attended, x)
        inner = linear(f"{layer}.intermediate.dense", x)
        gate = add("Add", add("Erf", add("Div", inner, np.float32(2**0.5))), np.float32(1))
        x = norm(
            f"{layer}.output", linear(f"{layer}.output.dense", add("Mul", add("Mul", inner, gate), np.float32(0.5))), x
        )
    graph.save(folder, ["input_ids"], TensorProto.INT64, x, "last_hidden_state")
    return folder


class _Graph:
    def __init__(self):
        self._nodes, self._constants = [], []

    def add(self, operator, *inputs, **attributes):
        """Add a node, whose inputs are names or arrays. Return the name of its output."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(operator, names, [output := f"n{len(self._nodes)}"], **attributes))
        return output

    def positions(self):
        length = self.add("Gather", self.add("Shape", "input_ids"), np.int64(1))
        return self.add("Range", np.int64(0), length, np.int64(1))

    def save(self, folder, inputs, kind, result, output, **saving):
        self._nodes.append(helper.make_node("Identity", [result], [output]))
        given = [helper.make_tensor_value_info(name, kind, ["batch", "tokens"]) for name in inputs]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "model", given, outputs, self._constants)
        model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
        (folder / "onnx").mkdir(exist_ok=True)
        onnx.save(model, folder / "onnx/model.onnx", **saving)

    def _constant(self, array):
        self._constants.append(numpy_helper.from_array(np.asarray(array), f"c{len(self._constants)}"))
        return self._constants[-1].name
