"""The cells of a CSV file: its separator, its header among any title lines, and its rows in blocks."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from edgeclust.errors import UsageError
from edgeclust.files.dates import is_clock, is_date
from edgeclust.files.notes import Notes
from edgeclust.files.numbers import is_blank, is_number
from edgeclust.files.source import HEAD_BYTES, Source
from edgeclust.files.time_column import TIME_NAME
from edgeclust.text import printable

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = ",;\t|"
HEAD_LINES = 120  # the header is among them
MAX_COLUMNS = 4096
BLOCK_CELLS = 1 << 14
ONE_COLUMN = "\x1f"  # a separator that no text has
SAMPLE_LINES = 24  # from which the dialect is told
TOTALS = re.compile(r"((grand )?totals?|sum|summe|gesamt|average|mean):? *", re.IGNORECASE)
TOTALS_ROWS = 4  # at the end
LOOSE_COMMA = re.compile(r"(?<!\d),|,(?!\d)")  # not within a number
# A code fence, or the rule under a Markdown or SQL table's header. A shorter one is a cell without a value.
MARKUP = re.compile(r"\s*(?:(?:```|~~~)[^,;\t|]*|(?=.*[-=]{3})[-=+|: ]{5,}\s*)")


class Block(NamedTuple):
    """Some rows that are not empty: each one's line number, and their cells by column."""

    lines: list[int]
    columns: list[Sequence[str]]


