"""Writes the network as ONNX, with 8-bit matrix products and ONNX Runtime's own fused operators.

PyTorch's exporter gives a graph of small floating-point steps that takes twice as long to run.
"""

from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from network import HEADS, INPUT_RMS, ROTARY_DIMS, ROTARY_SPEEDS, TAPPED_LAYER, WIDTH, Head, Layer, Network

# Seven bits: on processors without VNNI, sums of full-range products saturate.
WEIGHT_LIMIT = 63
RUNTIME = "com.microsoft"
MIN_AGREEMENT = 0.9
OUTPUTS = ("log_probs", "word_start")

Child = TypeVar("Child", bound=nn.Module)


class Graph:
    """Each method adds the nodes for one part of the network, and gives the name of their output."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add_many(self, count: int, operator: str, *inputs: object, **options: Any) -> list[str]:  # noqa: ANN401
        outputs = [f"{operator}{len(self.nodes)}.{index}" for index in range(count)]
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, outputs, **options))
        return outputs

    def add(self, operator: str, *inputs: object, **options: object) -> str:
        return self.add_many(1, operator, *inputs, **options)[0]

    def constant(self, value: object) -> str:
        array = np.asarray(value.detach() if isinstance(value, Tensor) else value)
        name = f"constant{len(self.constants)}"
        self.constants.append(
            numpy_helper.from_array(array.astype(np.float32) if array.dtype == float else array, name)
        )
        return name

    def linear(self, frames: str, weight: Tensor, bias: Tensor | None, is_exact: bool = False) -> str:
        if is_exact:
            return self.add("Add", self.add("MatMul", frames, weight.T), bias)
        scales = weight.abs().amax(dim=1) / WEIGHT_LIMIT
        levels = (weight.T / scales).round().to(torch.int8)
        biases = [] if bias is None else ["", bias]
        return self.add("DynamicQuantizeMatMul", frames, levels, scales, *biases, domain=RUNTIME)

    def frame_count(self, frames: str) -> str:
        return self.add("Gather", self.add("Shape", frames), 1)

    def convolution(self, frames: str, conv: nn.Conv1d, is_exact: bool = False) -> str:
        """Gathers the window of each output frame, and multiplies it by the kernel."""
        width, stride, dilation, padding = conv.kernel_size[0], conv.stride[0], conv.dilation[0], int(conv.padding[0])
        if padding:
            frames = self.add("Pad", frames, [0, padding, 0, 0, padding, 0])
        starts = self.add("Range", 0, self.add("Sub", self.frame_count(frames), (width - 1) * dilation), stride)
        indices = self.add("Add", self.add("Unsqueeze", starts, [1]), np.arange(width) * dilation)
        windows = self.add("Reshape", self.add("Gather", frames, indices, axis=1), [1, -1, width * conv.in_channels])
        return self.linear(windows, conv.weight.mT.flatten(1), conv.bias, is_exact)

    def norm(self, frames: str, norm: nn.LayerNorm) -> str:
        return self.add("LayerNormalization", frames, *norm.parameters(), epsilon=norm.eps)

    def gelu(self, frames: str) -> str:
        return self.add("Gelu", frames, domain=RUNTIME)

    def front(self, samples: str, network: Network) -> str:
        """In floating point, because loud frames are hundreds of times larger than quiet ones."""
        level = self.add("Sqrt", self.add("ReduceMean", self.add("Mul", samples, samples)))
        levelled = self.add("Mul", samples, self.add("Div", INPUT_RMS, self.add("Add", level, 1e-6)))
        channel, filters = self.add("Unsqueeze", levelled, [1]), network.filters
        filtered = self.add("Conv", channel, filters.weight, filters.bias, strides=filters.stride)
        return self.gelu(
            self.convolution(self.add("Transpose", self.gelu(filtered), perm=[0, 2, 1]), network.conv3, is_exact=True)
        )

    def layer(self, frames: str, layer: Layer, rotation: list[str]) -> str:
        qkv = self.linear(self.norm(frames, layer.attention_norm), layer.qkv.weight, None)
        *asking, values = self.add_many(3, "Split", qkv, axis=2)
        heads = {"domain": RUNTIME, "num_heads": HEADS}
        queries, keys = (
            self.add("RotaryEmbedding", part, [0], *rotation, interleaved=1, rotary_embedding_dim=ROTARY_DIMS, **heads)
            for part in asking
        )
        attended = self.add("MultiHeadAttention", queries, keys, values, **heads)
        frames = self.add("Add", frames, self.linear(attended, layer.merge.weight, None))
        expanded = self.linear(self.norm(frames, layer.mlp_norm), layer.expand.weight, layer.expand.bias)
        return self.add("Add", frames, self.linear(self.gelu(expanded), layer.shrink.weight, layer.shrink.bias))

    def head(self, taps: list[str], head: Head) -> list[str]:
        joined = self.add("Concat", *(self.norm(tap, nn.LayerNorm(WIDTH)) for tap in taps), axis=2)
        frames = self.linear(joined, head.project.weight, head.project.bias)
        *norms, last_norm = children(head.norms, nn.LayerNorm)
        for conv, norm in zip(children(head.convs, nn.Conv1d), norms, strict=True):
            frames = self.add("Add", frames, self.gelu(self.convolution(self.norm(frames, norm), conv)))
        frames = self.norm(frames, last_norm)
        units, word_start = (self.linear(frames, out.weight, out.bias, True) for out in (head.output, head.word_start))
        return [self.add("LogSoftmax", units, axis=2), word_start]

    def network(self, samples: str, network: Network) -> list[str]:
        frames = self.front(samples, network)
        positions = self.add("Cast", self.add("Range", 0, self.frame_count(frames), 1), to=TensorProto.FLOAT)
        angles = self.add("Mul", self.add("Unsqueeze", positions, [1]), ROTARY_SPEEDS)
        rotation = [self.add("Cos", angles), self.add("Sin", angles)]
        outputs = [frames := self.layer(frames, layer, rotation) for layer in children(network.layers, Layer)]
        return self.head([self.norm(frames, network.final_norm), outputs[TAPPED_LAYER]], network.head)


def children(modules: nn.ModuleList, kind: type[Child]) -> list[Child]:
    return [module for module in modules if isinstance(module, kind)]


@torch.no_grad()
def export(network: Network, path: Path, trial_samples: Tensor) -> None:
    """Refuses to write a model whose best units for `trial_samples` are not those of PyTorch."""
    graph = Graph()
    for output, name in zip(graph.network("samples", network), OUTPUTS, strict=True):
        graph.nodes.append(helper.make_node("Identity", [output], [name]))
    inputs = [helper.make_tensor_value_info("samples", TensorProto.FLOAT, [1, "samples"])]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "frames", None]) for name in OUTPUTS]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "phones", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)],
        ir_version=8,
    ).SerializeToString()

    session = onnxruntime.InferenceSession(model)
    exported = np.concatenate([session.run(None, {"samples": clip[None].numpy()})[0] for clip in trial_samples])
    agreement = np.mean(exported.argmax(-1) == network(trial_samples).log_probs.argmax(-1).numpy())
    if agreement < MIN_AGREEMENT:
        raise RuntimeError(f"The exported model agrees with PyTorch on only {agreement:.0%} of frames")
    path.write_bytes(model)
    print(f"Wrote {path}, which agrees with PyTorch on {agreement:.1%} of frames")
