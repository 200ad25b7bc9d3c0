"""What mypy sees through the mirror's stubs."""

import re

import pytest

from tests.helpers import run_python

pytestmark = pytest.mark.any_jax

PAIRS = {
    "mirror.jit": "jax.jit",
    "mirror.numpy.sin": "jax.numpy.sin",
    "jnp.trapz": "jax.numpy.trapezoid",
    "mirror.tree_map": "jax.tree_util.tree_map",
    "mirror.scipy.special.erf": "jax.scipy.special.erf",
    "Primitive": "jax.extend.core.Primitive",
    "ad.Zero": "jax.interpreters.ad.Zero",
    "mirror.config": "jax.config",
    "compat.jax.tree.map": "jax.tree.map",
    "jax_compat.jax.numpy.sin": "jax.numpy.sin",
    "second.trapz": "jax.numpy.trapezoid",
    "compat.custom_op(out_shapes=abs)(print)": "compat.CustomOp('op')",
    "jax_compat.custom_op(print)": "compat.CustomOp('op')",
}
IMPORTS = """
import jax, jax.extend.core, jax.interpreters.ad, jax.scipy.special
import compat, jax_compat
import compat.jax.numpy as jnp
import jax_compat.jax.numpy as second
from compat import jax as mirror
from compat.jax.core import Primitive
from compat.jax.interpreters import ad
"""


def test_mypy_sees_jaxs_own_types_and_catches_a_wrong_name(tmp_path):
    reveals = [f"reveal_type({name})" for pair in PAIRS.items() for name in pair]
    program = tmp_path / "program.py"
    program.write_text("\n".join([IMPORTS, *reveals, "jnp.nonsense"]))
    report = run_python("-m", "mypy", "--follow-imports=silent", program).stdout
    types = re.findall(r'Revealed type is "(.*)"', report)
    assert len(types) == len(reveals), report
    assert "Any" not in types
    assert types[::2] == types[1::2]
    [error] = re.findall(r"error: (.*)", report)
    assert 'no attribute "nonsense"' in error
