"""`edgeclust replay`, as a user runs it."""

import csv
import json
import math
import os
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from edgeclust.cli.main import main
from edgeclust.files.capture import capture_line
from edgeclust.records.messages import Message
from tests.files.samples import FAULT, ROWS, START, freezer_rows, table_text

COMMAND = [sys.executable, "-m", "edgeclust", "replay"]
BY_DEVICE = ("--device-column", "device")


@pytest.fixture
def replay(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))

    def replay(content, *flags, status=0):
        Path("in.csv").write_text(content)
        assert main(["replay", "in.csv", "--set", "timezone=UTC", *flags]) == status
        return capfd.readouterr()

    return replay


def scores():
    with Path("out.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def incidents(output):
    events = [json.loads(line) for line in output.out.splitlines()]
    return [(e["device"], e["kind"], e["time"], e["message"]) for e in events if e["state"] == "open"]


def test_a_fault_is_listed_and_scored(replay):
    output = replay(table_text(freezer_rows()), "--scores", "out.csv")
    assert "900 readings of 1 device, from 2024-03-01 00:00:00 to 2024-03-01 14:59:00" in output.out
    assert "temperature is" in output.out
    rows = scores()
    assert list(rows[0]) == ["time", "device", "score", "alarm"]
    assert [datetime.fromisoformat(row["time"]) for row in rows] == [
        START + timedelta(minutes=row) for row in range(ROWS)
    ]
    assert (rows[FAULT.start - 1]["alarm"], rows[FAULT.stop - 1]["alarm"]) == ("0", "1")


def test_a_narrow_terminal_keeps_the_explanation(replay, monkeypatch):
    monkeypatch.setattr("edgeclust.cli.terminal.PIPED_WIDTH", 70)
    output = replay(table_text(freezer_rows()))
    assert "temperature is" in output.out


def test_a_capture_gives_the_incidents_of_its_table(replay):
    def line(time, device, temperature, power):
        payload = json.dumps({"temperature": temperature, "power": power}).encode()
        return capture_line(Message(device, payload, datetime.fromisoformat(time).timestamp())).decode()

    from_table = incidents(replay(table_text(freezer_rows()), "--json", *BY_DEVICE))
    assert from_table
    assert incidents(replay("".join(line(*row) for row in freezer_rows()), "--json")) == from_table


def test_every_row_with_a_cell_has_a_score(replay):
    rows = ["2024-01-01 10:00,1", "2024-01-01 10:00,2", "2024-01-01 09:00,3", "2024-01-01 11:00,", ",", ",4"]
    replay("\n".join(["time,a", *rows, "total,1e308"]), "--scores", "out.csv")
    assert [row["time"][11:13] for row in scores()] == ["10", "10", "09", "11", "11", "11"]
    assert all(math.isfinite(float(row["score"])) for row in scores())


@pytest.mark.parametrize("year", ["1970", "2099"])
def test_one_row_from_a_clock_without_its_time_is_no_silence(replay, year):
    rows = list(freezer_rows(faulty=False))
    rows[500][0] = year + rows[500][0][4:]
    told = replay(table_text(rows), "--json")
    assert told.out == "" and "line 502" in told.err


@pytest.mark.parametrize("order", ["newest first", "by device"])
def test_rows_out_of_order_are_replayed_by_time_and_scored_in_place(replay, order):
    by_device = [*freezer_rows("a", faulty=False, seed=2), *freezer_rows("b")]
    expected = incidents(replay(table_text(sorted(by_device)), "--json", "--scores", "out.csv", *BY_DEVICE))
    in_time = {(row["time"], row["device"]): row for row in scores()}
    rows = by_device if order == "by device" else sorted(by_device, reverse=True)
    assert incidents(replay(table_text(rows), "--json", "--scores", "out.csv", *BY_DEVICE)) == expected
    assert scores() == [in_time[time.replace("+00:00", ".000Z"), device] for time, device, *_ in rows]


def test_home_assistant_history(replay):
    rows = [["sensor.phase", "waning", START.isoformat()]]
    rows += [["sensor.freezer_temperature", value, time] for time, _, value, _ in freezer_rows()]
    rows[5][1] = "unavailable"
    found = incidents(replay(table_text(rows, ("entity_id", "state", "last_changed")), "--json"))
    assert found[0][:2] == ("sensor.freezer_temperature", "anomaly")
    assert "freezer_temperature is" in found[0][3]


def test_ingest_settings_hold_for_tables(replay):
    rows = [[*row, -60, 5 * n] for n, row in enumerate(freezer_rows(faulty=False))]
    for row in FAULT:
        rows[row][2] = -200
    rows[0][1] = "lamp"
    output = replay(
        table_text(rows, ("time", "device", "temperature", "power", "rssi", "energy")),
        *(
            "--set",
            "ingest.missing=[-200]",
            "--set",
            "ingest.exclude=['lamp']",
            "--scores",
            "out.csv",
            *BY_DEVICE,
        ),
    )
    assert "Features: temperature, power, energy_per_hour" in output.out
    assert "-200" not in output.out
    assert "rssi" in output.err
    assert [row["device"] for row in scores()] == [row[1] for row in rows]


def test_names_stay_text(replay):
    name = '=cmd|"x"\x1b[2J[red]\n;@a'
    text = table_text(freezer_rows(name), ("time", "device", "[bold]t\x1b[31m", "power"))
    output = replay(text + "2024-03-01T15:00:00Z,other,1,1\n", "--scores", "out.csv", *BY_DEVICE)
    assert "\x1b" not in output.out + output.err
    assert "[red]" in output.out
    assert "[bold]" in output.out
    assert scores()[0]["device"] == "'" + r'=cmd|"x"\x1b[2J[red]\n;@a'


@pytest.mark.parametrize("flag", ["--scores", "--report"])
@pytest.mark.parametrize("target", ["in.csv", "folder/../in.csv", "soft", "hard"])
def test_the_input_is_never_overwritten(replay, flag, target):
    Path("in.csv").touch()
    Path("folder").mkdir()
    Path("soft").symlink_to("in.csv")
    os.link("in.csv", "hard")
    assert "is the file being read" in replay("a\n1\n", flag, target, status=2).err
    assert Path("in.csv").read_text() == "a\n1\n"


def test_standard_input_is_read_and_never_overwritten(replay):
    Path("in.csv").write_text("a\n1\n")
    with Path("in.csv").open() as file:
        assert subprocess.run([*COMMAND, "-", "--scores", "in.csv"], stdin=file, check=False).returncode == 2
    assert Path("in.csv").read_text() == "a\n1\n"
    piped = subprocess.run(
        [*COMMAND, "-", "--scores", "-"], input=b"a\n1\n2\n", capture_output=True, check=True
    )
    assert len(piped.stdout.splitlines()) == 3


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (["--scores", "x", "--report", "./x"], "a place of their own"),
        (["--json", "--scores", "-"], "a place of their own"),
        (["--scores", "nowhere/x"], "cannot write nowhere/x"),
        (["--scores", "."], "cannot write ."),
        (["--encoding", "klingon"], "--encoding"),
    ],
)
def test_bad_flags(replay, flags, told):
    assert told in replay("a\n1\n", *flags, status=2).err


def test_a_failed_replay_leaves_an_earlier_result(replay):
    Path("out.csv").write_text("earlier")
    replay("time,a\n01/02/2024,1\n", "--scores", "out.csv", status=2)
    assert Path("out.csv").read_text() == "earlier"
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out.csv"]
