"""Passage ids. Stored citations depend on this recipe, so it must never change."""

import base64
import hashlib
import json
import re


def passage_id(key: str, section: str | None, text: str, occurrence: int) -> str:
    """Up to eight letters of the key, and 50 bits of a hash: short, since models miscopy ids."""
    hashed = json.dumps([key, section or "", text, occurrence], separators=(",", ":"))
    digest = base64.b32encode(hashlib.sha256(hashed.encode()).digest()).decode().lower()
    stem = re.sub(r"\.[A-Za-z]+$", "", key.rpartition("/")[2])
    return f"{re.sub('[^A-Za-z]', '', stem)[:8].lower() or 'doc'}-{digest[:10]}"
