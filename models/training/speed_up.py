"""Rewrites the starting network to run faster with the same weights: 8-bit convolutions and fused attention.

Usage: python speed_up.py start.onnx start-fast.onnx   (needs numpy and onnx)
"""

import sys

import numpy as np
import onnx
from onnx import helper, numpy_helper

# Seven bits: on processors without VNNI, sums of full-range products saturate.
WEIGHT_LIMIT = 63
LAYERS, HEADS, ROTARY_DIMS = 6, 8, 32
# Their inputs span too wide a range for 8 bits, and they cost little.
FLOAT_CONVOLUTIONS = ("/filterbank/Conv", "/conv3/Conv")
RUNTIME_DOMAIN = "com.microsoft"


class Nodes:
    """New nodes in running order, with names made up from a prefix."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.nodes: list[onnx.NodeProto] = []

    def add_many(self, output_count: int, operator: str, *inputs: str, **options: object) -> list[str]:
        outputs = [f"{self.prefix}/{len(self.nodes)}.{index}" for index in range(output_count)]
        self.nodes.append(helper.make_node(operator, inputs, outputs, **options))
        return outputs

    def add(self, operator: str, *inputs: str, **options: object) -> str:
        return self.add_many(1, operator, *inputs, **options)[0]

    def constant(self, value: object) -> str:
        return self.add("Constant", value=numpy_helper.from_array(np.asarray(value)))

    def ending_in(self, output: str) -> list[onnx.NodeProto]:
        self.nodes[-1].output[0] = output
        return self.nodes


def quantized_convolution(conv: onnx.NodeProto, weight: np.ndarray) -> list[onnx.NodeProto]:
    """Gathers each output frame's window of input frames, and multiplies it by the kernel in 8 bits."""
    attributes = {attribute.name: attribute.ints for attribute in conv.attribute}
    stride, dilation, padding = (attributes[name][0] for name in ("strides", "dilations", "pads"))
    out_channels, in_channels, width = weight.shape
    matrix = weight.transpose(2, 1, 0).reshape(width * in_channels, out_channels)
    scales = np.abs(matrix).max(axis=0) / WEIGHT_LIMIT
    new = Nodes(conv.name)
    add, constant = new.add, new.constant

    frames = add("Transpose", conv.input[0], perm=[0, 2, 1])
    if padding:
        frames = add("Pad", frames, constant([0, padding, 0, 0, padding, 0]))
    frame_count = add("Gather", add("Shape", frames), constant(1))
    start_limit = add("Sub", frame_count, constant((width - 1) * dilation))
    starts = add("Unsqueeze", add("Range", constant(0), start_limit, constant(stride)), constant([1]))
    indices = add("Add", starts, constant(np.arange(width) * dilation))

    def windows_of(values: str, size: int) -> str:
        return add("Reshape", add("Gather", values, indices, axis=1), constant([1, -1, size]))

    # Loud frames are hundreds of times larger than quiet ones, so each window is scaled by its own peak.
    frame_peaks = add("ReduceMax", add("Abs", frames), axes=[2])
    peaks = add("Add", add("ReduceMax", windows_of(frame_peaks, width), axes=[2]), constant(np.float32(1e-6)))
    windows = add("Mul", windows_of(frames, width * in_channels), add("Reciprocal", peaks))

    levels, scale, zero = new.add_many(3, "DynamicQuantizeLinear", windows)
    sums = add("MatMulInteger", levels, constant(np.round(matrix / scales).astype(np.int8)), zero)
    product = add("Mul", add("Cast", sums, to=onnx.TensorProto.FLOAT), add("Mul", scale, constant(scales)))
    add("Transpose", add("Add", add("Mul", product, peaks), conv.input[2]), perm=[0, 2, 1])
    return new.ending_in(conv.output[0])


def fused_attention(qkv: str, output: str) -> list[onnx.NodeProto]:
    """Rotary positions and attention as ONNX Runtime's own operators, in place of some forty small ones."""
    new = Nodes(output)
    add, constant = new.add, new.constant
    frame_count = add("Gather", add("Shape", qkv), constant(1))
    positions = add("Cast", add("Range", constant(0), frame_count, constant(1)), to=onnx.TensorProto.FLOAT)
    speeds = (10000 ** (-np.arange(0, ROTARY_DIMS, 2) / ROTARY_DIMS)).astype(np.float32)
    angles = add("Mul", add("Unsqueeze", positions, constant([1])), constant(speeds))
    rotation = (constant([0]), add("Cos", angles), add("Sin", angles))
    options = {"domain": RUNTIME_DOMAIN, "num_heads": HEADS}

    *turning, values = new.add_many(3, "Split", qkv, axis=2)
    queries, keys = (
        add("RotaryEmbedding", part, *rotation, interleaved=1, rotary_embedding_dim=ROTARY_DIMS, **options)
        for part in turning
    )
    add("MultiHeadAttention", queries, keys, values, **options)
    return new.ending_in(output)


def keep_only(graph: onnx.GraphProto, nodes: list[onnx.NodeProto]) -> None:
    """Makes `nodes` the graph's, less the nodes and weights that its output no longer needs."""
    needed = {output.name for output in graph.output}
    kept = []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    weights = [tensor for tensor in graph.initializer if tensor.name in needed]
    for field in ("node", "initializer", "value_info"):
        graph.ClearField(field)
    graph.node.extend(reversed(kept))
    graph.initializer.extend(weights)


def main(source: str, target: str) -> None:
    model = onnx.load(source)
    weights = {tensor.name: tensor for tensor in model.graph.initializer}
    qkv_before = {f"/layers.{n}/Reshape_3_output_0": f"/layers.{n}/qkv/MatMul_output_0" for n in range(LAYERS)}
    nodes: list[onnx.NodeProto] = []
    for node in model.graph.node:
        if node.op_type == "Conv" and node.name not in FLOAT_CONVOLUTIONS:
            nodes += quantized_convolution(node, numpy_helper.to_array(weights[node.input[1]]))
        elif node.output[0] in qkv_before:
            nodes += fused_attention(qkv_before[node.output[0]], node.output[0])
        else:
            nodes.append(node)
    keep_only(model.graph, nodes)
    model.opset_import.append(helper.make_opsetid(RUNTIME_DOMAIN, 1))
    onnx.checker.check_model(model)
    onnx.save(model, target)


if __name__ == "__main__":
    main(*sys.argv[1:])
