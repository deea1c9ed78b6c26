import pytest

from tests.rig import Site


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as opened:
        yield opened


@pytest.fixture
def broker(site):
    return site.broker()
