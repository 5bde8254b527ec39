"""One process's FAISS index of a collection. It is a cache, and SQL confirms its hits."""

from collections.abc import Iterable, Sequence
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


def packed(vector: Vectors) -> bytes:
    return vector.astype("<f4").tobytes()


class VectorIndex:
    def __init__(self) -> None:
        self._index: Any = None

    def add(self, ids: Sequence[int], vectors: Sequence[bytes]) -> None:
        matrix = np.frombuffer(b"".join(vectors), "<f4").reshape(len(ids), -1)
        if self._index is None:
            self._index = faiss.IndexIDMap2(faiss.IndexFlatIP(matrix.shape[1]))
        self._index.add_with_ids(matrix, np.array(ids, np.int64))

    def remove(self, ids: Sequence[int]) -> None:
        if ids and self._index is not None:
            self._index.remove_ids(np.array(ids, np.int64))

    def nearest(self, vector: Vectors, allowed: NDArray[np.bool_], count: int) -> list[int]:
        """The filter acts during the search, so what it bars takes no place among the nearest."""
        if self._index is None:
            return []
        bits = np.packbits(allowed, bitorder="little")
        selector = faiss.IDSelectorBitmap(len(bits), faiss.swig_ptr(bits))
        options = faiss.SearchParameters(sel=selector)
        found = self._index.search(vector[None], count, params=options)[1][0]
        return [int(id) for id in found if id >= 0]

    def vectors(self, ids: Iterable[int]) -> Vectors:
        found: Vectors = self._index.reconstruct_batch(np.fromiter(ids, np.int64))
        return found
