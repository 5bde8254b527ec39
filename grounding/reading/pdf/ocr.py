"""Docling's OCR stage, on a picture. Its models come with the package, so it runs offline."""

import logging
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from grounding.errors import ModelUnavailable
from grounding.reading.pdf.geometry import Rect
from grounding.reading.pdf.pdfium import Pixels

LONGEST_SIDE = 3200  # pixels


@dataclass
class Line:
    text: str
    confidence: float
    rect: Rect  # in pixels


@cache
def _engine() -> Any:
    # Docling's whole pipeline would also want a layout model, which must be downloaded.
    try:
        from docling.datamodel.accelerator_options import AcceleratorOptions
        from docling.datamodel.pipeline_options import RapidOcrOptions
        from docling.models.stages.ocr.rapid_ocr_model import RapidOcrModel

        options = RapidOcrOptions(
            backend="onnxruntime",
            text_score=0.0,
            rapidocr_params={"Global.max_side_len": LONGEST_SIDE},
        )
        stage = RapidOcrModel(True, None, options, AcceleratorOptions(device="cpu", num_threads=2))
    except (ImportError, OSError) as error:
        raise ModelUnavailable(
            f"OCR cannot start ({error}). Reinstall this package with its dependencies."
        ) from error
    logging.getLogger("RapidOCR").setLevel(logging.ERROR)
    return stage.reader


def find_lines(picture: Pixels) -> list[Line]:
    found = _engine()(np.dstack([picture] * 3), use_det=True, use_cls=False, use_rec=True)
    if getattr(found, "boxes", None) is None or not getattr(found, "txts", None):
        return []
    return [
        Line(text.strip(), float(score), Rect(*corners.min(axis=0), *corners.max(axis=0)))
        for corners, text, score in zip(
            found.boxes.astype(float), found.txts, found.scores, strict=True
        )
    ]


def read_line(picture: Pixels) -> Line:
    """A picture that holds one line and nothing else."""
    found = _engine()(np.dstack([picture] * 3), use_det=False, use_cls=False, use_rec=True)
    whole = Rect(0, 0, picture.shape[1], picture.shape[0])
    if not found.txts:
        return Line("", 0.0, whole)
    return Line(found.txts[0].strip(), float(found.scores[0]), whole)
