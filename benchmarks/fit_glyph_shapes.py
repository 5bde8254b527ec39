"""Fit the network that names glyphs: python benchmarks/fit_glyph_shapes.py FONT_FOLDER

docs/reading.md lists the font packages behind the shipped network. One family in eight is held
out of the fit, and the script prints how it does on those.
"""

import json
import random
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont
from torch import nn

from grounding.repair import shapes

TARGET = Path(shapes.__file__).with_name("shapes.onnx")
EPOCHS, BATCH = 9, 256
FONTS_PER_FAMILY = 8
OTHER_SHAPES_AT_LETTERS = ("Standard Symbols", "D05", "Keyboard", "Init", "Smallcaps", "Variants")
Sample = tuple[np.ndarray, np.ndarray, str]


def letters(first: int, last: int) -> str:
    return "".join(c for c in map(chr, range(first, last + 1)) if unicodedata.category(c) != "Cn")


ASCII = letters(0x21, 0x7E)
IN_DOSES = "0123456789µ≥≤<>°×±%mgl.,"
LIGATURES = ("ff", "fi", "fl", "ffi", "ffl", "ft", "fh", "fj", "ti", "tt", "tf", "tti", "Th")
NAMED = sorted(
    {
        *ASCII,
        *letters(0xC0, 0x17E),
        *letters(0x391, 0x3A9),
        *letters(0x3AC, 0x3CE),
        *letters(0x410, 0x44F),
        *"¡£¥§©«®±²³¶¹»¼½¾¿´–−‘’“”„†‡…‰€™←↑→↓↔⇒∞√≈≠≡⁰⁴⁵⁶⁷⁸⁹₀₁₂₃₄⅓⅔єЄșțȘȚ",
        *"".join(shapes.LOOK_ALIKES),
        *LIGATURES,
    }
    - set("\u00adĲĳĿŀŉ")
)
# Shapes to refuse: other scripts, stacked accents, mathematics and pictures.
UNNAMED = sorted(
    {
        *letters(0x5D0, 0x5EA),
        *letters(0x628, 0x64A),
        *letters(0x905, 0x939),
        *letters(0xE01, 0xE2E),
        *letters(0x1EA0, 0x1EF9),
        *letters(0x2200, 0x22AF),
        *letters(0x2600, 0x2668),
        *letters(0x3041, 0x30F6),
        *letters(0x4E00, 0x5200),
        *letters(0xAC00, 0xAD00),
        *"⅛⅜⅝⅞⅕⅖⅗⅘⅙⅚↕⇐⇔¢¤¬₅₆₇₈₉",
    }
    - {*NAMED, *"∏∖∣∶∨∪⊤∘一ー"}
)


def drawn(path: Path, text: str, rng: random.Random) -> shapes.Drawing | None:
    """The glyph, varied as typefaces vary: in size, width, weight and slant."""
    em = shapes.PIXELS_PER_EM
    size, options = em * rng.uniform(0.88, 1.14), {}
    if text.isdecimal() and rng.random() < 0.3:
        options["features"] = ["onum"]
    if text in LIGATURES:
        options["features"] = ["dlig"]
    if text in tuple("ABDEFGHLMNQRT") and rng.random() < 0.15:
        size *= 0.76  # small capitals
    canvas, baseline = Image.new("L", (3 * em, 2 * em)), 1.4 * em
    ImageDraw.Draw(canvas).text(
        (0.6 * em, baseline + rng.uniform(-1.5, 1.5)),
        text,
        fill=255,
        font=ImageFont.truetype(path, size),
        anchor="ls",
        stroke_width=rng.choice((0, 0, 0, 0, 0.7)),
        **options,
    )
    squeeze, slant = rng.uniform(0.9, 1.2), rng.choice((0, 0, 0, 0.2))
    matrix = (squeeze, slant, -slant * baseline, 0, 1, 0)
    canvas = canvas.transform(canvas.size, Image.Transform.AFFINE, matrix, Image.BILINEAR)
    return shapes.cropped(np.asarray(canvas), baseline)


