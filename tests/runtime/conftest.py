import pytest


@pytest.fixture
def out(site, broker):
    return site.listener(broker)
