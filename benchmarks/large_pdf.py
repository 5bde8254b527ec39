"""Time and memory for one file repeated to 400 pages: python benchmarks/large_pdf.py FILE.pdf"""

import resource
import sys
import tempfile
import time
from pathlib import Path

import pypdfium2

import grounding

PAGES = 400


def main(file: Path) -> None:
    source, large = pypdfium2.PdfDocument(file), pypdfium2.PdfDocument.new()
    while len(large) < PAGES:
        large.import_pages(source, list(range(min(len(source), PAGES - len(large)))))
    with tempfile.TemporaryDirectory() as folder:
        large.save(path := Path(folder, "large.pdf"))
        start = time.perf_counter()
        pages = len(grounding.read(path).pages)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{pages} pages in {time.perf_counter() - start:.0f} s, at most {megabytes:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
