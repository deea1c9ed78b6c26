"""Tables as people save them give the clean file's result, or a message that names the cause."""

import gzip
import random
import tracemalloc
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from math import nan
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from edgeclust.errors import UsageError
from edgeclust.files.source import Source
from edgeclust.files.table import Table, TableOptions

START = datetime(2024, 1, 10, tzinfo=UTC)
TIMES = [START + timedelta(hours=5 * row, minutes=7 * row, seconds=row) for row in range(40)]
VALUES = [[-18.5 + row / 4, 990.25 + row] for row in range(40)]
NAMES = ("temperature °C", "pressure")


def text(when="%Y-%m-%d %H:%M:%S", number=str, separator=",", time_names=("time",)):
    spell = when if callable(when) else lambda time: time.strftime(when)
    rows = [[spell(time), *map(number, values)] for time, values in zip(TIMES, VALUES, strict=True)]
    return "".join(separator.join(row) + "\n" for row in [[*time_names, *NAMES], *rows])


def comma(value):
    return str(value).replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, zone=UTC, encoding=None, **options):
        path = tmp_path / "freezer.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        table = Table(Source(path, encoding), TableOptions(**options))
        times, devices, values = zip(*table.rows(zone), strict=True)
        table.times, table.values = np.concatenate(times).tolist(), np.concatenate(values)
        table.devices = [name for chunk in devices for name in chunk]
        return table

    return read


