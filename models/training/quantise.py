"""Eight-bit copies of the nets that run on video, many times a second."""

import logging
from collections.abc import Iterable
from pathlib import Path

import onnx
from onnxruntime import quantization

from models.arrays import Picture


class _Samples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, pictures: Iterable[Picture]) -> None:
        self._pictures = iter(pictures)

    def get_next(self) -> dict[str, Picture] | None:
        return next(({"pictures": picture[None]} for picture in self._pictures), None)


def quantise_detector(source: Path, target: Path, pictures: Iterable[Picture]) -> None:
    """Quantise the body of the net, with the ranges that these pictures give rise to."""
    nodes = list(onnx.load(source).graph.node)
    kinds = [node.op_type for node in nodes]
    # The first convolution is slower in eight bits than in floats, and the heads' last ones need precision.
    body = nodes[kinds.index("Relu") + 1 : len(kinds) - kinds[::-1].index("Relu")]
    heads = [node for node in nodes if node.op_type == "Conv" and body[-1].output[0] in node.input]
    _quantise(source, target, pictures, body + heads)


def quantise_people(source: Path, target: Path, pictures: Iterable[Picture]) -> None:
    """Quantise all of the people net that lies between its first and its last convolutions."""
    nodes = list(onnx.load(source).graph.node)
    kinds = [node.op_type for node in nodes]
    body = nodes[kinds.index("MaxPool") + 2 : len(kinds) - kinds[::-1].index("Relu")]
    _quantise(source, target, pictures, body)


def _quantise(source: Path, target: Path, pictures: Iterable[Picture], nodes: list[onnx.NodeProto]) -> None:
    logging.disable(logging.WARNING)  # it advises fusing batch norms, which the export has done
    try:
        quantization.quantize_static(
            source,
            target,
            _Samples(pictures),
            nodes_to_quantize=[node.name for node in nodes],
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # processors without VNNI overflow on full eight-bit weights
        )
    finally:
        logging.disable(logging.NOTSET)
