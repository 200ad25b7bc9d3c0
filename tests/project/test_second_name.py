"""`import jax_compat`."""

from tests.helpers import run_python, run_script

USE = """
    import jax_compat.jax.numpy as jnp
    import jax_compat
    from jax_compat.jax.core import Primitive
    from jax_compat.sharding import make_mesh

    op = jax_compat.CustomOp("op", out_shapes=lambda x: x, reference=lambda x: x + 1)
    print(op(jnp.trapz(jnp.ones(2))), make_mesh is jax_compat.make_mesh)
"""


def test_it_is_the_same_package():
    same = """
    import compat, compat.sharding, importlib.util
    print(jax_compat is compat, jnp is compat.jax.numpy, compat.sharding.__name__)
    print(importlib.util.find_spec("jax_compat.nothing"))
    """
    assert run_script(USE + same) == "2.0 True\nTrue True compat.sharding\nNone\n"


def test_it_works_where_the_first_name_is_taken(tmp_path):
    (tmp_path / "compat.py").write_text("MINE = 1")
    assert (
        run_script(f"{USE}    import compat; print(compat.MINE)", cwd=tmp_path) == "2.0 True\n1\n"
    )
    (tmp_path / "old.py").write_text(
        "import compat, jax; print(compat.MINE, jax.tree_map(abs, -1))"
    )
    done = run_python("-W", "ignore", "-m", "jax_compat", "run", "old.py", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "1 1\n"), done.stderr


def test_it_is_the_command_too():
    assert run_python("-m", "jax_compat", "--help").stdout.startswith("usage: jax-compat")
