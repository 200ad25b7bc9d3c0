"""A future numba, as an older copy of compat sees the installed one."""

import pytest

from compat.ops.cpu import numba_internals
from tests._dispatch.older_copy import older_copy
from tests.helpers import run_script

pytestmark = [pytest.mark.any_jax, pytest.mark.hazard(26)]

FILE = "ops/cpu/numba_internals.py"
UNKNOWN = (FILE, f"NEWEST = {numba_internals.NEWEST}", "NEWEST = (0, 0)")
PROGRAM = """
    import numpy as np
    from library import older

    def kernel(x, out):
        out[0] = 2 * x[0]

    try:
        print(older.CustomOp("double", kernel, out_shapes=lambda x: x)(np.ones(1, "f4")).tolist())
    except Exception as error:
        print(error)
"""


@pytest.mark.parametrize(
    ("before", "after", "failure"),
    [
        ('"numba_do_raise"', '"renamed"', "An exception in prange was lost."),
        ("_DATA_OF_ARRAY = 4", "_DATA_OF_ARRAY = 3", "A write to an input went unseen."),
        ('"_overload_func"', '"renamed"', "An @overload went unseen"),
    ],
)
def test_a_check_that_has_stopped_working_is_refused(tmp_path, before, after, failure):
    older_copy(tmp_path, UNKNOWN, (FILE, before, after))
    printed = run_script(PROGRAM, cwd=tmp_path)
    assert printed.startswith(f"double: {numba_internals.DESCRIPTION} is unknown")
    assert failure in printed


def test_a_name_that_has_moved_is_an_error_with_a_way_out(tmp_path):
    older_copy(tmp_path, (FILE, "numba.np.arrayobj", "numba.np.renamed"))
    assert "numba.np.renamed'). Upgrade jax-compat, or run: pip" in run_script(
        PROGRAM, cwd=tmp_path
    )
