"""Loads the files under cases/, which test_cases.py describes."""

import tomllib
from pathlib import Path

FOLDER = Path(__file__).with_name("cases")
CASES = {f"{path.parent.name}/{path.stem}": path for path in sorted(FOLDER.glob("*/*.toml"))}


def load(name):
    case = tomllib.loads(CASES[name].read_text("utf-8"))
    for message in case["messages"]:
        payload = message[2]
        message[2] = bytes.fromhex(payload["hex"]) if isinstance(payload, dict) else payload.encode()
    return case
