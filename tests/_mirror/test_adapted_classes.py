"""Classes that keep JAX's identity wherever code could test it, and gain what they lack elsewhere.

Python's bytecode differs by version, and the matrix spans 3.9 to 3.15.
"""

import inspect
import pickle
import sys
import textwrap
import types

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.core import ShapedArray
from jax.interpreters.ad import Zero

from compat.jax import core
from compat.jax.interpreters import ad, batching
from tests._mirror.calls import calls

X = np.ones(3, np.float32)
AVAL = ShapedArray((3,), np.float32)
MODULES = "from compat.jax.interpreters import ad\nfrom compat.jax import core\n"
NAMES = "from compat.jax.interpreters.ad import Zero\nfrom compat.jax.core import ShapedArray\n"
# With over 256 names, instructions get a prefix.
CROWD = "".join(f"name_{i} = {i}\n" for i in range(300))
# Each release lacks at least one of the two.
BOTH = "[{0}.from_value(x), {0}.from_primal_value(x)]"


def run(source):
    scope = {"x": X, "zero": Zero(AVAL), "aval": AVAL}
    exec(textwrap.dedent(source), scope)
    return scope["result"]


def in_each_scope(imports, body):
    indented = textwrap.indent(f"{body}\nreturn result", "    ")
    local_imports = textwrap.indent(imports, "    ")
    yield imports + body
    yield CROWD + imports + body
    # Python specialises the instructions of a function that has run a few times.
    yield f"{imports}def f():\n{indented}\nfor _ in range(99):\n    result = f()"
    yield f"def f():\n{local_imports}{indented}\nresult = f()"
    closure = textwrap.indent(f"def f():\n{indented}\nreturn f()", "    ")
    yield f"def g():\n{local_imports}{closure}\nresult = g()"


@calls("jax.interpreters.ad.Zero")
def test_both_constructors_give_jaxs_own_zero():
    assert type(ad.Zero.from_value(X)) is Zero
    assert type(batching.Zero.from_primal_value(X)) is Zero
    assert ad.Zero.from_value(X).aval == AVAL
    assert ad.Zero.from_primal_value(np.int32([1, 2])).aval.dtype == jax.dtypes.float0


@pytest.mark.parametrize(
    "check",
    [
        "type(zero) is Z",
        "Z is type(zero)",
        "not (type(zero) is not Z)",
        "Z is (type(zero) if x.size else None)",
        "Z is [type(each) for each in [zero]][0]",
        "Z is (None or type(zero))",
        "Z is (x.size and type(zero))",
        "(lambda table: table[0] is type(zero))({0: Z})",
        "type(zero) is Z is not None",
        "zero.__class__ is Z",
        "isinstance(zero, Z) and not isinstance(x, Z)",
        "isinstance(zero, (int, Z))",
        "issubclass(type(zero), Z)",
        "type(zero) == Z and not type(zero) != Z",
        "type(zero) in (Z, int) and type(zero) in {Z: 1}",
        "(lambda cls: type(zero) is cls)(Z)",
        "(lambda cls=Z: type(zero) is cls)()",
        "any(type(zero) is cls for cls in (Z, int))",
        "type(zero) is [Z][0]",
        "type(zero) is (Z if x.size else None)",
        "type(zero) is (Z or None)",
        "type(zero) is (alias := Z)",
        "type(Z(aval)) is type(zero)",
    ],
)
def test_no_test_of_jaxs_own_zero_is_ever_false(check):
    body = f"made = {BOTH.format('ad.Zero')}\nresult = {check.replace('Z', 'ad.Zero')}"
    for source in in_each_scope(MODULES, body):
        assert run(source) is True, source
    # One name cannot always serve both uses. Then it is the call that fails, and loudly.
    body = f"result = {check.replace('Z', 'Zero')}\nlater = lambda: {BOTH.format('Zero')}"
    for source in in_each_scope(NAMES, body):
        assert run(source) is True, source


