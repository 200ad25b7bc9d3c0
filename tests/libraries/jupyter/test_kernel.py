"""`legacy` in a real Jupyter kernel, and a notebook with IPython's syntax under `run`."""

import jax
import pytest
import yaml
from jupyter_client.manager import KernelManager

from compat import legacy
from tests.helpers import ROOT
from tests.legacy.notebooks import write_notebook


@pytest.fixture
def execute(tmp_path, monkeypatch):
    """Run a cell, and return what it printed on each stream."""
    for name in ("JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    manager = KernelManager(transport="ipc", ip=str(tmp_path / "kernel"))
    manager.start_kernel(cwd=tmp_path)
    client = manager.client()
    client.start_channels()

    def execute(cell):
        streams = {"stdout": "", "stderr": ""}

        def note(message):
            if message["msg_type"] == "stream":
                streams[message["content"]["name"]] += message["content"]["text"]

        reply = client.execute_interactive(cell, output_hook=note, timeout=120)["content"]
        assert reply["status"] == "ok", reply
        return streams["stdout"], streams["stderr"]

    try:
        client.wait_for_ready(120)
        yield execute
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_install_in_one_cell_serves_the_next(execute):
    draw = "print(jax.random.randint(jax.random.PRNGKey(0), (3,), 0, 100))"
    execute("import jax, compat.legacy\nfirst = compat.legacy.install()")
    execute("from jax.interpreters.ad import Zero\nfrom jax import linear_util")
    cell = (
        "print(jax.tree_map(abs, [-1]), jax.numpy.ones(1).device().id, jax.__version__ > '0.4.9')"
    )
    assert execute(cell) == ("[1] 0 True\n", "")
    assert execute("print(type(Zero.from_value(1.0)).__name__)") == ("Zero\n", "")
    printed, logged = execute(draw)
    assert (printed != "[88 11 77]\n", "--like" in logged) == (True, True)
    execute("compat.legacy.install(like='0.4.23')")
    assert execute(draw) == ("[88 11 77]\n", "")
    assert (
        execute("compat.legacy.uninstall()\nprint(type(jax.__version__))")[0] == "<class 'str'>\n"
    )


def test_run_takes_a_notebook_with_magics(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    cells = ["%env STEPS=3\nimport numpy, os", "print(numpy.Inf, os.environ['STEPS'])", "1 / 0"]
    assert legacy.run(write_notebook(tmp_path, *cells, "print('too late')")) == 1
    printed, error = capfd.readouterr()
    assert ("inf 3\n" in printed, "too late" in printed) == (True, False)
    assert error.endswith("cell 4 failed.\n")


def test_yaml_writes_the_version_however_it_was_passed():
    def save(version):
        return yaml.safe_dump([version])

    with legacy.install():
        assert save(version=jax.__version__) == f"- {jax.__version__}\n"
