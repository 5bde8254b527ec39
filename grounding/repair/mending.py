"""Garbled text to right text or a refusal, with nothing to go by but the text itself."""

from collections.abc import Iterable
from dataclasses import dataclass

import ftfy
import regex

from grounding.records import Repair
from grounding.repair import offset, symbol
from grounding.repair.garbage import UNKNOWN, fault_in, shown

_SYMBOL_CONFIDENCE = _ENCODING_CONFIDENCE = 0.95
# Only repairs that can be undone: ftfy's guesses at lost bytes are no basis for a dose.
_LOSSLESS = ftfy.TextFixerConfig(
    restore_byte_a0=False, replace_lossy_sequences=False, fix_c1_controls=False
)


@dataclass(frozen=True)
class Mended:
    text: str
    repairs: tuple[Repair, ...]
    fault: str | None  # why the text still cannot be trusted


class Mender:
    """Mends the blocks of one document. Its long runs prove the offsets that short ones need."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._offsets = offset.find_offsets(texts)

    def mend(self, text: str) -> Mended:
        repairs: list[Repair] = []

        def replaced(found: str, replacement: str, method: str, confidence: float) -> str:
            repairs.append(
                Repair(
                    found=shown(found),
                    replacement=replacement,
                    method=method,
                    confidence=round(confidence, 3),
                )
            )
            return replacement

        def mend_run(run: regex.Match[str]) -> str:
            if readings := self._offset_readings(run):
                return replaced(run[0], readings[0][0], "offset", readings[0][1])
            characters = list(run[0])
            for index, character in enumerate(characters):
                if sign := symbol.lone_symbol(run.string, run.start() + index):
                    characters[index] = replaced(character, sign, "symbol", _SYMBOL_CONFIDENCE)
            return "".join(characters)

        if not text.isascii():
            if UNKNOWN not in text and (fixed := ftfy.fix_encoding(text, _LOSSLESS)) != text:
                text = replaced(text, fixed, "encoding", _ENCODING_CONFIDENCE)
            text = offset.RUN.sub(mend_run, text)
        return Mended(text, tuple(repairs), fault_in(text))

    def _offset_readings(self, run: regex.Match[str]) -> list[tuple[str, float]]:
        """The run's one reading by a proven offset, with its confidence; or none."""
        readings = [
            (text, confidence)
            for moved_by, confidence in self._offsets.items()
            if (text := offset.decoded(run[0], moved_by))
            and (moved_by != offset.SYMBOL_OFFSET or _is_wholly_offset(run, text))
        ]
        if len(readings) > 1:  # a far offset can give letters of another script
            readings = [reading for reading in readings if max(reading[0]) < "\u0100"]
        return readings if len(readings) == 1 else []


def _is_wholly_offset(run: regex.Match[str], reading: str) -> bool:
    """Whether a run in U+F0xx is moved text, and not a few Symbol characters among sound text."""
    before, after = run.string[run.start() - 1 : run.start()], run.string[run.end() : run.end() + 1]
    if before.isalpha() or after.isalpha():
        return False
    alone = not (run.string[: run.start()] + run.string[run.end() :]).strip("• \t\r\n")
    has_word = regex.search(r"\p{L}{3}", reading) and not regex.match(r"m(?:ol|mol)\b", reading)
    return bool(has_word or (alone and regex.search(r"\d", reading)))
