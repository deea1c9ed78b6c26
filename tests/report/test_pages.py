"""The pages of a replay, a node and a fleet, in a real browser."""

import json
from datetime import UTC, datetime

import pytest

from edgeclust.cli.main import main
from tests.files.samples import freezer_rows, table_text
from tests.report.browser import drawn
from tests.rig import LEARNED, NODE, freezers, thaw, wait_for
from tools.score_fleet import retain
from tools.simulated_fleet import simulate

MARKUP = '</script><img src=x onerror=alert(1)><a href="x">$title %{y}'


def replayed(folder, text, *flags, name="site.csv"):
    (folder / name).write_text(text)
    page = folder / "page.html"
    assert main(["replay", str(folder / name), "--report", str(page), "--set", "timezone=UTC", *flags]) == 0
    return page


@pytest.fixture(scope="module")
def site_page(tmp_path_factory):
    rows = [
        *freezer_rows("calm", faulty=False),
        *freezer_rows(MARKUP, rows=740),
        *freezer_rows("new", rows=2),
    ]
    text = table_text(sorted(rows), ("time", "device", f"temperature {MARKUP}", "power"))
    folder = tmp_path_factory.mktemp("report")
    return replayed(folder, text, "--device-column", "device", name="<img src=x>.csv")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def has_markup(page):
    return page.locator("main img, main a[href=x], main script").count() > 0


@pytest.mark.parametrize("width", [1280, 360])
def test_from_the_overview_to_an_incident_and_back(visit, site_page, width):
    page = visit(site_page, width)
    assert page.locator(".device b").all_text_contents() == [MARKUP, "calm", "new"]
    assert page.locator(".trial").count() == 5
    assert fits(page)
    assert not has_markup(page)
    page.locator("a.device").first.click()
    drawn(page, ".plot.series")
    assert page.inner_text("h1") == MARKUP
    assert f"temperature {MARKUP} is" in page.inner_text("main")
    assert "2024-03-01 11:4" in page.inner_text("main")  # not in the browser's own zone
    assert "Daily rhythm" in page.inner_text("main")
    assert page.locator(".plot").count() == page.locator(".js-plotly-plot").count() > 3
    assert fits(page)
    assert not has_markup(page)
    page.go_back()
    page.locator("a.device").last.click()
    assert "None learned yet" in drawn(page, ".plot.series").inner_text("main")


def test_charts_show_modes_and_incidents_and_zoom_together(visit, tmp_path):
    page = visit(replayed(tmp_path, table_text(freezer_rows())))
    charts = page.locator(".plot.series")

    def ranges():
        return charts.evaluate_all("all => all.map(chart => chart.layout.xaxis.range.join())")

    traces = charts.first.evaluate("chart => chart.data")
    assert len({trace["line"]["color"] for trace in traces if trace["mode"] == "lines" and trace["x"]}) >= 3
    assert any(trace.get("fill") and trace["x"] for trace in traces)
    whole, box = ranges(), charts.first.bounding_box()
    page.mouse.move(box["x"] + 300, box["y"] + 40)
    assert "2024-03-01" in page.wait_for_selector(".hoverlayer text").text_content()
    page.mouse.down()
    page.mouse.move(box["x"] + 600, box["y"] + 40, steps=3)
    page.mouse.up()
    wait_for("all charts to zoom", lambda: len(set(ranges())) == 1 and ranges() != whole)
    page.get_by_text("Show the whole time").click()
    wait_for("all charts to show the whole", lambda: ranges() == whole)


@pytest.mark.parametrize("text", ["a\n1\n", "time (s),a,b\n0,1e300,\n1,-1e300,5\n1,0,5\n", "rssi\n1\n"])
def test_odd_files_still_give_a_page(visit, tmp_path, text):
    assert visit(replayed(tmp_path, text)).inner_text("h1") == "site.csv"


def test_a_page_keeps_to_its_size_and_says_what_it_left_out(visit, tmp_path, monkeypatch):
    monkeypatch.setattr("edgeclust.report.devices.room_for_data", lambda: 60_000)
    rows = sorted(row for n in range(30) for row in freezer_rows(f"freezer-{n}", seed=n, rows=350))
    page = visit(replayed(tmp_path, table_text(rows), "--device-column", "device"))
    assert len(page.text_content("#data")) <= 60_000
    assert "To stay small" in page.inner_text("main")
    page.get_by_placeholder("Filter").fill("zer-29")
    assert page.locator(".device b").all_text_contents() == ["freezer-29"]


def test_a_node_running_and_stopped(visit, site, broker, out, tmp_path):
    daemon = site.daemon(broker)
    out.wait_state("online")
    broker.send([*freezers(2, range(LEARNED)), *thaw(1)])
    wait_for("an incident", out.opened)
    command = ["report", "--state-dir", str(site.state_dir()), "--node", NODE]
    assert main([*command, str(tmp_path / "running.html")]) == 0
    daemon.stop()
    assert main([*command, str(tmp_path / "stopped.html")]) == 0
    assert main([*command, str(next(site.state_dir().iterdir()))]) == 2
    assert "not running" not in visit(tmp_path / "running.html").inner_text("main")
    page = visit(tmp_path / "stopped.html")
    assert "not running" in page.inner_text("main")
    page.locator("a.device").first.click()
    assert drawn(page, ".plot.trace").inner_text("h1") == "site/freezer-1"
    assert page.locator(".plot.picture.js-plotly-plot").count() > 0


def test_a_fleet(visit, broker, tmp_path):
    retain(broker.link(), simulate(1, nodes=40, per_node=10, planted=5))
    assert main(["fleet", "--broker", broker.url, "--report", str(tmp_path / "fleet.html")]) == 0
    page = visit(tmp_path / "fleet.html", 360)
    page.get_by_text("See its peers").first.click()
    assert drawn(page, "details[open] .plot").locator(".js-plotly-plot").count() > 1
    assert fits(page)


def test_a_fleet_counts_the_incidents_that_a_status_has_no_room_to_name(visit, broker, tmp_path):
    now = datetime.now(UTC).isoformat()
    named = {"id": "1", "device": "freezer", "kind": "anomaly", "time": now, "message": "warm"}
    status = {"state": "online", "time": now, "open": [named], "open_incidents": 30}
    broker.send([("edgeclust/shed/status", json.dumps(status).encode())], retain=True)
    assert main(["fleet", "--broker", broker.url, "--report", str(tmp_path / "fleet.html")]) == 0
    page = visit(tmp_path / "fleet.html")
    assert page.locator(".tile", has_text="open incidents").inner_text().split()[0] == "30"
    assert "29 more than they name" in page.inner_text("main")