def test_a_name_imported_alone_has_both_constructors_beside_isinstance():
    body = (
        f"result = [isinstance(z, (Zero, int)) and type(z) == Zero for z in {BOTH.format('Zero')}]"
    )
    for source in in_each_scope(NAMES, body):
        assert run(source) == [True, True], source


def test_a_name_imported_alone_has_both_constructors_beside_a_use_as_a_key():
    body = f"table = {{type(zero): 7}}\nresult = table[Zero], len({BOTH.format('Zero')})"
    for source in in_each_scope(NAMES, body):
        assert run(source) == (7, 2), source


def test_an_alias_has_both_constructors():
    for source in in_each_scope(MODULES, f"Nil = ad.Zero\nresult = len({BOTH.format('Nil')})"):
        assert run(source) == 2


def test_an_annotation_does_not_take_the_constructors_away():
    source = "def f(t: Zero, u: tuple[Zero, int] = ()) -> Zero: pass\nv: Zero = None\n"
    source += "class Rule:\n    w: Zero\n    def g(self, t: Zero): pass\n"
    source += f"result = {BOTH.format('Zero')}"
    assert [type(each) for each in run(NAMES + source)] == [Zero, Zero]


@pytest.mark.parametrize("annotation", ["lambda t: type(t) is Zero", "exactly(Zero)"])
def test_code_within_an_annotation_gets_jaxs_class(annotation):
    source = f"exactly = lambda cls: lambda t: type(t) is cls\ndef f(t: {annotation}): pass\n"
    source += f"later = lambda: {BOTH.format('Zero')}\nresult = f.__annotations__['t'](zero)"
    assert run(NAMES + source) is True


def test_an_exported_name_is_jaxs_class():
    source = (
        f"__all__ = ['Zero']\nlater = lambda: {BOTH.format('Zero')}\nresult = globals()['Zero']"
    )
    assert run(NAMES + source) is Zero


@pytest.fixture
def library(monkeypatch):
    """A library's own compatibility module, which needs a stand-in under each of three names."""
    module = types.ModuleType("library_compat")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    source = f"{MODULES}{NAMES}Nil = ad.Zero\n"
    source += f"zeros = lambda x: {BOTH.format('Zero')} + {BOTH.format('Nil')}\n"
    source += "aval_of = lambda x: ShapedArray(x.shape, x.dtype, named_shape={}, vma=())"
    exec(source, vars(module))
    return module


@pytest.mark.parametrize(
    ("imports", "check"),
    [
        ("from library_compat import Zero", "type(zero) is Zero"),
        ("from library_compat import Nil as Zero", "type(zero) is Zero"),
        ("from library_compat import ShapedArray", "type(aval) is ShapedArray"),
        ("import library_compat", "type(zero) is library_compat.Zero"),
        ("import library_compat", "type(zero) is getattr(library_compat, 'Zero')"),
        ("import library_compat", f"len({BOTH.format('library_compat.Zero')}) == 2"),
        ("from library_compat import Zero", f"len({BOTH.format('Zero')}) == 2"),
    ],
)
def test_a_name_taken_from_a_library_module_serves_its_new_user(library, imports, check):
    for source in in_each_scope(f"{imports}\n", f"result = {check}"):
        assert run(source) is True, source
    assert [type(each) for each in library.zeros(X)] == [Zero] * 4
    assert library.aval_of(X) == AVAL


def test_a_module_that_holds_a_stand_in_is_otherwise_as_it_was(library):
    assert run("from library_compat import *\nresult = Zero") is Zero
    assert pickle.loads(pickle.dumps(library)) is library
    library.Zero = int
    assert (library.Zero, vars(library)["Zero"]) == (int, int)
    del library.Zero
    with pytest.raises(AttributeError, match="Zero"):
        library.Zero  # noqa: B018
    asked = []

    def fallback(name):
        asked.append(name)
        raise AttributeError("the library's own words")

    library.__getattr__ = fallback
    with pytest.raises(AttributeError, match="the library's own words"):
        library.absent  # noqa: B018
    assert asked == ["absent"]


