"""`edgeclust run` as a process."""

import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from tests.rig.waiting import PATIENCE, wait_for

NODE = "shed"
COMMAND = [sys.executable, "-m", "edgeclust"]


def patched(code):
    """The command line, after `code` has run in it: to shorten a wait, or to slow or break a part."""
    script = f"{dedent(code)}\nimport runpy; runpy.run_module('edgeclust', run_name='__main__')"
    return [sys.executable, "-c", script]


class Daemon(subprocess.Popen):
    def __init__(self, arguments, log_path, command=COMMAND, **options):
        self.log_path = log_path
        with log_path.open("wb") as log:
            super().__init__([*command, "run", *arguments], stdout=log, stderr=log, **options)

    def log(self):
        return self.log_path.read_text()

    def wait_log(self, text):
        wait_for(f"{text!r} in {self.log_path}", lambda: self.poll() is not None or text in self.log())
        assert text in self.log()

    def peak_mib(self):
        return int(Path(f"/proc/{self.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024

    def stop(self):
        self.terminate()
        return self.wait(PATIENCE)

    def crash(self):
        self.kill()
        self.wait()
