import asyncio
import copy
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import jax
import numpy as np
import pytest

import compat
from compat import Variable, VariableStack


class Weight(Variable):
    pass


def test_a_block_records_reads_and_writes_and_changes_nothing():
    a, b, c, unused = (Variable(i) for i in range(4))
    with VariableStack() as stack:
        c.value = 10
        a.value += b.value
        assert list(stack) == [id(c), id(a), id(b)]
        assert stack.list_data()[:2] == [10, 1]
    assert [v.value for v in (a, b, c, unused)] == [0, 1, 2, 3]
    assert list(stack.writes.values()) == [c, a]
    with VariableStack() as stack:
        c.value = a.value
    assert (list(stack.reads.values()), list(stack.writes.values())) == ([a], [c])


def test_enclosing_blocks_see_everything_and_keep_their_own_values():
    a, b = Variable(1), Variable(2)
    with VariableStack() as outer:
        a.value = 5
        with VariableStack() as inner:
            b.value = a.value
            a.value = 6
            assert b.value == 5
        assert (a.value, b.value) == (5, 2)
    assert set(outer.writes) == set(inner.writes) == {id(a), id(b)}


def test_changes_in_place_are_writes_and_are_undone():
    tree, array, read = Variable({"n": [1]}), Variable(np.zeros(2)), Variable({"a": np.ones(2)})
    original = tree.value
    with VariableStack() as stack:
        tree.value["n"].append(2)
        array.value[0] = read.value["a"][0]
        assert (tree.value, array.value.tolist()) == ({"n": [1, 2]}, [1, 0])
    assert tree.value is original
    assert (original, array.value.tolist()) == ({"n": [1]}, [0, 0])
    assert list(stack.writes.values()) == [tree, array]


def test_copies_take_the_value_that_the_block_sees():
    variable = Weight(1, name="w")
    with VariableStack() as stack:
        variable.value = 2
        copies = [
            copy.copy(variable),
            copy.deepcopy(variable),
            pickle.loads(pickle.dumps(variable)),
        ]
    assert [repr(c) for c in copies] == ["Weight(2, name='w')"] * 3
    assert list(stack.values()) == [variable]


def test_subsets_and_sums_remember_reads_and_writes():
    a, w, extra = Variable(1), Weight(2), Variable(3)
    with VariableStack() as stack:
        w.value = a.value
    weights, others = stack.separate_by_instance(Weight)
    assert (weights.dict_data(), others.dict_data()) == ({id(w): 2}, {id(a): 1})
    joined = weights + others
    joined.add(extra)
    assert joined.list_data() == [2, 1, 3]
    assert (joined.reads, joined.writes) == ({id(a): a}, {id(w): w})
    joined.remove_by_id(id(w), 0)
    assert (joined.list_data(), len(stack), joined.writes) == ([1, 3], 2, {})
    with pytest.raises(KeyError):
        joined.remove_by_id(id(a), 0, error_when_absent=True)
    assert len(joined) == 2


def test_assign_sets_all_or_nothing():
    a, b = Variable(np.zeros(2, "f4")), Variable(1.0, name="b")
    stack = VariableStack({id(a): a, id(b): b})
    for data, error, message in [
        ([np.ones(2), np.ones(3)], ValueError, r"'b' holds float32\[\], but .* float32\[3\]"),
        ([np.ones(2), 1], ValueError, "int32"),
        ([np.ones(2), [1.0]], ValueError, "PyTreeDef"),
        ([np.ones(2)], ValueError, "1 values for 2"),
        ({id(a): np.ones(2), 0: 1.0}, ValueError, "no value for Variable 'b'"),
        (np.ones(2), TypeError, "dict, list or tuple"),
    ]:
        with pytest.raises(error, match=message):
            stack.assign(data)
    assert a.value.tolist() == [0, 0]
    stack.assign({id(b): 4.0, id(a): np.ones(2)})
    assert (a.value.tolist(), b.value) == ([1, 1], 4.0)
    stack.assign([1, 2], check=False)
    assert stack.list_data() == [1, 2]


def test_misuse_is_refused():
    with pytest.raises(TypeError, match="cannot hold another variable"):
        Variable(1).value = Variable(2)
    with pytest.raises(TypeError, match="holds variables, but got int"):
        VariableStack().add(1)
    with VariableStack() as stack, pytest.raises(RuntimeError, match="open already"):
        stack.__enter__()


def test_threads_that_trace_one_variable_at_once_do_not_meet():
    shared, own = Variable(0), [Variable(1), Variable(2)]
    barrier = threading.Barrier(3, timeout=60)

    def work(i):
        def fun(x):
            shared.value = x * own[i].value
            barrier.wait()
            barrier.wait()
            return shared.value

        return compat.eval_shape(fun, np.ones(i + 1), with_stack=True)

    with ThreadPoolExecutor(2) as pool:
        results = pool.map(work, range(2))
        barrier.wait()
        seen, shared.value = shared.value, 7
        barrier.wait()
        for i, (stack, shape) in enumerate(results):
            assert (list(stack.values()), shape.shape) == ([own[i], shared], (i + 1,))
    assert (seen, shared.value) == (0, 7)


def test_tasks_keep_their_own_stacks_and_may_finish_in_any_order():
    shared, hidden = Variable(0), Variable(1.0)
    jitted = jax.jit(lambda x: x * hidden.value)

    async def work(number, pauses):
        with VariableStack() as stack:
            shared.value = number
            for _ in range(pauses):
                await asyncio.sleep(0)
            if number == 2:
                jax.eval_shape(jitted, 1.0)
            return shared.value, list(stack.values())

    async def bystander():
        jax.eval_shape(jitted, 1.0)
        return shared.value

    async def main():
        return await asyncio.gather(work(1, 1), work(2, 3), bystander())

    assert asyncio.run(main()) == [(1, [shared]), (2, [shared, hidden]), 0]


def test_a_task_that_outlives_the_block_that_started_it_writes_for_real():
    variable = Variable(0)

    async def later():
        variable.value += 1

    async def main():
        with VariableStack() as stack:
            variable.value = 5
            task = asyncio.ensure_future(later())
        await task
        return stack

    assert len(asyncio.run(main())) == variable.value == 1
