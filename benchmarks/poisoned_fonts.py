"""Read seeded poisoned pages in many fonts: python benchmarks/poisoned_fonts.py FONT_FOLDER"""

import sys
import tempfile
import zlib
from collections import Counter
from pathlib import Path

from fontTools.ttLib import TTFont

import grounding

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
import pdfs


def usable(folder: Path) -> dict[str, Path]:
    """One TrueType face of each family that has the leaflet's characters."""
    needed, found = set(map(ord, "".join(pdfs.leaflet_lines(0)))), {}
    for path in sorted(folder.rglob("*.ttf"), key=lambda path: zlib.crc32(path.name.encode())):
        font = TTFont(path, lazy=True)
        family = font["name"].getBestFamilyName()
        if "glyf" in font and needed <= set(font.getBestCmap() or ()) and "caps" not in family:
            found.setdefault(family, path)
    return found


def outcomes(font: Path, fault: str, scratch: Path) -> Counter[str]:
    seed = zlib.crc32(f"{font.name}{fault}".encode())
    lines = pdfs.leaflet_lines(seed)
    sound = pdfs.drawn(lambda canvas: pdfs.column(canvas, lines, step=24), font)
    scratch.write_bytes(pdfs.poisoned(sound, fault, seed))
    served = grounding.read(scratch).pages[0].text.replace("μ", "µ").splitlines()
    wrong = [line for line in served if line not in lines]
    for line in wrong:
        print(f"  {font.name}, {fault}: {line}")
    withheld = max(0, len(lines) - len(served))
    return Counter(right=len(served) - len(wrong), withheld=withheld, wrong=len(wrong))


def main(folder: Path) -> None:
    fonts = usable(folder)
    with tempfile.TemporaryDirectory() as scratch:
        for fault in pdfs.FAULTS:
            counts = (outcomes(font, fault, Path(scratch, "a.pdf")) for font in fonts.values())
            print(f"{fault}, {len(fonts)} fonts, lines: {dict(sum(counts, Counter()))}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
