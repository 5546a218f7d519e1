"""Writes all-MiniLM-L6-v2 to a folder, in f32 and in f16, laid out as transformers.js expects."""
import sys
from pathlib import Path

import onnx
from huggingface_hub import hf_hub_download
from onnxruntime.transformers.float16 import convert_float_to_float16
from onnxruntime.transformers.onnx_model import OnnxModel

folder = Path(sys.argv[1])
for name in ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model.onnx"]:
    hf_hub_download("Xenova/all-MiniLM-L6-v2", name, local_dir=folder)

halves = convert_float_to_float16(onnx.load(folder / "onnx/model.onnx"), keep_io_types=True)
OnnxModel(halves).topological_sort()
onnx.save(halves, folder / "onnx/model_fp16.onnx")
