import re
import tomllib
from pathlib import Path

import pytest

from edgeclust.cli.main import main
from edgeclust.settings.example import example
from edgeclust.settings.load import build
from edgeclust.settings.schema import Settings

EXAMPLE = Path(__file__).parents[2] / "config/edgeclust.toml"


def check(capsys, *flags):
    status = main(["check", *flags])
    return status, *capsys.readouterr()


def test_flags_win_over_the_file_and_the_output_is_a_file_again(tmp_path, capsys):
    config = tmp_path / "settings.toml"
    config.write_text('\ufeffnode = "a"\r\n[detect]\r\nsensitivity = 2\r\n[model]\r\nalgorithm = "dgstream"')
    status, out, _ = check(
        capsys, "--config", str(config), "--node", "b", "--set", "model.algorithm=sncstream"
    )
    settings = build(tomllib.loads(out))
    assert status == 0
    assert (settings.node, settings.detect.sensitivity, settings.model.algorithm) == ("b", 2, "sncstream")


@pytest.mark.parametrize(
    ("assignment", "words"),
    [
        ("detect.sensitivty=2", "did you mean 'detect.sensitivity'"),
        ("sensitivity=2", "did you mean 'detect.sensitivity'"),
        ("detcet.sensitivity=2", "did you mean 'detect'"),
        ("model.algorithm=DGStream", "did you mean 'dgstream'"),
        ('device=[{match="a", sensitivty=2}]', "did you mean 'device[0].sensitivity'"),
        ("timezone=Europe/Berlim", "did you mean 'Europe/Berlin'"),
        ("detect.sensitivity=-1", "detect.sensitivity"),
        ("detect.sensitivity=nan", "detect.sensitivity"),
        ("node=a/b", "node"),
        ("sensitivity", "key=value"),
    ],
)
def test_a_bad_setting_is_refused_by_name(capsys, assignment, words):
    status, out, err = check(capsys, "--set", assignment)
    assert (status, out) == (2, "") and words in err


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "cannot read"), (b"[broker", "not valid TOML"), ("a = 1".encode("utf-16"), "UTF-8")],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, capsys, content, words):
    config = tmp_path / "settings.toml"
    if content:
        config.write_bytes(content)
    status, _, err = check(capsys, "--config", str(config))
    assert status == 2 and words in err and "settings.toml" in err


def test_the_shipped_example_is_current():
    assert EXAMPLE.read_text() == example(), f"run: edgeclust check --example > {EXAMPLE}"


def test_the_example_shows_the_real_defaults():
    without_repeated_blocks = re.sub(r"(?ms)^# \[\[.*?(?=^\[|\Z)", "", EXAMPLE.read_text())
    shown = tomllib.loads(re.sub(r"(?m)^# ", "", without_repeated_blocks))
    assert build(shown) == Settings() and shown["limits"]["memory_mb"] == 128
