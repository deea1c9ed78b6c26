"""What a reader has to tell about a file, gathered so that each thing is told once."""

from collections.abc import Iterator, Sequence


class Notes:
    def __init__(self) -> None:
        self._facts: list[str] = []
        self._faults: dict[str, tuple[str, int]] = {}
        self._last_lines: dict[str, int] = {}

    def add(self, fact: str) -> None:
        if fact not in self._facts:
            self._facts.append(fact)

    def count(self, fault: str, line: int, cell: str = "") -> None:
        """A line that was counted already, in an earlier pass, is not counted again."""
        if line > self._last_lines.get(fault, 0):
            self._last_lines[fault] = line
            example, count = self._faults.get(fault) or (f"line {line}" + (cell and f": {cell[:40]!r}"), 0)
            self._faults[fault] = example, count + 1

    def __iter__(self) -> Iterator[str]:
        yield from self._facts
        for fault, (example, count) in self._faults.items():
            yield f"{fault} ({example}" + (f", and {count - 1:,} more)" if count > 1 else ")")


def listed(names: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(f"{name:.60}" for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")
