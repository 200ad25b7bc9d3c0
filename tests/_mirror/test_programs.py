"""Whole programs in plain JAX, which run on every release once their imports say ``compat.``."""

import re
from pathlib import Path

import pytest

from compat._dispatch.release import JAX_RELEASE, NEWEST, OLDEST

PROGRAMS = Path(__file__).with_name("programs")
EXPECTED = {
    "primitive": {
        "eager": [11, -2, 9],
        "jit": [11, -2, 9],
        "jvp": [7, -16, -27],
        "grad": [[8, 10, 12], [2, -4, 6], [2, 2, 2]],
        "vmap": [[11, -2, 9], [15, -12, 27]],
        "hessian": [[2, 0, 0], [0, 2, 0], [0, 0, 2]],
    },
    "interpreter": {"eager": [21, 116], "jit": [21, 116], "grad": [4, 60], "rewritten": [4, 60]},
}
each_program = pytest.mark.parametrize("kind", EXPECTED)


def with_compat(source):
    source = re.sub(r"^import jax$", "from compat import jax", source, flags=re.M)
    return re.sub(r"^(from|import) jax", r"\1 compat.jax", source, flags=re.M)


def run(kind, style, edit=str):
    path = PROGRAMS / f"{kind}_{style}.py"
    scope = {"__name__": path.stem}
    exec(compile(edit(path.read_text()), path, "exec"), scope)
    return scope["results"]()


@each_program
@pytest.mark.parametrize("style", ["oldest", "newest"])
def test_a_program_runs_with_only_compat_added_to_its_imports(kind, style):
    assert run(kind, style, with_compat) == EXPECTED[kind]


@each_program
@pytest.mark.parametrize(("style", "release"), [("oldest", OLDEST), ("newest", NEWEST)])
# 0.4.13 had just deprecated a module that libraries still used.
@pytest.mark.filterwarnings("ignore:jax.abstract_arrays:DeprecationWarning")
def test_a_program_is_plain_jax_of_its_own_release_and_not_of_the_other(kind, style, release):
    if JAX_RELEASE not in (OLDEST, NEWEST):
        pytest.skip("no program in the style of the release")
    if release == JAX_RELEASE:
        assert run(kind, style) == EXPECTED[kind]
    else:
        with pytest.raises(ImportError):
            run(kind, style)