CLEAN = text()
BARRED = "".join(f"| {line} |\n" for line in text(separator=" | ").splitlines())
SAME = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "tabs": text(separator="\t"),
    "bars": text(separator="|"),
    "spaces after commas": text(separator=", "),
    "decimal commas": text(separator=";", number=comma),
    "decimal commas and tabs": text(separator="\t", number=comma),
    "quoted decimal commas": text(number=lambda value: f'"{comma(value)}"'),
    "thousands commas": text(number=lambda value: f'"{value:,}"'),
    "thousands points": text(separator=";", number=lambda v: comma(f"{v:_}").replace("_", ".")),
    "thousands spaces": text(separator=";", number=lambda v: comma(f"{v:_}").replace("_", "\xa0")),
    "units in cells": text(number=lambda value: f"{value} °C" if value < 0 else f"{value}hPa"),
    "typographic minus": text(number=lambda value: str(value).replace("-", "\u2212")),
    "exponents": text(number=lambda value: f"{value:.6E}"),
    "title": "Cold room, north; exported today\n\n" + CLEAN,
    "title row": "Cold room,,\n,,\n" + CLEAN,
    "details above": "Logger:,TL-4\nExported:,2024-02-01 10:00\nInterval:,300\n\n" + CLEAN,
    "comments above": "# logger; v2\n# site | north\n" + CLEAN,
    "sep line": "sep=;\n" + text(separator=";", number=comma),
    "units row": CLEAN.replace("\n", "\nUTC,°C,hPa\n", 1),
    "group names": ",Cold room,Cold room\n" + CLEAN,
    "code fence": f"```csv\n{CLEAN}```\n",
    "code fence of tildes": f"Here it is:\n\n~~~~\n{CLEAN}~~~~",
    "markdown table": BARRED.replace("\n", "\n|:---|---:|---|\n", 1),
    "sql table": f"+----+---+---+\n{BARRED}+----+---+---+\n",
    "ruled header": CLEAN.replace("\n", "\n==========\n", 1),
    "empty rows": CLEAN.replace("\n", "\n\n  \n,,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "header twice": CLEAN + CLEAN.partition("\n")[0],
    "row numbers": "".join(f"{n - 1 if n else ''},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
    "text column": "".join(
        f"{line},{'fine' if n else 'remark'}\n" for n, line in enumerate(CLEAN.splitlines())
    ),
    "time without a telling name": text(time_names=("Horodatage",)),
    "two columns": text("%d/%m/%Y;%H.%M.%S", comma, ";", ("Date", "Time")),
    "two columns, time first": text("%H.%M.%S,%d.%m.%y", time_names=("Time", "Date")),
    "two columns, other names": text("%m/%d/%Y,%I:%M:%S %p", time_names=("a", "b")),
    "unix": text(lambda time: f"{time.timestamp():.0f}"),
    "unix ms": text(lambda time: f"{time.timestamp() * 1000:.0f}", time_names=("when",)),
    "spreadsheet days": text(lambda time: f"{time.timestamp() / 86400 + 25569:.8f}", time_names=("Date",)),
    "offset": text(lambda time: time.astimezone(ZoneInfo("Asia/Kolkata")).isoformat()),
    "javascript": text(lambda time: f"{time + timedelta(hours=1):%a %b %d %Y %H:%M:%S} GMT+0100"),
    **{
        spelling: text(spelling)
        for spelling in (
            *("%Y-%m-%dT%H:%M:%S.000Z", "%Y/%m/%d %H:%M:%S", "%Y%m%d%H%M%S", "%Y-%m-%d %H:%M:%S UTC"),
            *("%d/%m/%Y %H:%M:%S", "%d.%m.%Y %H:%M:%S", "%d.%m.%Y %H.%M.%S", "%d-%m-%y %H:%M:%S"),
            *("%-m/%-d/%Y %-I:%M:%S %p", "%m/%d/%y %H:%M:%S", "%d %b %Y %H:%M:%S", "%d-%b-%y %H:%M:%S"),
            *("%a %b %d %H:%M:%S %Y", '"%B %d, %Y %I:%M:%S %p"', "%H:%M:%S %d/%m/%Y"),
        )
    },
}


@pytest.mark.parametrize("form", SAME)
def test_gives_the_clean_result(read, form):
    table = read(SAME[form], zone=UTC)
    assert table.names == NAMES
    assert table.times == [time.timestamp() for time in TIMES]
    assert table.values.tolist() == VALUES


@pytest.mark.parametrize(
    ("content", "told", "options", "time", "value"),
    [
        ("time,a\n01/02/2024 10:00,1\n", "line 2.*01/02/2024.*--date-order dmy or --date-order mdy",
         {"date_order": "mdy"}, datetime(2024, 1, 2, 10), 1),
        ("time,a\n24/01/15,1\n24/01/16,2\n24/01/17,3\n", "--date-order ymd", {"date_order": "ymd"},
         datetime(2024, 1, 15), 1),
        ("a;b\n1,234;5\n", "line 2.*1,234.*--decimal", {"decimal": ","}, datetime(1970, 1, 1), 1.234),
        ("a;b\n1.234;5\n", "line 2.*1.234.*--decimal", {"decimal": ","}, datetime(1970, 1, 1), 1234),
        ("time,a\n3. März 2024,7\n", "line 2.*März.*--ignore 'time'", {"ignore": ("time",)},
         datetime(1970, 1, 1), 7),
        ("a:b\n100:200\n", "--separator", {"separator": ":"}, datetime(1970, 1, 1), 100),
    ],
)  # fmt: skip
def test_doubt_names_the_flag_that_settles_it(read, content, told, options, time, value):
    with pytest.raises(UsageError, match=told):
        read(content)
    table = read(content, **options)
    assert (table.times[0], table.values[0, 0]) == (time.replace(tzinfo=UTC).timestamp(), value)


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("", "is empty"),
        ("time,a\n", "no rows below its header"),
        ("name,place\nx,y\n", "no column of numbers"),
        (b"PK\x03\x04\x14\x00\x06\x00" + bytes(range(256)), "is not text"),
        (gzip.compress(CLEAN.encode())[:-20], "cannot read"),
        ('a,b\n1,2\n3,"4\n5,6\n7,8\n', "quote.*never closed"),
        ("time,a\n" + "2024-01-01 10:00,21,5\n" * 9, "line 2: more cells than the header"),
        (",".join(f"c{n}" for n in range(5000)) + "\n" + "1," * 5000, "the most is 4096"),
    ],
    ids=lambda case: str(case)[:20],
)
def test_what_is_no_table_is_refused(read, content, told):
    with pytest.raises(UsageError, match=told):
        read(content)


def test_a_day_far_down_settles_the_order(read):
    times = [START + timedelta(seconds=20 * row) for row in range(14_000)]
    table = read("time,a\n" + "".join(f"{time:%m/%d/%Y %H:%M:%S},1\n" for time in times))
    assert table.times == [time.timestamp() for time in times]


def test_the_hour_that_comes_twice(read):
    zone = ZoneInfo("Europe/Berlin")
    times = [datetime(2024, 10, 26, 23, tzinfo=UTC) + timedelta(minutes=10 * row) for row in range(24)]
    table = read("time,a\n" + "".join(f"{t.astimezone(zone):%Y-%m-%d %H:%M},1\n" for t in times), zone)
    assert table.times == [time.timestamp() for time in times]


