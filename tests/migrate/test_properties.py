"""Generated programs of guards, aliases and uses, run here before and after the rewrite."""

import random
import textwrap
import warnings

import jax
import pytest

from compat.migrate import rewrite

# A module, a name that some releases lack, and the rest of an expression that uses it.
USES = [
    ("jax.tree", "reduce_associative", "(max, [1, 2])"),
    ("jax.tree", "map", "(abs, [-1])"),
    ("jax.tree_util", "is_tree_node", "(list)"),
    ("jax", "tree_map", "(abs, [-1])"),
    ("jax", "typeof", "(1.0).shape"),
    ("jax.core", "Primitive", "('p').name"),
    ("jax.core", "get_aval", "(1.0).shape"),
    ("jax.extend.core", "Primitive", "('p').name"),
    ("jax.linear_util", "WrappedFun", ".__name__"),
    ("jax.numpy", "trapz", ".__call__ is None"),
    ("jax.lax", "one_minus_square", "(2.0).item()"),
    ("jax.lax", "ragged_dot", ".__name__"),  # The mirror cannot supply it.
    ("jax.sharding", "AxisType", ".Auto.name"),
]
IMPORTS = [
    ("import jax", "{module}"),
    ("import {module}", "{module}"),
    ("import {module} as m{n}", "m{n}"),
    ("from {parent} import {last} as m{n}", "m{n}"),
    ("import jax\nm{n} = {module}", "m{n}"),
    ("import jax as j{n}", "j{n}{rest}"),
]
TESTS = [
    "hasattr({m}, {name!r})",
    "getattr({m}, {name!r}, None) is not None",
    "bool(getattr({m}, {name!r}, False))",
    "{name!r} in dir({m})",
    "{name!r} in vars({m})",
    "{name!r} in {m}.__dict__",
    "any(hasattr({m}, each) for each in [{name!r}])",
    "(lambda module: hasattr(module, {name!r}))({m})",
    "has({m}, {name!r})",
    "works(lambda: {m}.{name})",
]
SHAPES = [
    "if {test}:\n    out.append({use})\nelse:\n    out.append('other')",
    "out.append({use} if {test} else 'other')",
    "out.append({test} and {use})",
    "flag{n} = {test}\nif flag{n}:\n    out.append({use})",
    "def f{n}():\n    if not ({test}):\n        return 'other'\n    return {use}\n"
    "out.append(f{n}())",
    "def has{n}():\n    return {test}\nif has{n}():\n    out.append({use})",
    "def _f{n}():\n    return {use}\nout.append(_f{n}() if {test} else 'other')",
    "flags = {{'a': {test}}}\nif flags['a']:\n    out.append({use})",
    "try:\n    {m}.{name}\nexcept AttributeError:\n    out.append('other')\n"
    "else:\n    out.append({use})",
    "def g{n}():\n    return {m}.{name}\ntry:\n    g{n}()\n    out.append({use})\n"
    "except AttributeError:\n    out.append('other')",
    "out.append({use})",
]
START = """
    out = []
    def has(module, name):
        return hasattr(module, name)
    def works(probe):
        try:
            return probe() is not None
        except AttributeError:
            return False
"""


def generate(choose):
    imports, body = [], []
    for n in range(choose([1, 1, 2])):
        guarded = choose(USES)
        spelled = []
        # A guard may stand for the release as a whole, and guard another name.
        for part, (module, _, _) in enumerate([guarded, used := choose([guarded] * 3 + USES[:4])]):
            parent, _, last = module.rpartition(".")
            statement, spelling = choose(IMPORTS if parent else IMPORTS[:3])
            words = {"module": module, "parent": parent, "last": last, "rest": module[3:]}
            imports.append(statement.format(n=f"{n}{part}", **words))
            spelled.append(spelling.format(n=f"{n}{part}", **words))
        words = {"m": spelled[0], "name": guarded[1], "n": n}
        use = f"({spelled[1]}.{used[1]}{used[2]})"
        body.append(choose(SHAPES).format(test=choose(TESTS).format(**words), use=use, **words))
    return "\n".join([*imports, textwrap.dedent(START), *body, ""])


def run(program):
    scope = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            exec(program, scope)
        except (AttributeError, ImportError) as error:
            return error
    return scope["out"]


@pytest.mark.parametrize("wanted", [None, "all", f">={jax.__version__}", jax.__version__])
def test_a_program_that_ran_gives_what_it_gave(wanted):
    choose, changed, mended = random.Random(11).choice, 0, 0
    for _ in range(150):
        program = generate(choose)
        rewritten = rewrite(program, jax=wanted).source
        assert rewrite(rewritten, jax=wanted).source == rewritten, program
        before, after = run(program), run(rewritten)
        if isinstance(before, list):
            assert after == before, f"{program}\nbecame\n{rewritten}"
            changed += rewritten != program
        else:
            mended += isinstance(after, list)
    assert mended > 5
    assert changed > 5 or wanted not in (None, "all")
