"""Name a glyph by its drawing, with a small network fitted on several hundred open fonts.

`benchmarks/fit_glyph_shapes.py` fits the network. It sees the glyph's picture and its size and
place against the baseline, which is all that tells ° from o, or a comma from an apostrophe.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

PIXELS_PER_EM = 56
OTHER = "other"  # the class of every shape that the network has no name for
_SIDE = 32
_SMALLEST_FRAME = 0.3 * PIXELS_PER_EM  # stretching a dot or a stem further only magnifies noise

# Characters that print alike share a class, named by the first of them.
LOOK_ALIKES = (
    *("AΑА", "BΒВ", "CС", "EΕЕ", "HΗН", "IΙІ", "JЈ", "KΚК", "MΜМ", "NΝ", "OΟО", "PΡР", "SЅ"),
    *("TΤТ", "XΧХ", "YΥ", "ZΖ", "aа", "cс", "eе", "iі", "jј", "oοо", "pр", "sѕ", "xх", "yу"),
    *("ËЁ", "ëё", "ÏΪЇ", "ïї", "óό", "ÐĐ", "ΓГ", "ΠП", "ΦФ", "κкĸ", "µμ", "Δ∆", "Ω\u2126"),
    *("Σ∑", "-‐‑\u00ad", "—―", "≥⩾≧", "≤⩽≦", "/⁄∕", "~∼", "·∙⋅", ",‚", "°˚", "*∗"),
    "•●▪■◼◆♦❖▶►▸‣➢➤➣✓✔◦○□▫❑❒◊",
)
_CLASS_OF = {character: group[0] for group in LOOK_ALIKES for character in group}


@dataclass(frozen=True)
class Drawing:
    """One glyph drawn upright at `PIXELS_PER_EM`, cropped to its ink."""

    ink: NDArray[np.uint8]
    bottom: float  # of the ink, in ems above the baseline


def shape_class(text: str) -> str:
    return _CLASS_OF.get(text, text)


def cropped(ink: NDArray[np.uint8], baseline: float) -> Drawing | None:
    """The drawing in a picture whose baseline is that many pixels down; None if it is blank."""
    inked = ink > 40
    rows, columns = np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0))
    if not rows.size:
        return None
    tight = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return Drawing(tight.copy(), float(baseline - rows[-1] - 1) / PIXELS_PER_EM)


def features(drawing: Drawing) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """The network's two inputs: a square picture, and the glyph's geometry."""
    height, width = drawing.ink.shape
    tall, wide = (int(max(side, _SMALLEST_FRAME)) + 2 for side in (height, width))
    frame = np.zeros((tall, wide), np.uint8)
    top, left = (tall - height) // 2, (wide - width) // 2
    frame[top : top + height, left : left + width] = drawing.ink
    picture = Image.fromarray(frame).resize((_SIDE, _SIDE), Image.Resampling.BILINEAR)
    ems = height / PIXELS_PER_EM
    geometry = (width / PIXELS_PER_EM, ems, drawing.bottom, drawing.bottom + ems)
    aspect = np.log(width / height) / 2
    return np.asarray(picture), np.clip([*geometry, aspect], -2, 2).astype(np.float32)


@cache
def _network() -> tuple[Any, list[str]]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = (files("grounding.repair") / "shapes.onnx").read_bytes()
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return session, json.loads(session.get_modelmeta().custom_metadata_map["classes"])


@cache
def known_classes() -> frozenset[str]:
    return frozenset(_network()[1])


def recognise(drawings: Sequence[Drawing]) -> list[dict[str, float]]:
    """For each drawing, the classes that it could be and their chances, likeliest first."""
    if not drawings:
        return []
    session, classes = _network()
    pictures, geometry = map(np.stack, zip(*map(features, drawings), strict=True))
    inputs = {"picture": pictures[:, None].astype(np.float32) / 255, "geometry": geometry}
    chances = session.run(None, inputs)[0]
    likeliest = np.argsort(-chances, axis=1)[:, :16].tolist()
    return [
        {classes[index]: float(row[index]) for index in order}
        for row, order in zip(chances, likeliest, strict=True)
    ]
