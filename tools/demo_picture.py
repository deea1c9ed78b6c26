"""Draws the README's picture from a run of the demo: .venv/bin/python -m tools.demo_picture"""

import io

from rich.console import Console

from edgeclust.cli.demo_screen import devices_table, news_line
from edgeclust.demo.site import running_site
from edgeclust.demo.story import scenes
from tests.report.browser import chromium

PICTURE = "docs/demo.png"
INCIDENTS_SHOWN = 2


def main():
    out = Console(record=True, width=96, file=io.StringIO(), force_terminal=True, markup=False)
    opened = 0
    with running_site() as site:
        for scene in scenes(site):
            for news in scene.news:
                out.print(news_line(scene.seconds, news))
                opened += not isinstance(news, str) and news.state == "open"
            if opened >= INCIDENTS_SHOWN:
                out.print(devices_table(scene.devices))
                break
    with chromium() as browser:
        page = browser.new_page()
        page.route("**", lambda request: request.abort())  # rich's SVG asks for a web font
        page.set_content(out.export_svg(title="edgeclust demo"))
        page.locator("svg").first.screenshot(path=PICTURE, omit_background=True)


if __name__ == "__main__":
    main()
