"""What the commands write for other programs, and what they say of the wrong kind of input."""

import os
import subprocess
import tomllib

import pytest

from edgeclust.cli.main import main
from edgeclust.files.capture import capture_line
from edgeclust.records.messages import Message
from tests.rig import COMMAND


def printed_in_ascii_locale(*words):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    return subprocess.run(
        [*COMMAND, *words], env=environment, capture_output=True, check=True
    ).stdout.decode()


def test_files_on_standard_output_are_utf_8(tmp_path):
    assert tomllib.loads(printed_in_ascii_locale("check", "--topic", "Küche"))["broker"]["topics"] == [
        "Küche"
    ]
    path = tmp_path / "Küche.csv"
    path.write_text("a\n1\n")
    assert ",Küche," in printed_in_ascii_locale("replay", path, "--scores", "-")


def test_cluster_says_that_a_capture_is_no_table(tmp_path, capsys):
    path = tmp_path / "capture"
    path.write_bytes(capture_line(Message("a", b"1", 5.0)) * 3)
    assert main(["cluster", str(path)]) == 2
    assert "reads only tables" in capsys.readouterr().err


@pytest.mark.parametrize("span", ["0", "-1", "nan", "2h"])
def test_a_span_of_time_is_seconds_above_0(span, capsys):
    with pytest.raises(SystemExit):
        main(["inspect", "no-such-file", "--seconds", span])
    assert "is not a number of seconds above 0" in capsys.readouterr().err
