"""What one run of an edgeclust command costs."""

import os
import subprocess
import sys
from typing import NamedTuple

from tests.rig import COMMAND


class Cost(NamedTuple):
    cpu_seconds: float
    peak_mib: float


def cost_of(*arguments) -> Cost:
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"edgeclust {arguments[0]} failed")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