def test_a_class_attribute_is_jaxs_class():
    source = f"class Rules:\n    Nil = ad.Zero\n    if not x.size: {BOTH.format('Nil')}\n"
    assert run(f"{MODULES}{source}result = Rules.Nil") is Zero


def test_code_that_needs_no_stand_in_gets_jaxs_class():
    source = "ShapedArray((1,), 'f4', weak_type=True), Zero(aval)\nresult = globals()"
    found = run(NAMES + source)
    assert (found["Zero"] is Zero, found["ShapedArray"] is ShapedArray) == (True, True)
    assert getattr(ad, "Zero") is Zero  # noqa: B009
    assert {"from_value", "from_primal_value"} - set(vars(Zero))


@pytest.mark.parametrize(
    "arguments",
    [
        "(3,), 'f4', named_shape={}, vma=frozenset()",
        "(3,), 'f4', False, {}, sharding=None",
        "shape=(3,), dtype='f4', named_shape=None, manual_axis_type=None, memory_space=None",
        "*[(3,), 'f4'], **{'named_shape': {}, 'vma': ()}",
        "tuple(n for n in x.shape) if x.size else (), x.dtype, named_shape={}, vma=()",
        "[n for n in x.shape], x.dtype, named_shape={k: 1 for k in ()}, vma=x.size and ()",
    ],
)
@calls("jax.core.ShapedArray")
def test_shaped_array_takes_the_arguments_of_every_release(arguments):
    for imports, name in [(MODULES, "core.ShapedArray"), (NAMES, "ShapedArray")]:
        for source in in_each_scope(imports, f"result = {name}({arguments})"):
            made = run(source)
            assert (type(made), made) == (ShapedArray, AVAL)


def test_shaped_array_can_be_subclassed_and_used_as_a_key():
    class Mine(core.ShapedArray):
        pass

    assert Mine.__bases__ == (ShapedArray,)
    assert {ShapedArray: 1}[core.ShapedArray] == 1


def test_shaped_array_refuses_what_the_release_cannot_honour():
    mesh = jax.sharding.Mesh(np.array(jax.devices()), ("x",))
    sharding = jax.sharding.NamedSharding(mesh, jax.sharding.PartitionSpec("x"))
    if getattr(AVAL, "sharding", None) is None:
        with pytest.raises(TypeError, match="cannot honour sharding="):
            core.ShapedArray((4,), np.float32, sharding=sharding)
    with pytest.raises(TypeError, match="'colour'"):
        core.ShapedArray((4,), np.float32, colour="red")
    if "named_shape" not in inspect.signature(ShapedArray).parameters:
        with pytest.raises(TypeError, match="cannot honour named_shape="):
            core.ShapedArray((4,), np.float32, named_shape={"i": 2})


def test_shaped_array_varies_over_manual_axes_in_either_spelling():
    if not (hasattr(AVAL, "vma") or hasattr(AVAL, "manual_axis_type")) or not hasattr(
        jax, "shard_map"
    ):
        pytest.skip("no varying manual axes in types")
    mesh, spec = jax.sharding.Mesh(np.array(jax.devices()), ("x",)), jax.sharding.PartitionSpec("x")
    seen = []

    def body(x):
        axes = type("ManualAxisType", (), {"varying": frozenset("x")})
        real = getattr(x.aval, "manual_axis_type", axes)
        for option in ({"vma": frozenset("x")}, {"manual_axis_type": real}):
            seen.append(
                core.ShapedArray((1,), x.dtype, sharding=x.aval.sharding, **option) == x.aval
            )
        return x

    jax.make_jaxpr(jax.shard_map(body, mesh=mesh, in_specs=spec, out_specs=spec))(jnp.ones(4))
    assert seen == [True, True]
