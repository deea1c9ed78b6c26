import pytest

from edgeclust.clustering import ALGORITHMS


@pytest.fixture(params=ALGORITHMS.values(), ids=ALGORITHMS, scope="session")
def kind(request):
    return request.param
