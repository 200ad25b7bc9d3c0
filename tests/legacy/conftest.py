import pytest

from compat import legacy


@pytest.fixture(autouse=True)
def never_left_in_force():
    yield
    legacy.uninstall()


@pytest.fixture
def installed():
    return legacy.install()
