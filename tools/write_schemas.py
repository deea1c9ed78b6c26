"""Writes docs/schemas/ anew from the record types: .venv/bin/python -m tools.write_schemas"""

import json
from pathlib import Path

from edgeclust.wire.schemas import MESSAGES, schema

FOLDER = Path(__file__).parent.parent / "docs" / "schemas"

if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name in MESSAGES:
        (FOLDER / f"{name}.json").write_text(json.dumps(schema(name), indent=2) + "\n")
