"""Writes SmolLM2-135M-Instruct to a folder as q4f16: 4-bit weights, and f16 for all else.

The graph has the fused operators of the q4f16 models that are published for onnxruntime-web.
A second file, q4, has the very same weights, and computes in f32.
"""
import json
import sys
from pathlib import Path

import ml_dtypes  # Teaches numpy the weights' type, bfloat16.
import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
BLOCK = 32
POSITIONS = 256

folder = Path(sys.argv[1])
for name in ["config.json", "tokenizer.json", "tokenizer_config.json"]:
    hf_hub_download(REPOSITORY, name, local_dir=folder)
config = json.loads((folder / "config.json").read_text())
weights = load_file(hf_hub_download(REPOSITORY, "model.safetensors"))
heads, key_heads = config["num_attention_heads"], config["num_key_value_heads"]
head_size = config["hidden_size"] // heads
nodes, constants = [], []


def constant(value, dtype=np.float16):
    constants.append(numpy_helper.from_array(np.asarray(value).astype(dtype), f"c{len(constants)}"))
    return constants[-1].name


def node(operator, *inputs, outputs=None, **attributes):
    outputs = outputs or [f"n{len(nodes)}"]
    nodes.append(helper.make_node(operator, inputs, outputs, **attributes))
    return outputs[0]


def project(x, name):
    """x times a matrix, each block of which is a scale and 32 numbers from -8 to 7."""
    rows, columns = weights[f"{name}.weight"].shape
    blocks = weights[f"{name}.weight"].astype(np.float32).reshape(rows, -1, BLOCK)
    peaks = np.take_along_axis(blocks, np.abs(blocks).argmax(-1, keepdims=True), -1)
    scales = np.where(peaks == 0, 1, peaks / -8)
    nibbles = np.clip(np.rint(blocks / scales) + 8, 0, 15).astype(np.uint8)
    packed = constant(nibbles[..., ::2] | nibbles[..., 1::2] << 4, np.uint8)
    shape = dict(K=columns, N=rows, bits=4, block_size=BLOCK)
    return node("MatMulNBits", x, packed, constant(scales.ravel()), domain="com.microsoft", **shape)


def normalize(x, name):
    scale = constant(weights[f"{name}.weight"])
    return node("SimplifiedLayerNormalization", x, scale, epsilon=config["rms_norm_eps"], axis=-1)


def cache_of(prefix, layer):
    return [f"{prefix}.{layer}.key", f"{prefix}.{layer}.value"]


mask = node("Cast", "attention_mask", to=TensorProto.INT32)
length = node("ReduceSum", mask, keepdims=0)
last = node("Sub", node("ReduceSum", mask, constant([1], np.int64), keepdims=0), constant(1, np.int32))
rates = config["rope_theta"] ** (-np.arange(0, head_size, 2) / head_size)
angles = np.outer(np.arange(POSITIONS), rates)
turns = constant(np.cos(angles)), constant(np.sin(angles))


def attend(x, layer):
    name = f"model.layers.{layer}.self_attn"
    query, key, value = (project(x, f"{name}.{part}_proj") for part in "qkv")
    query, key = (node("RotaryEmbedding", it, "position_ids", *turns, domain="com.microsoft") for it in (query, key))
    inputs = [query, key, value, *cache_of("past_key_values", layer), last, length]
    outputs = [name, *cache_of("present", layer)]
    shape = dict(num_heads=heads, kv_num_heads=key_heads)
    node("GroupQueryAttention", *inputs, outputs=outputs, domain="com.microsoft", **shape)
    return project(name, f"{name}.o_proj")


def feed_forward(x, name):
    gate = project(x, f"{name}.gate_proj")
    gate = node("Mul", gate, node("Sigmoid", gate))
    return project(node("Mul", gate, project(x, f"{name}.up_proj")), f"{name}.down_proj")


layers = range(config["num_hidden_layers"])
x = node("Gather", constant(weights["model.embed_tokens.weight"]), "input_ids")
for layer in layers:
    name = f"model.layers.{layer}"
    x = node("Add", x, attend(normalize(x, f"{name}.input_layernorm"), layer))
    x = node("Add", x, feed_forward(normalize(x, f"{name}.post_attention_layernorm"), f"{name}.mlp"))
scores = project(normalize(x, "model.norm"), "model.embed_tokens")
node("Cast", scores, outputs=["logits"], to=TensorProto.FLOAT)


def caches(prefix, length):
    names = [name for layer in layers for name in cache_of(prefix, layer)]
    shape = ["batch_size", key_heads, length, head_size]
    return [helper.make_tensor_value_info(name, TensorProto.FLOAT16, shape) for name in names]


lengths = dict(input_ids="sequence_length", attention_mask="total_sequence_length", position_ids="sequence_length")
inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, ["batch_size", it]) for name, it in lengths.items()]
logits = helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch_size", "sequence_length", None])
inputs += caches("past_key_values", "past_sequence_length")
graph = helper.make_graph(nodes, "smollm", inputs, [logits, *caches("present", "total_sequence_length")], constants)
versions = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
(folder / "onnx").mkdir(exist_ok=True)
model = helper.make_model(graph, opset_imports=versions, ir_version=10)
onnx.save(model, folder / "onnx/model_q4f16.onnx")

for tensor in model.graph.initializer:
    if tensor.data_type == TensorProto.FLOAT16:
        tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float32), tensor.name))
for value in [*model.graph.input, *model.graph.output]:
    if value.type.tensor_type.elem_type == TensorProto.FLOAT16:
        value.type.tensor_type.elem_type = TensorProto.FLOAT
onnx.save(model, folder / "onnx/model_q4.onnx")
