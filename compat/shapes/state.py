"""The values of some variables, as a pytree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from jax import tree_util

from ..variables import is_variable, set_value
from ..variables.box_types import describe, stored_value
from ..variables.values import ordered_like


class _Owners:
    """The static half of a `State`. Boxes may define `==`, so they are compared by identity."""

    def __init__(self, variables: Iterable[Any]) -> None:
        self.variables = tuple(variables)
        self.ids = tuple(map(id, self.variables))
        self.index = {key: i for i, key in enumerate(self.ids)}
        self._hash = hash(self.ids)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, _Owners) and self.ids == other.ids)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Owners, (self.variables,)

    def __deepcopy__(self, memo: dict[int, Any]) -> _Owners:
        # A copy of a state is for the same variables, unless they have just been copied too.
        return _Owners(memo.get(id(variable), variable) for variable in self.variables)

    def __repr__(self) -> str:
        return ", ".join(map(describe, self.variables))


@tree_util.register_pytree_node_class
class State:
    """An immutable pytree with a value for each of some variables: `state[variable]`.

    `PureFunction.init` makes one. Its leaves are in order of first use, so every process builds
    the same program. `a | b` has the variables of both, with the values of `b` where they meet.

    Args:
        pairs: Variables, each with its value.
    """

    def __init__(self, pairs: Iterable[tuple[Any, Any]] = ()) -> None:
        by_id = {id(variable): (variable, value) for variable, value in pairs}
        for variable, _ in by_id.values():
            if not is_variable(variable):
                raise TypeError(f"A State is keyed by variables, not {type(variable).__name__}.")
        self._owners = _Owners(variable for variable, _ in by_id.values())
        self._values = tuple(value for _, value in by_id.values())

    def __getitem__(self, variable: Any) -> Any:
        return self._values[self._index(variable)]

    def __contains__(self, variable: Any) -> bool:
        return id(variable) in self._owners.index

    def __iter__(self) -> Iterator[Any]:
        return iter(self._owners.variables)

    def __len__(self) -> int:
        return len(self._values)

    def __or__(self, other: State) -> State:
        if not isinstance(other, State):
            return NotImplemented
        return State([*self.items(), *other.items()])

    def __repr__(self) -> str:
        pairs = ", ".join(f"{describe(variable)}: {value!r}" for variable, value in self.items())
        return f"State({pairs})"

    def items(self) -> list[tuple[Any, Any]]:
        """Return each variable with its value in this state."""
        return list(zip(self._owners.variables, self._values))

    def replace(self, variable: Any, value: Any) -> State:
        """Return a state with another value for one of the variables."""
        values = list(self._values)
        values[self._index(variable)] = value
        return self.tree_unflatten(self._owners, values)

    def select(self, *which: Any) -> State:
        """Return the part for some variables, each named by itself or by its class."""
        classes = tuple(x for x in which if isinstance(x, type))
        chosen = {self._index(x) for x in which if not isinstance(x, type)}
        pairs = enumerate(self.items())
        return State(pair for i, pair in pairs if i in chosen or isinstance(pair[0], classes))

    def commit(self) -> None:
        """Write each value to its variable."""
        for variable, value in self.items():
            set_value(variable, ordered_like(stored_value(variable), value))

    def _index(self, variable: Any) -> int:
        if variable not in self:
            what = describe(variable) if is_variable(variable) else repr(variable)
            raise KeyError(f"{what} is not among this state's {len(self)} variables.")
        return self._owners.index[id(variable)]

    def tree_flatten(self) -> tuple[tuple[Any, ...], _Owners]:
        return self._values, self._owners

    @classmethod
    def tree_unflatten(cls, owners: _Owners, values: Iterable[Any]) -> State:
        state = object.__new__(cls)
        state._owners, state._values = owners, tuple(values)
        return state
