import dataclasses

import jax
import jax.numpy as jnp
import pytest

import compat


def slotted():
    class Box:
        __slots__ = ("held",)

        def __init__(self, held):
            self.held = held

    return Box


def dataclass():
    return dataclasses.make_dataclass("Box", ["held"])


def filling_its_dict():
    class Box:
        def __init__(self, value):
            vars(self).update({"held": value})

    return Box


def pytree():
    Box = slotted()
    jax.tree_util.register_pytree_node(Box, lambda box: ([box.held], None), lambda _, x: Box(*x))
    return Box


@pytest.mark.parametrize("make", [slotted, dataclass, filling_its_dict, pytree])
def test_a_registered_box_is_a_variable(make):
    Box = make()
    older = Box(2.0)
    for _ in range(2):
        assert compat.register_variable_type(Box, "held") is Box
    newer, created = Box(3.0), []

    def fun(argument, x):
        created.append(Box(x))
        argument.held = argument.held + older.held * created[-1].held

    stack, _ = compat.eval_shape(fun, newer, 1.0, with_stack=True)
    assert (list(stack), list(stack.writes)) == ([id(newer), id(older)], [id(newer)])
    assert created[0].held == jax.ShapeDtypeStruct((), jnp.float32)
    state, _ = compat.functionalize(fun)(stack.dict_data(), newer, 10.0)
    assert (state[id(newer)], newer.held) == (23.0, 3.0)


def test_subclasses_that_declare_the_slot_again_are_covered():
    Box = slotted()
    before = type("Before", (Box,), {"__slots__": ("held",)})(1)
    compat.register_variable_type(Box, "held")
    after = type("After", (Box,), {"__slots__": ("held",)})(2)
    with compat.VariableStack() as stack:
        before.held = after.held
    assert stack.list_data() == [2, 1]


def test_a_box_keeps_its_default_and_its_errors():
    class Box:
        held = "default"

    box = compat.register_variable_type(Box, "held")()
    box.held = 1
    del box.held
    assert box.held == "default"
    box = compat.register_variable_type(dataclass(), "held")(1)
    del box.held
    assert not hasattr(box, "held")


def test_a_wrong_registration_is_refused():
    class Computed:
        value = property(lambda self: self._value)

    for arguments, error, message in [
        ((Computed, "value"), TypeError, "Name the attribute behind it"),
        ((Computed, "_valeu"), TypeError, "Check the spelling"),
        ((slotted(), "value"), TypeError, "no slot 'value'"),
        ((Computed(), "_value"), TypeError, "takes a class"),
        ((compat.Variable, "name"), ValueError, "registered already"),
    ]:
        with pytest.raises(error, match=message):
            compat.register_variable_type(*arguments)


def test_a_guard_is_lifted_only_where_writes_are_safe():
    class Guarded(dataclass()):
        def check(self):
            raise RuntimeError("not now")

        def set(self, value):
            self.check()
            self.held = value

    with pytest.raises(TypeError, match="guard must name a method"):
        compat.register_variable_type(Guarded, "held", guard="chekc")
    box = compat.register_variable_type(Guarded, "held", guard="check")(1)
    assert compat.eval_shape(box.set, 2.0, with_stack=True)[0].writes == {id(box): box}
    with pytest.raises(RuntimeError, match="not now"):
        box.set(2)
