import pytest

from tests.report.browser import chromium, drawn


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def visit(browser):
    """Opens pages. The test fails if one logs anything, throws, opens a dialog or requests anything."""
    complaints, pages = [], []

    def visit(path, width=1280):
        page = browser.new_page(viewport={"width": width, "height": 900}, timezone_id="Pacific/Auckland")
        pages.append(page)
        page.set_default_timeout(90_000)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: complaints.append(str(what)))
        page.on("request", lambda request: request.url == path.as_uri() or complaints.append(request.url))
        page.goto(path.as_uri())
        return drawn(page)

    yield visit
    for page in pages:
        page.close()
    assert complaints == []