@pytest.mark.parametrize(
    ("content", "clock", "times"),
    [
        ("a,b\n1,2\n3,4\n", "rows", [0, 1]),
        ("time (ms),a\n0,1\n500,2\n", "seconds", [0, 0.5]),
        ("time,a\n23:59,1\n00:01,2\n", "times of day", [86340, 86460]),
        ("date,time,a\n2024-01-01,23:00,1\n2024-01-01,24:00,2\n", "dates", [1704150000, 1704153600]),
        ("time,a\n1970-01-01 00:00:05,1\n", "dates", [5]),
        ("T,firmware\n18.30,1.2.3\n18.45,1.2.3\n", "rows", [0, 1]),
    ],
)  # fmt: skip
def test_other_clocks(read, content, clock, times):
    table = read(content)
    assert (table.clock, table.times) == (clock, times)


def test_a_temperature_is_no_time_of_day(read):
    assert read("date,T\n2024-01-01,18.30\n2024-01-02,18.45\n").names == ("T",)


def test_one_column_with_decimal_commas(read):
    assert read("temp °C\n21,5\n22\n22,25\n").values.tolist() == [[21.5], [22], [22.25]]


def test_a_fence_is_neither_header_nor_row_but_dashes_are_a_gap(read):
    table = read("```csv\n1\n---\n3\n```\n")
    np.testing.assert_array_equal(table.values, [[1], [nan], [3]])
    assert table.names == ("column 1",)


def columns(*cells):
    """A tab-separated table. Each of `cells` is a column's, with spaces between them."""
    rows = zip(*map(str.split, cells), strict=True)
    return "".join("\t".join(row) + "\n" for row in ["abc"[: len(cells)], *rows])


@pytest.mark.parametrize(
    ("cells", "last"),
    [
        (["1,5 1,234"], 1.234),
        (["999.5 1,234"], 1234),
        (["999,5 1.234"], 1234),
        (["3.5 1,000.5 900,000"], 900_000),
        (["1,234,567 1,234"], 1234),
        (["3 1,234", "21.5 22"], 1234),
        (["1,233 1,234", "21,5 22"], 1.234),
        (["987 1.234", "21,5 22"], 1234),
        (["1.233 1.234"], 1.234),
        (["523 524 523.333"], 523.333),
        (["987 996 1.004", "21.5 22 23"], 1.004),
        (["-200 -200 1.234"], 1.234),
        (["21.5 21,6 21.512"], 21.512),
        (["n.a. " + "5 " * 20_000 + "1,5 1,234"], 1.234),
    ],
    ids=lambda case: str(case)[:40],
)
def test_other_cells_tell_decimals_from_thousands(read, cells, last):
    assert read(columns(*cells)).values[-1, 0] == last


@pytest.mark.parametrize(
    ("cells", "doubtful"),
    [
        (["21.5 21.6 21,512"], "21,512"),
        (["21,5 21,6 21.512"], "21.512"),
        (["1.233 1,234", "21.5 22"], "1,234"),
        (["1.5 1,233 1,234"], "1,233"),
        (["950.5 940.5 930,5 1,234"], "1,234"),
        (["987 996 1.004"], "1.004"),
        (["987 996 1,004", "1,5 2 3"], "1,004"),
        (["1,233 1,234", "52.51 52.52", "21,5 22"], "1,233"),
        (["1.234 " * 20_000 + "1.234,5"], "1.234"),
        (["21.5 " * 20_000 + "21,512"], "21,512"),
    ],
    ids=lambda case: str(case)[:40],
)
def test_cells_that_disagree_are_not_guessed_at(read, cells, doubtful):
    line = cells[0].split().index(doubtful) + 2
    with pytest.raises(UsageError, match=f"line {line}: .*'{doubtful}' in 'a'.*--decimal"):
        read(columns(*cells))
    mark = "," if "," in doubtful else "."
    assert read(columns(*cells), decimal=mark).values[line - 2, 0] == float(doubtful.replace(",", "."))


@pytest.mark.parametrize("separator", ";\t")
def test_commas_in_names_and_numbers_alike_separate_nothing(read, separator):
    table = read("Power, W;Temp, C\n1,234;21,5\n1,235;21,6\n".replace(";", separator))
    assert (table.names, table.values.tolist()) == (("Power, W", "Temp, C"), [[1.234, 21.5], [1.235, 21.6]])


