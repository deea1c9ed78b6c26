"""Makes tests/runtime/stores/format-N.db.gz, by the real daemon: python -m tools.make_store_fixture.

Run it once for each new format. A fixture that was released is never made again.
"""

import gzip
import json
import tempfile
from pathlib import Path

from edgeclust.runtime.state.store import FILE_NAME, FORMAT
from tests.rig import NODE, Site, freezer, recovery, thaw, wait_for

STORES = Path(__file__).parents[1] / "tests/runtime/stores"
RULES = 'device=[{match="*-1", algorithm="sncstream"}, {match="*-2", algorithm="dgstream"}]'


def make(site: Site) -> bytes:
    """Freezer 0 has a past incident, 1 an open one that upstream has not heard of, and 4 is warming up."""
    near, far = site.broker(), site.broker()
    out = site.listener(far)
    daemon = site.trained(near, out, 4, f'upstream.url="{far.url}"', "remote.enabled=true", RULES)
    overlay = {"version": 7, "settings": {"detect": {"sensitivity": 1.1}}}
    far.send([(f"edgeclust/{NODE}/config/desired", json.dumps(overlay).encode())])
    wait_for("the overlay", lambda: out.json("status")["settings_version"] == 7)
    near.send(freezer(4, step) for step in range(20))
    near.send(thaw(0) + recovery(0))
    out.wait_closed()
    far.stop()
    near.send(thaw(1))
    daemon.wait_log("anomaly open: site/freezer-1")
    daemon.stop()
    return (site.state_dir() / FILE_NAME).read_bytes()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Site(folder) as opened:
        path = STORES / f"format-{FORMAT}.db.gz"
        path.write_bytes(gzip.compress(make(opened), mtime=0))
    print(f"Wrote {path}")
