"""The mirror's modules: every way to import them, and what they leave alone."""

import importlib
import pickle
import shutil
import warnings

import jax
import jax.numpy
import jax.scipy.special
import pytest

import compat
from compat._dispatch.primitives import Primitive
from tests.helpers import ROOT, run_script

FORMS = [
    "from compat.jax.core import Primitive as found",
    "from compat.jax.extend.core import Primitive as found",
    "from compat.jax import core; found = core.Primitive",
    "from compat.jax.extend import core; found = core.Primitive",
    "from compat import jax; found = jax.extend.core.Primitive",
    "import compat.jax.extend.core; found = compat.jax.extend.core.Primitive",
    "import compat.jax.core as core; found = core.Primitive",
    "import compat.jax as jax; found = jax.core.Primitive",
    "import compat; found = compat.jax.core.Primitive",
    "from compat.jax.core import *; found = Primitive",
    "from compat.jax.extend.core import *; found = Primitive",
    "import importlib; found = importlib.import_module('compat.jax.extend.core').Primitive",
]


def run(source):
    scope = {}
    exec(source, scope)
    return scope


@pytest.mark.parametrize("form", FORMS)
def test_every_import_form_gives_jaxs_own_class(form):
    assert run(form)["found"] is Primitive


def test_names_that_never_moved_fall_through():
    from compat.jax import __version__, grad
    from compat.jax.numpy import linalg, sin
    from compat.jax.scipy.special import erf

    assert (grad, sin, erf) == (jax.grad, jax.numpy.sin, jax.scipy.special.erf)
    assert linalg.det is jax.numpy.linalg.det
    assert __version__ is jax.__version__
    assert pickle.loads(pickle.dumps(compat.jax.sharding.Mesh)) is jax.sharding.Mesh


def test_a_module_is_the_same_by_import_and_by_attribute():
    assert compat.jax.numpy.linalg is importlib.import_module("compat.jax.numpy.linalg")
    assert compat.jax.interpreters.mlir.ir is jax.interpreters.mlir.ir


def test_a_module_pickles_by_name_as_cloudpickle_needs_for_a_function_that_uses_it():
    modules = [compat.jax, compat.jax.numpy, compat.jax.numpy.linalg]
    assert pickle.loads(pickle.dumps(modules)) == modules


def test_private_modules_and_jaxlib_fall_through():
    import jaxlib.mlir.ir
    from jax._src.core import Jaxpr

    assert run("from compat.jax._src.core import Jaxpr")["Jaxpr"] is Jaxpr
    assert run("from compat.jaxlib.mlir import ir")["ir"].Module is jaxlib.mlir.ir.Module


def test_config_is_both_a_module_and_the_object():
    assert run("from compat.jax.config import config")["config"] is jax.config
    assert run("from compat.jax import config")["config"] is jax.config
    assert compat.jax.config is jax.config


def test_a_resolved_name_is_a_plain_attribute():
    found = compat.jax.lax.scan
    assert vars(compat.jax.lax)["scan"] is found


def test_dir_and_star_list_what_resolves():
    listed = dir(compat.jax.numpy)
    assert {"sin", "trapz", "trapezoid"} <= set(listed)
    assert all(hasattr(compat.jax.numpy, name) for name in listed)
    starred = run("from compat.jax import *")
    assert {"jit", "tree_map", "numpy"} <= set(starred)
    assert "host_callback" not in run("from compat.jax.experimental import *") or hasattr(
        jax.experimental, "host_callback"
    )


@pytest.mark.parametrize(
    ("form", "error"),
    [
        ("import compat.jax.nonsense", ModuleNotFoundError),
        ("from compat.jax.numpy import nonsense", ImportError),
        ("from compat import jax; jax.lax.nonsense", AttributeError),
    ],
)
def test_an_unknown_name_is_the_usual_kind_of_error(form, error):
    with pytest.raises(error, match=r"nonsense does not exist in JAX \d"):
        run(form)
    assert not hasattr(compat.jax.lax, "nonsense")


def test_a_function_is_no_module():
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("compat.jax.numpy.sin")
    assert compat.jax.numpy.sin is jax.numpy.sin


def test_the_users_warning_filters_are_left_as_they_were():
    before = list(warnings.filters)
    assert not hasattr(compat.jax.core, "never_was")
    assert warnings.filters == before


def test_it_is_lazy_leaves_jax_untouched_and_works_from_threads_and_vendored(tmp_path):
    shutil.copytree(ROOT / "compat", tmp_path / "library" / "vendored")
    script = """
        import sys, types, warnings
        from concurrent.futures import ThreadPoolExecutor
        import jax

        def snapshot():
            found = {}
            for name, module in list(sys.modules.items()):
                # JAX rebinds private globals, and an import adds a submodule to its parent.
                for key, value in vars(module).items() if name.startswith("jax") else ():
                    if key[0] != "_" and not isinstance(value, types.ModuleType):
                        members = set(vars(value)) if isinstance(value, type) else set()
                        found[name, key] = value, {m for m in members if m[0] != "_"}
            return found

        modules = set(sys.modules)
        import compat.jax
        loaded = set(sys.modules) - modules
        assert not [name for name in loaded if ".table." in name or name.startswith("jax.ext")]

        from compat._names import census
        paths = [p for p in census.mirrored() if "pallas" not in p and ".mlir." not in p]

        # Some of JAX's modules change others as they are imported, and that is not our doing.
        from compat._mirror import lookup
        from compat._names import table
        homes = [home for p in paths for home in getattr(table.entry_for(p), "paths", ())]
        for path in paths + homes:
            lookup.own(path)
        before = snapshot()

        def fetch(path):
            found = compat
            for name in path.split("."):
                found = getattr(found, name, None)
            return found

        with ThreadPoolExecutor(4) as pool:
            first, second = (pool.map(fetch, order) for order in (paths, paths[::-1]))
            first, second = list(first), list(second)[::-1]
        assert [p for p, a, b in zip(paths, first, second) if a is not b and a != b] == []
        assert [f for f in warnings.filters if f[:3] == ("ignore", None, Warning)] == []

        after, old = snapshot(), {module for module, _ in before}
        assert [key for key in after if key[0] in old and key not in before] == []
        same = lambda a, b: a[0] is b[0] and a[1] == b[1]
        assert [key for key in before if not same(before[key], after[key])] == []

        sys.path.insert(0, sys.argv[1])
        from library.vendored.jax.extend.core import Primitive
        from library.vendored.jax import numpy as jnp
        print(Primitive is compat.jax.core.Primitive, jnp.__name__, jnp.trapz(jnp.arange(3.0)))
    """
    assert run_script(script, tmp_path) == "True library.vendored.jax.numpy 2.0\n"