@pytest.mark.parametrize("end", ["\n", ",\n"])
def test_an_unquoted_comma_does_not_shift_cells(read, end):
    table = read("a,b\n987,5\n1,234,5\n996,5\n".replace("\n", end))
    np.testing.assert_array_equal(table.values, [[987, 5], [nan, nan], [996, 5]])
    assert "more cells than the header were not read (line 3)" in str(list(table.notes))


def test_gaps_states_and_bad_cells(read):
    table = read("a,b,door\n1,,on\nn/a,2,OFF\noops,3,on\n4\n5,-200,off\n", missing=(-200,))
    expected = [[1, nan, 1], [nan, 2, 0], [nan, 3, 1], [4, nan, nan], [5, nan, 0]]
    np.testing.assert_array_equal(table.values, expected)
    assert list(table.notes) == ["cells of 'a' that are no numbers count as missing (line 4: 'oops')"]


def test_a_likely_marker_is_pointed_out(read):
    assert "--missing=-200" in str(list(read("a,b\n1,2\n-200,-200\n").notes))


def test_a_line_of_totals_is_no_reading(read):
    table = read(CLEAN + "Total,-500,40000\n")
    assert np.isnan(table.values[-1]).all()
    assert "line 42: 'Total'" in str(list(table.notes))


def test_totals_are_known_without_times_and_from_a_device_of_that_name(read):
    table = read("room,a\nhall,1\nloft,2\nTotal,3\nAverage:,1.5\n")
    np.testing.assert_array_equal(np.concatenate(list(table.points())), [[1], [2], [nan], [nan]])
    assert "rows of totals were not read (line 4: 'Total', and 1 more)" in table.notes
    assert read("meter,a\n" + "hall,1\ntotal,3\n" * 2).values.ravel().tolist() == [1, 3, 1, 3]


def test_part_of_a_date_is_no_date(read):
    table = read(
        "date,time,a\n2024-01-31,10:00,1\n2024-01-31,11:00,1\n,12:00,2\n5,13:00,3\n2024-01-31,14:00,1\n"
    )
    assert table.times[1] == table.times[2] == table.times[3]
    assert "unreadable time" in str(list(table.notes))


def test_a_sensor_that_joins_late_is_a_feature(read):
    table = read("a,b\n" + "1,\n" * 20_000 + "1,2.5\n")
    assert (table.names, table.values[-1].tolist()) == (("a", "b"), [1, 2.5])


def test_columns_are_named_in_any_case_and_a_slip_gets_a_hint(read):
    table = read("Node,a,Label\n7,1,0\n8,2,0\n", device_column="node", ignore=("LABEL",))
    assert (table.names, table.devices) == (("a",), ["7", "8"])
    with pytest.raises(UsageError, match=r"--ignore.*'presure'.*pressure"):
        read(CLEAN, ignore=("presure",))


def test_a_column_of_devices_is_pointed_out(read):
    assert "--device-column 'Node ID'" in str(list(read("Node ID,a\n" + "1,5\n2,6\n" * 9).notes))


def test_spaces_separate_only_if_the_rows_have_them(read):
    assert read("a    b\n 1.5  2\n").values.tolist() == [[1.5, 2]]
    assert read("Room temperature\n21.5\n").names == ("Room temperature",)


def test_another_code_page_by_name(read):
    assert read("температура\n1\n".encode("cp1251"), encoding="cp1251").names == ("температура",)


def test_damaged_files_never_crash(read):
    chance, whole = random.Random(5), 0
    pieces = [
        *'\0\n\r",;\t-+.:/ e9',
        "1e999",
        "9" * 400,
        "\ufeff",
        "0001-01-01",
        "9999-12-31 23:59",
        "+25:00",
    ]
    for _ in range(250):
        content = list(chance.choice([form for form in SAME.values() if isinstance(form, str)])[:500])
        for _ in range(chance.randint(1, 12)):
            content[chance.randrange(len(content))] = chance.choice(pieces)
        with suppress(UsageError):
            table = read("".join(content), zone=chance.choice([None, UTC]))
            assert np.isfinite(table.times).all()
            assert not np.isinf(table.values).any()
            whole += 1
    assert whole > 100


def test_memory_does_not_grow_with_the_file(tmp_path):
    def peak(rows):
        path = tmp_path / "long.csv"
        path.write_text("time,a,b\n" + "".join(f"{1.7e9 + row},{row}.5,2\n" for row in range(rows)))
        tracemalloc.start()
        assert sum(len(chunk.times) for chunk in Table(Source(path)).rows()) == rows
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(80_000) < 1.2 * peak(20_000)