def font_samples(path: Path, rng: random.Random) -> Iterator[Sample]:
    covered = set(map(chr, TTFont(path, fontNumber=0, lazy=True).getBestCmap() or ()))
    rare = [text for text in NAMED if set(text) <= covered and rng.random() < 0.55]
    common = [c for c in ASCII + 2 * IN_DOSES if c in covered]
    unnamed = [c for c in UNNAMED if c in covered]
    refused = rng.sample(unnamed, min(len(unnamed), 20 + len(unnamed) // 4))
    for text in (*rare, *common, *refused):
        if drawing := drawn(path, text, rng):
            label = shapes.OTHER if text in refused else shapes.shape_class(text)
            yield *shapes.features(drawing), label


def families(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for path in sorted(folder.rglob("*.[ot]t[fc]")):
        font = TTFont(path, fontNumber=0, lazy=True)
        glyphs = font.getBestCmap() or {}
        family = font["name"].getBestFamilyName()
        misleading = any(word in family for word in OTHER_SHAPES_AT_LETTERS)
        if not misleading and sum(ord(c) in glyphs for c in ("a", "≥", "•", *UNNAMED)) > 2:
            found.setdefault(family, []).append(path)
    return found


class Network(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for before, after, kernel in ((1, 24, 5), (24, 48, 3), (48, 64, 3)):
            convolution = nn.Conv2d(before, after, kernel, stride=2, padding=kernel // 2)
            layers += [convolution, nn.BatchNorm2d(after), nn.ReLU()]
        self.picture = nn.Sequential(*layers, nn.Flatten())
        self.geometry = nn.Sequential(nn.Linear(5, 64), nn.BatchNorm1d(64), nn.ReLU())
        self.head = nn.Sequential(
            nn.Linear(64 * 16 + 64, 256), nn.BatchNorm1d(256), nn.ReLU(), nn.Linear(256, classes)
        )

    def forward(self, picture: torch.Tensor, geometry: torch.Tensor) -> torch.Tensor:
        logits = self.head(torch.cat([self.picture(picture), self.geometry(geometry)], dim=1))
        return logits if self.training else logits.softmax(dim=1)


def tensors(samples: list[Sample], classes: list[str]) -> list[torch.Tensor]:
    pictures, geometry, labels = zip(*samples, strict=True)
    index = {name: number for number, name in enumerate(classes)}
    columns = (np.stack(pictures)[:, None], np.stack(geometry), [index[n] for n in labels])
    return [torch.as_tensor(column) for column in columns]


def fit(samples: list[Sample], classes: list[str]) -> Network:
    pictures, geometry, labels = tensors(samples, classes)
    network, steps = Network(len(classes)), len(labels) // BATCH
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=EPOCHS * steps)
    for epoch in range(EPOCHS):
        for batch in torch.randperm(len(labels)).split(BATCH)[:steps]:
            logits = network(pictures[batch] / 255, geometry[batch])
            loss = nn.functional.cross_entropy(logits, labels[batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
        print(f"epoch {epoch + 1}: loss {loss.item():.3f}", flush=True)
    return network.eval()


@torch.no_grad()
def report(network: Network, samples: list[Sample], classes: list[str]) -> None:
    for name, chosen in (("all", samples), ("in doses", [s for s in samples if s[2] in IN_DOSES])):
        pictures, geometry, labels = tensors(chosen, classes)
        chance, named = network(pictures / 255, geometry).max(dim=1)
        right, sure = named == labels, chance > 0.99
        print(
            f"held out, {name}: n={len(labels)}, right {right.float().mean():.4f}, "
            f"sure {sure.float().mean():.4f}, sure and wrong {(sure & ~right).float().mean():.5f}"
        )


def export(network: Network, classes: list[str]) -> None:
    inputs, example = ["picture", "geometry"], (torch.zeros(2, 1, 32, 32), torch.zeros(2, 5))
    axes = {name: {0: "glyphs"} for name in inputs}
    torch.onnx.export(network, example, TARGET, input_names=inputs, dynamic_axes=axes, dynamo=False)
    model = onnx.load(TARGET)
    onnx.helper.set_model_props(model, {"classes": json.dumps(classes)})
    onnx.save(model, TARGET)


def main(folder: Path) -> None:
    rng = random.Random(0)
    torch.manual_seed(0)
    fitted: list[Sample] = []
    held_out: list[Sample] = []
    for family, paths in families(folder).items():
        samples = held_out if zlib.crc32(family.encode()) % 8 == 0 else fitted
        for path in 2 * rng.sample(paths, min(len(paths), FONTS_PER_FAMILY)):
            samples.extend(font_samples(path, rng))
    classes = sorted({label for *_, label in fitted + held_out})
    print(f"{len(fitted)} drawings, {len(classes)} classes", flush=True)
    network = fit(fitted, classes)
    export(network, classes)
    report(network, held_out, classes)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
