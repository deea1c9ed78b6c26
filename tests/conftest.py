import pytest
from hypothesis import settings

from tests.rig import Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as opened:
        yield opened


@pytest.fixture
def broker(site):
    return site.broker()


@pytest.fixture
def out(site, broker):
    """All that nodes publish on `broker`."""
    return site.listener(broker)
