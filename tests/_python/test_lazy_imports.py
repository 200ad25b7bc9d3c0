"""Python 3.15's lazy imports. Each runs in a new process, where no name has been fetched yet."""

import sys

import pytest

from tests.helpers import run_script

pytestmark = pytest.mark.skipif(sys.version_info < (3, 15), reason="no lazy imports in Python")


def test_the_mirror_serves_names_and_modules():
    script = """
        lazy import compat.jax.extend.core
        lazy from compat.jax import numpy as jnp, tree_map
        lazy from compat.jax.core import Primitive
        lazy from compat.jax.numpy import nonsense

        print(Primitive is compat.jax.extend.core.Primitive)
        print(jnp.trapz(jnp.arange(3.0)), tree_map(abs, [-1]))
        try:
            nonsense
        except ImportError as error:
            print(str(error).partition(" in JAX")[0])
    """
    assert run_script(script) == "True\n2.0 [1]\njax.numpy.nonsense does not exist\n"


def test_a_class_is_jaxs_own_whoever_uses_it_first(tmp_path):
    (tmp_path / "library.py").write_text(
        "lazy from compat.jax.interpreters.ad import Zero\nis_zero = lambda t: type(t) is Zero"
    )
    script = """
        import contextlib, sys
        sys.path.insert(0, sys.argv[1])
        import library

        with contextlib.suppress(AttributeError):
            library.Zero.from_value(1.0)
        from compat.jax.interpreters import ad
        print(library.is_zero(ad.Zero.from_value(1.0)))
    """
    assert run_script(script, tmp_path) == "True\n"


def test_install_serves_old_names_and_modules():
    script = """
        import compat.legacy
        compat.legacy.install()
        lazy from jax import tree_leaves, util
        lazy from jax.numpy import arange, trapz

        print(tree_leaves([1, [2]]), util.safe_map(abs, [-1]), trapz(arange(3.0)))
    """
    assert run_script(script) == "[1, 2] [1] 2.0\n"


def test_a_module_that_holds_a_stand_in_resolves_its_own_lazy_imports(tmp_path):
    (tmp_path / "settings.py").write_text("ENABLED = False")
    (tmp_path / "library.py").write_text(
        "lazy from settings import ENABLED\nfrom compat.jax.interpreters.ad import Zero\n"
        "zeros = lambda x: (Zero.from_value(x), Zero.from_primal_value(x))"
    )
    script = """
        import sys
        sys.path.insert(0, sys.argv[1])
        import library
        print(library.ENABLED, len(library.zeros(1.0)))
    """
    assert run_script(script, tmp_path) == "False 2\n"


def test_with_all_imports_lazy_the_mirror_works_and_install_refuses():
    script = """
        import jax
        import compat.legacy
        from compat.jax import numpy as jnp, vmap

        print(jnp.__name__, jnp.trapz(jnp.arange(3.0)), vmap is jax.vmap)
        try:
            compat.legacy.install()
        except RuntimeError as error:
            print(str(error).partition(",")[0])
    """
    assert run_script(script, env={"PYTHON_LAZY_IMPORTS": "all"}).splitlines() == [
        "compat.jax.numpy 2.0 True",
        "compat.legacy cannot work while all imports are lazy",
    ]
