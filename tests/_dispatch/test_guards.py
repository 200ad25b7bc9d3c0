"""Every look-up finds its part of JAX, and a guard that does not refuses."""

import json

import jax
import pytest

from compat._dispatch import replay
from tests._dispatch.older_copy import UNKNOWN_JAX, older_copy
from tests.helpers import run_python, run_script

pytestmark = pytest.mark.hazard(26)

RENAMED_SOURCE = ("_dispatch/replay.py", ":_source_info_context", ":renamed")


def test_every_concern_finds_a_home():
    script = """
        import json
        from compat.cli.look_ups import choose_all
        print(json.dumps(choose_all()))
    """
    choices, problems = json.loads(run_script(script))
    assert problems == []
    of_each_room = {"Primitive", "XLA builder", "threefry hash", "frames of wrappers"}
    assert of_each_room <= set(choices)
    unavailable = {name for name, choice in choices.items() if choice.startswith("unavailable")}
    assert unavailable == (set() if "Pallas load" in choices else {"pallas"})


def test_the_trial_of_late_rules_passes_even_within_a_trace():
    def within(x):
        assert replay.sees_late_rules.__wrapped__()
        return x

    jax.eval_shape(jax.grad(within), 1.0)


LATE_READ = """
    import jax
    from library import older

    slope = older.Variable(2.0)
    surrogate = jax.custom_vjp(lambda x: x)
    surrogate.defvjp(lambda x: (x, None), lambda _, g: (g * slope.value,))
    pure, state = older.functionalize(surrogate), older.shapes.State([(slope, 5.0)])
    try:
        print(jax.grad(lambda x: pure(state, x)[1])(1.0))
    except Exception as error:
        print(type(error).__name__, error)
    print(slope.value)
"""


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ([RENAMED_SOURCE], "NotImplementedError compat cannot tell when JAX"),
        (
            [UNKNOWN_JAX, ("_dispatch/replay.py", '"eqn"', '"renamed"')],
            "NotImplementedError compat cannot tell when JAX",
        ),
        ([UNKNOWN_JAX], "ValueError"),
    ],
    ids=["home", "local variable", "nothing renamed"],
)
def test_a_late_read_never_gives_a_stale_gradient(tmp_path, changes, refusal):
    older_copy(tmp_path, *changes)
    gradient, value = run_script(LATE_READ, cwd=tmp_path).splitlines()
    assert gradient.startswith(refusal)
    assert value == "2.0"


UNDER_A_MESH = """
    import jax, numpy as np
    from library import older

    op = older.CustomOp("product", out_shapes=lambda x, y: x, reference=lambda x, y: x * y)
    x, P = np.ones(4, "f4"), jax.sharding.PartitionSpec
    print(op(x, x).tolist())
    mesh = older.make_mesh((4,), ("i",))
    mapped = older.shard_map(op, mesh=mesh, in_specs=(P("i"), P()), out_specs=P("i"))
    try:
        jax.eval_shape(mapped, x, x[:1])
    except NotImplementedError as error:
        print(error)
"""


@pytest.mark.parametrize(
    "changes",
    [
        [(":auto_insert_reshard", ":renamed"), (":standard_insert_pvary", ":renamed")],
        [(":standard_vma_rule", ":renamed")],
        [("PartitionSpec.unreduced", "renamed")],
    ],
    ids=["cast", "varying axes", "unreduced axes"],
)
def test_an_op_refuses_a_mesh_whose_types_it_cannot_read(tmp_path, changes):
    if not hasattr(jax, "shard_map"):
        pytest.skip("no varying or unreduced axes in types")
    older_copy(tmp_path, *(("_dispatch/mesh_types.py", *change) for change in changes))
    plain, mapped = run_script(UNDER_A_MESH, cwd=tmp_path).splitlines()
    assert plain == "[1.0, 1.0, 1.0, 1.0]"
    assert "renamed, which JAX" in mapped


def test_doctor_reports_a_part_that_is_missing(tmp_path):
    older_copy(tmp_path, RENAMED_SOURCE)
    done = run_python("-m", "library.older", "doctor", "--json", cwd=tmp_path)
    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"], report["op"]["jit"]["ok"]) == (1, False, True)
    [problem] = report["problems"]
    assert "lacks jax._src.source_info_util.renamed (source of an equation)" in problem
