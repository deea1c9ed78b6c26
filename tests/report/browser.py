"""Headless Chromium, and the wait for a report to be drawn in it."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright


@contextmanager
def chromium():
    """The one on the PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def drawn(page, selector="h1"):
    """Waits until `selector` is there and no chart is still to be drawn."""
    page.wait_for_selector(selector)
    page.locator("[aria-busy]").last.wait_for(state="detached")
    return page
