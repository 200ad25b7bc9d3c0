"""The cells that a GPU would touch, worked out from the Triton IR, against NumPy's."""

import functools
import re

import jax.numpy as jnp
import numpy as np
import pytest

from tests.helpers import assert_equal, f32
from tests.pallas.lowering import TRITON_NOTICE, module_for

pytestmark = pytest.mark.filterwarnings(TRITON_NOTICE)

OFFSETS = np.arange(4 * 4 * 8).reshape(4, 4, 8)
ARITHMETIC = {"addi": np.add, "addptr": np.add, "subi": np.subtract, "muli": np.multiply}
INDICES = {
    "rows": lambda xp: (3 - xp.arange(4), slice(None), 1),
    "columns": lambda xp: (slice(None), 3 - xp.arange(4), 1),
    "between slices": lambda xp: (slice(0, 2), xp.arange(4), slice(None)),
    "apart": lambda xp: (xp.arange(2), slice(None), 7 - xp.arange(2)),
    "last": lambda xp: (-1, ..., slice(-4, None)),
    "reversed": lambda xp: (2, 1, slice(None, None, -1)),
}


def addresses(text, access):
    """Run the integer arithmetic of a module, up to its first access of this kind."""
    values = dict.fromkeys(re.findall(r"%arg\d+", text), np.array(0))
    for line in text.splitlines():
        found = re.match(r"\s*(?:(%\S+) = )?(?:tt|arith)\.(\w+) (.*)", line)
        if not found:
            continue
        result, name, rest = found.groups()
        operands = [values.get(operand) for operand in re.findall(r"%[\w-]+", rest)]
        if name == access:
            return operands[0]
        sizes = re.findall(r"tensor<((?:\d+x)+)", rest)
        shape = tuple(map(int, sizes[-1].split("x")[:-1])) if sizes else ()
        if any(operand is None for operand in operands):
            continue
        if name == "constant" and (number := re.match(r"(?:dense<)?(-?\d+)>? :", rest)):
            values[result] = np.full(shape, int(number[1]))
        elif name == "make_range":
            values[result] = np.arange(shape[0]) + int(re.search(r"start = (\d+)", rest)[1])
        elif name in ("expand_dims", "reshape"):
            values[result] = operands[0].reshape(shape)
        elif name in ("splat", "broadcast", "extsi", "extui", "trunci"):
            values[result] = np.broadcast_to(operands[0], shape)
        elif name in ARITHMETIC:
            values[result] = ARITHMETIC[name](*operands)
    raise AssertionError(f"No {access} in:\n{text}")


@pytest.mark.parametrize("access", ["load", "store", "atomic_rmw"])
@pytest.mark.parametrize("index", INDICES.values(), ids=INDICES)
def test_compiled_and_interpreted_kernels_touch_numpys_cells(pl, index, access, capsys):
    expected = OFFSETS[index(np)]

    def kernel(x, out):
        if access == "load":
            out[...] = pl.load(x, index(jnp))
        else:
            write = pl.store if access == "store" else pl.atomic_add
            write(out, index(jnp), -1000.0)

    shape, aliases = (expected.shape, {}) if access == "load" else (OFFSETS.shape, {0: 0})
    call = functools.partial(pl.pallas_call, kernel, f32(*shape), input_output_aliases=aliases)
    x = OFFSETS.astype("f4")
    interpreted = np.asarray(call(interpret=True)(x))
    if access == "load":
        assert_equal(interpreted, expected)
    else:
        assert_equal(OFFSETS[interpreted < 0], np.sort(expected, None))

    module_for("cuda", call(debug=True), x)
    assert_equal(addresses(capsys.readouterr().out, access), expected)
