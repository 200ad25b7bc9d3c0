import importlib.util
import os

# Before JAX starts. Child processes inherit these.
os.environ.setdefault("JAX_PLATFORMS", "cpu")
if os.environ["JAX_PLATFORMS"] == "cpu":
    os.environ["JAX_PLATFORM_NAME"] = "cpu"  # Or 0.4.13 logs that it found no GPU.
os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=4"
os.environ["COMPAT_CACHE_DIR"] = ""  # Every kernel is really compiled, unless a test says not.
os.environ.pop("COMPAT_BOUNDSCHECK", None)

import pytest

pytest.register_assert_rewrite("tests.helpers", "tests.migrate.tools")


@pytest.fixture
def x64():
    import jax

    jax.config.update("jax_enable_x64", True)
    yield
    jax.config.update("jax_enable_x64", False)


@pytest.fixture
def pl():
    if importlib.util.find_spec("jax.experimental.pallas") is None:
        pytest.skip("no Pallas")
    return importlib.import_module("compat.pallas")


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def pytest_collection_modifyitems(items):
    # The matrix reads these from the JUnit report.
    for item in items:
        for marker in item.iter_markers("hazard"):
            item.user_properties.append(("hazard", marker.args[0]))
