import shutil
import subprocess
from pathlib import Path

import pytest

UNITS = Path(__file__).parents[2] / "systemd"


def test_the_template_differs_from_the_plain_unit_only_in_its_names():
    plain, template = (
        [line for line in (UNITS / name).read_text().splitlines() if not line.startswith("Description=")]
        for name in ("edgeclust.service", "edgeclust@.service")
    )
    assert [line.replace("-%i", "").replace("%i", "edgeclust") for line in template] == plain


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_the_exposure_is_at_most_two():
    command = ["systemd-analyze", "security", "--offline=yes", "--threshold=20", UNITS / "edgeclust.service"]
    rating = subprocess.run(command, capture_output=True, text=True, check=False)
    assert rating.returncode == 0, rating.stdout + rating.stderr
