"""A pair classifier to an int8 ONNX file. This runs as its own process, to free its memory."""

import sys
import warnings
from pathlib import Path


def convert(folder: Path, target: Path) -> None:
    exported, folded = (target.with_name(name) for name in ("exported.onnx", "folded.onnx"))
    _export(folder, exported)
    _fold(exported, folded)
    exported.unlink()
    _quantise(folded, target)


def _export(folder: Path, target: Path) -> None:
    import torch
    from transformers import AutoModelForSequenceClassification

    model = AutoModelForSequenceClassification.from_pretrained(
        folder, dtype=torch.float32, attn_implementation="eager"
    ).eval()
    names = ["input_ids", "attention_mask", "token_type_ids"]
    example = {name: torch.ones((2, 16), dtype=torch.long) for name in names}
    example["attention_mask"][0, 8:] = 0  # or the trace leaves the mask out
    axes = {name: {0: "pairs", 1: "tokens"} for name in names}
    torch.onnx.export(
        model, (), target, kwargs=example, input_names=names, dynamic_axes=axes, dynamo=False
    )


def _fold(source: Path, target: Path) -> None:
    """DeBERTa projects its relative positions anew in every call, unless they are folded here."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(target)
    onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


def _quantise(source: Path, target: Path) -> None:
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    model = onnx.load(source)
    # What enters a feed-forward output layer has outliers, and int8 there ruins the verdicts.
    kept = [
        node.name
        for node in model.graph.node
        if "/output/dense" in node.name and "/attention/" not in node.name
    ]
    # Seven-bit weights cannot overflow the 16-bit sums of a CPU without VNNI.
    quantize_dynamic(
        model,
        target,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,
        nodes_to_exclude=kept,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
