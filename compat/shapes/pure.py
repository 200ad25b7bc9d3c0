"""Functions over variables, as pure functions over explicit state."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax

from ..variables import VariableStack, get_value, is_variable, late_rules, values
from ..variables.box_types import describe
from ..variables.frames import Frame
from .arguments import Argnames, Argnums, flatten_result, split_arguments
from .evaluation import trace
from .state import State


class PureFunction:
    """What `functionalize` returns: `pure(state, *args, **kwargs)` gives `(state, result)`."""

    def __init__(self, fun: Callable[..., Any]) -> None:
        if not callable(fun):
            raise TypeError(f"functionalize takes a function, but got {type(fun).__name__}.")
        self._fun = fun
        # Not functools.wraps: JAX would follow it to a signature that lacks the state.
        self.__name__ = getattr(fun, "__name__", type(fun).__name__)

    def __repr__(self) -> str:
        return f"functionalize({self._fun!r})"

    def init(
        self,
        /,
        *args: Any,
        static_argnums: Argnums = (),
        static_argnames: Argnames = (),
        **kwargs: Any,
    ) -> State:
        """Return the current values of the variables that a call with these arguments touches.

        The arguments are those of `eval_shape`, and nothing is computed.
        """
        leaves, call = split_arguments(self._fun, args, kwargs, static_argnums, static_argnames)
        stack = VariableStack()
        # A variable that the first call creates and keeps is state to the second.
        for _ in range(2):
            frame = Frame(stack._record, abstract=True)
            trace(call, leaves, frame)
            if not frame.has_survivors:
                break
        return State((variable, _initial_value(variable)) for variable in stack.values())

    def __call__(self, state: Any, /, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
        if isinstance(state, State):
            by_id = {id(variable): value for variable, value in state.items()}
            late_rules.watch(state.tree_flatten()[1])
        elif type(state) is dict and all(isinstance(key, int) for key in state):
            by_id = state
        else:
            raise TypeError(
                f"{self!r} takes the state first, from its init() or a stack's dict_data(), "
                f"but got {type(state).__name__}."
            )
        with Frame(state=by_id) as frame:
            results, structure = flatten_result(late_rules.call_marked(self._fun, args, kwargs))
            by_id = {**by_id, **{id(variable): value for variable, value in frame.changes()}}
        result = structure.unflatten(results)
        if isinstance(state, State):
            return State.tree_unflatten(state.tree_flatten()[1], by_id.values()), result
        return by_id, result


def _initial_value(variable: Any) -> Any:
    value = get_value(variable)
    for leaf in values.leaves(value):
        if isinstance(leaf, jax.ShapeDtypeStruct):
            raise ValueError(
                f"{describe(variable)} has a shape and no data, as when it is created in a trace. "
                "Create it beforehand, or under `with jax.ensure_compile_time_eval():`."
            )
        if is_variable(leaf):
            raise TypeError(
                f"{describe(variable)} holds other variables, so it cannot be part of a state. "
                "Keep them in a plain list or dict."
            )
    return values.private_copy(value)


def functionalize(fun: Callable[..., Any]) -> PureFunction:
    """Turn a function that uses variables into a pure one, for `jit`, `scan`, `grad` and `vmap`.

    `state = pure.init(*args)` collects the variables' values. `pure(state, *args)` runs `fun` on
    those values and returns `(new_state, result)`; the variables stay as they were.
    `new_state.commit()` writes to them. Touching a variable that the state lacks is an error.
    """
    return PureFunction(fun)