class Sheet:
    """`names` are trimmed and distinct. A column that the header leaves blank is `column N`."""

    def __init__(self, source: Source, separator: str | None, notes: Notes) -> None:
        self.source = source
        self._notes = notes
        head = _head(source)
        self.separator = separator or _separator(head)
        self._find_header(head)
        if not separator and len(self._header) == 1 and self.separator == ",":
            self.separator = ONE_COLUMN  # its commas are decimal ones
        self.names = _distinct(self._header)
        if len(self.names) > MAX_COLUMNS:
            raise UsageError(f"{source.name} has {len(self.names)} columns; the most is {MAX_COLUMNS}")

    def blocks(self) -> Iterator[Block]:
        """Short rows are filled with empty cells. One that is too long cannot be trusted, and is emptied."""
        width = len(self.names)
        with self.source.lines() as lines:
            reader = self._reader(_without_markup(lines))
            done = 0
            try:
                for _ in islice(reader, self._rows_above):
                    done = reader.line_num
                while rows := list(islice(reader, max(256, BLOCK_CELLS // width))):
                    if rows[-1] and rows[-1][-1].count("\n") > 1 and rows[-1][-1].endswith("\n"):
                        raise csv.Error(f"a quote on line {done + len(rows)} is never closed")
                    kept = [i for i, row in enumerate(rows) if "".join(row).strip() and row != self._header]
                    numbers = [done + 1 + i for i in kept]
                    done = reader.line_num
                    if kept:
                        yield self._block(numbers, [rows[i] for i in kept], width)
            except csv.Error as error:
                problem = "a quote is never closed" if "field limit" in str(error) else error
                raise UsageError(f"{self.source.name} is broken after line {done}: {problem}") from None

    def _block(self, lines: list[int], rows: list[list[str]], width: int) -> Block:
        if max(map(len, rows)) > width:
            end = width - (any(self._header) and not self._header[-1])  # each line may end in a separator
            long = [i for i, row in enumerate(rows) if len(row) > width and "".join(row[end:]).strip()]
            if len(long) > max(2, len(rows) // 10):
                raise UsageError(
                    f"{self.source.name}, line {lines[long[0]]}: more cells than the header's {width}, with "
                    f"{self.separator!r} between them. Quote the cells that hold one, or give --separator"
                )
            for i in long:
                self._notes.count("rows with more cells than the header were not read", lines[i])
                rows[i] = []
        for i in range(max(0, len(rows) - TOTALS_ROWS), len(rows)):
            if self._is_totals(rows[i], rows):
                self._notes.count("rows of totals were not read", lines[i], rows[i][0])
                rows[i] = []
        columns: list[Sequence[str]] = list(islice(zip_longest(*rows, fillvalue=""), width))
        return Block(lines, columns + [[""] * len(rows)] * (width - len(columns)))

    def _is_totals(self, row: list[str], rows: list[list[str]]) -> bool:
        """A name that comes again is a device's, as of a meter called `total`."""
        if not row or not TOTALS.fullmatch(row[0]):
            return False
        return all(sum(other[:1] == row[:1] for other in some) <= 1 for some in (rows, self._first_rows))

    def _reader(self, lines: Iterator[str]) -> "Reader":
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True)

    def _find_header(self, head: list[str]) -> None:
        """It is the row with the most words above columns that hold numbers or dates further down."""
        try:
            rows = list(self._reader(iter(head)))
        except csv.Error as error:
            raise UsageError(f"{self.source.name} is not a table: {error}") from None
        self._first_rows = rows
        filled = [i for i, row in enumerate(rows) if "".join(row).strip()]
        if not filled:
            raise UsageError(f"{self.source.name} is empty")
        body = [rows[i][:MAX_COLUMNS] for i in filled[len(filled) // 2 :][-12:]]
        value_columns = [
            place
            for place, cells in enumerate(zip_longest(*body, fillvalue=""))
            if sum(map(_is_value, cells)) > sum(map(_is_word, cells))
        ]
        top = list(takewhile(lambda i: not _is_data(rows[i], value_columns), filled))
        if not top and _is_numbering(rows[filled[0]]):
            top = filled[:1]
        if not top:
            self._notes.add("no header was found, so columns go by their numbers")
            self._header, self._rows_above = [""] * max(map(len, rows)), 0
            return

        def merit(i: int) -> tuple[int, int, bool, int]:
            # Of equals the first wins, as the second gives its units; but a title can fill a narrow table.
            cells = {cell.strip() for cell in rows[i]} - {""}
            has_time = any(map(TIME_NAME.fullmatch, cells))
            narrow = 0 < len(value_columns) <= len(body[-1]) <= 2
            return len(cells), sum(map(_is_word, cells)), has_time, i if narrow else -i

        best = max(top, key=merit)
        self._header, self._rows_above = rows[best], best + 1
        if best + 1 in top and value_columns and _is_units(rows[best + 1]):
            self._rows_above += 1
            self._notes.add("the line below the header has no values, and was taken for its units")


def _is_data(row: list[str], value_columns: list[int]) -> bool:
    """A header of numbered sensors has values too, but starts with a word."""
    cells = [row[place] if place < len(row) else "" for place in value_columns]
    if not cells or len(row) <= value_columns[-1] or _is_word(cells[0]):
        return False
    return sum(map(_is_value, cells)) > sum(map(_is_word, cells))


def _is_numbering(row: list[str]) -> bool:
    """pandas writes 0, 1, 2 above columns that have no names."""
    cells = list(filter(None, row))
    return cells == [str(n) for n in range(len(cells))]


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell) or is_clock(cell)


def _is_word(cell: str) -> bool:
    return not is_blank(cell) and not _is_value(cell)


def _is_units(row: list[str]) -> bool:
    return not any(map(_is_value, row)) and any(_is_word(cell) or cell == "-" for cell in row)


def _without_markup(lines: Iterator[str]) -> Iterator[str]:
    """Its lines stay as empty ones, so that the others keep their numbers."""
    return ("\n" if line[0] in "`~-=+|: " and MARKUP.fullmatch(line) else line for line in lines)


def _head(source: Source) -> list[str]:
    head: list[str] = []
    size = 0
    with source.lines() as lines:
        for line in islice(_without_markup(lines), HEAD_LINES):
            head.append(line)
            size += len(line)
            if size > 16 * HEAD_BYTES:
                break
    if re.search("[\0-\b]", "".join(head[:1])):
        raise UsageError(f"{source.name} is not text. Save a spreadsheet as CSV, or give a text's --encoding")
    return head


def _separator(head: list[str]) -> str:
    lines = [line[:1000].strip("\n").replace("\0", "") for line in head if line.strip() and line[0] != "#"]
    sample = "\n".join(lines[:SAMPLE_LINES] + lines[SAMPLE_LINES:][-SAMPLE_LINES:])
    candidates = [mark for mark in SEPARATORS if mark in sample]
    body = [line.rstrip(";\t| ") for line in lines[len(lines) // 2 :]]
    if any(all(mark in line and not LOOSE_COMMA.search(line) for line in body) for mark in ";\t|"):
        candidates = [mark for mark in candidates if mark != ","]  # though names like "Power, W" match them
    if len(candidates) < 2:
        return "".join(candidates) or (" " if " " in "".join(lines[-1:]).strip() else ONE_COLUMN)
    import clevercsv  # it takes longer to load than a small file takes to replay

    dialect = clevercsv.Sniffer().sniff(sample, delimiters=candidates)
    return (dialect and dialect.delimiter) or ONE_COLUMN


def _distinct(header: list[str]) -> list[str]:
    names = []
    seen: Counter[str] = Counter()
    for place, cell in enumerate(header, 1):
        name = printable(" ".join(cell.removeprefix("# ").split())) or f"column {place}"
        seen[name] += 1
        while seen[name] > 1:
            name = f"{name} ({seen[name]})"
            seen[name] += 1
        names.append(name)
    return names
