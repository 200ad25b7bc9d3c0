import copy
import pickle

import pytest

import compat
from tests.helpers import like_first, run_script


def twice(x, out):
    out[:] = 2 * x


def make(name):
    return compat.CustomOp(name, twice, out_shapes=like_first)


under_another_name = compat.CustomOp("twice over", twice, out_shapes=like_first)
from_a_factory = make("twice")


class Layer:
    in_a_class = make("member")


@pytest.mark.parametrize("op", [under_another_name, from_a_factory, Layer.in_a_class], ids=repr)
def test_an_op_pickles_by_the_name_that_it_is_kept_under(op):
    assert pickle.loads(pickle.dumps(op)) is op
    assert copy.deepcopy(op) is op


def test_an_op_that_has_no_name_is_refused_as_a_local_function_is():
    with pytest.raises((pickle.PicklingError, AttributeError), match="local"):
        pickle.dumps(make("nameless"))


def test_cloudpickle_sends_a_scripts_op_and_its_rules_to_a_worker(tmp_path):
    file = tmp_path / "op.pickle"
    run_script(
        """
        import pathlib, pickle, sys, cloudpickle, compat

        @compat.custom_op(out_shapes=lambda x: x)
        def square(x, out):
            out[()] = x[()] ** 2

        square.defjvp(lambda tangent, x: 2 * tangent * square(x) / x)
        assert pickle.loads(pickle.dumps(square)) is square
        pathlib.Path(sys.argv[1]).write_bytes(cloudpickle.dumps(square))
        """,
        file,
    )
    worker = """
        import pathlib, pickle, sys, jax
        square = pickle.loads(pathlib.Path(sys.argv[1]).read_bytes())
        print(*map(float, jax.value_and_grad(square)(3.0)))
    """
    assert run_script(worker, file) == "9.0 6.0\n"
