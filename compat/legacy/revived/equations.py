"""What interpreters of jaxprs read: primitives' attributes, and the parameters of equations."""

from __future__ import annotations

import contextvars
import functools
import sys
from collections.abc import Callable, Iterator, Mapping
from types import FrameType
from typing import Any

import jax
import numpy as np
from jax import lax

from ..._dispatch.choices import first_found, optional
from ..._dispatch.primitives import Primitive
from ..._mirror.lookup import ABSENT
from ..._mirror.resolve import find
from ..._names import behaviour
from ..._names.behaviour.parameters import ADDED, CALLS, sample
from ..._python.fetches import is_unpacking
from ..hooks import Entry, Swap
from ..insiders import is_insider
from ..like import wanted

_core = first_found("module of jaxprs", "jax._src:core")
_WrappedFun = first_found("wrapped functions", "jax._src.linear_util:WrappedFun")
_flat_trees = optional("flat trees", "jax._src.lax.control_flow.loops:ft", since=(0, 11))

Params = Mapping[str, Any]
_is_sampling = contextvars.ContextVar("is_sampling", default=False)


class PrimitiveMembers:
    map_primitive = False

    def def_custom_bind(self: Any, bind: Callable[..., Any]) -> Callable[..., Any]:
        self.bind = bind
        return bind


def _scan_counts(params: Params) -> list[int]:
    return [len(part) for part in params["ft_in"].unpack()]


# By primitive: each parameter that it has lost, from those that it has.
_LOST: dict[str, dict[str, Callable[[Params], Any]]] = {
    "scan": {
        "num_consts": lambda params: _scan_counts(params)[0],
        "num_carry": lambda params: _scan_counts(params)[1],
        "linear": lambda params: (False,) * len(params["jaxpr"].in_avals),
        "_split_transpose": lambda params: False,
    },
    "cond": {"linear": lambda params: (False,) * len(params["branches"][0].in_avals)},
    "jit": {"resource_env": lambda params: None},
    "pjit": {"resource_env": lambda params: None},
    "custom_jvp_call": {"jvp_jaxpr_thunk": lambda params: params["jvp_jaxpr_fun"].call_wrapped},
    "custom_vjp_call": {"fun_jaxpr": lambda params: params["call_jaxpr"]},
    "device_put": {"device": lambda p: p["devices"][0], "src": lambda p: p["srcs"][0]},
}

_GAINERS = CALLS.keys() - _LOST.keys()
# While a release is wanted, the class of the equations that hide what came after it.
_hiding: dict[str, type] = {}


class _Parameters(dict[str, Any]):
    """An equation's parameters. A lost one can be read, but is not among them."""

    __slots__ = ("_primitive",)
    _primitive: str

    def __missing__(self, name: str) -> Any:
        return _LOST[self._primitive][name](self)

    def copy(self) -> dict[str, Any]:
        return _with_lost(self._primitive, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def _with_lost(primitive: str, params: Params) -> dict[str, Any]:
    found = _Parameters(params)
    found._primitive = primitive
    return found


def lost_parameters() -> Iterator[Swap]:
    own = _core.JaxprEqn.__init__

    jit_p = find("jax.extend.core.primitives.jit_p")
    jit = "".join(jit_p.name)  # As plain text, which is quicker to look up.

    @functools.wraps(own)
    def initialise(self: Any, /, *args: Any, **kwargs: Any) -> None:
        own(self, *args, **kwargs)
        name = jit if self.primitive is jit_p else self.primitive.name
        if name in _LOST:
            self.params = _with_lost(name, self.params)
        elif _hiding and name in _GAINERS and "bind" in vars(self.primitive):
            self.params = {**_defaults.get(name, {}), **self.params}
            self.__class__ = _hiding["class"]

    yield Swap(_core.JaxprEqn, "__init__", initialise)
    for primitive in (lax.scan_p, lax.cond_p, jit_p):
        yield Swap(primitive, "bind", _taking_lost(primitive))


def _is_old_code(frame: FrameType) -> bool:
    # Our own sample may reach `bind` through a wrapper that old code has put on it.
    return not (is_insider(frame) or _is_sampling.get())


def _taking_lost(primitive: Any) -> Callable[..., Any]:
    own = primitive.bind

    def bind(*args: Any, **params: Any) -> Any:
        if _is_old_code(sys._getframe(1)):
            params = _as_now(primitive.name, len(args), params)
        return own(*args, **params)

    return bind


def _as_now(primitive: str, inputs: int, params: dict[str, Any]) -> dict[str, Any]:
    if primitive == "scan" and _flat_trees is not None and "num_carry" in params:
        consts, carry = params["num_consts"], params["num_carry"]
        outputs = len(params["jaxpr"].out_avals)
        counts = {
            "ft_in": (consts, carry, inputs - consts - carry),
            "ft_out": (carry, outputs - carry),
        }
        for name, sizes in counts.items():
            params[name] = _flat_trees.pack(tuple(map(_flat_trees.nones, sizes)))
    present = _parameters_now(primitive)
    if primitive in ("jit", "pjit"):
        # Code that adds inputs or outputs knows to add shardings, and not layouts.
        params = {**present, **params}
        for end in ("in", "out"):
            if len(params.get(f"{end}_layouts", ())) != (count := len(params[f"{end}_shardings"])):
                params[f"{end}_layouts"] = (None,) * count
    kept = {
        name: v for name, v in params.items() if name in present or name not in _LOST[primitive]
    }
    return {"_split_transpose": False, **kept} if "_split_transpose" in present else kept


@functools.cache
def _parameters_now(primitive: str) -> dict[str, Any]:
    # With this file's name, so that it sees JAX as it is.
    code = compile(sample("jit" if primitive == "pjit" else primitive), __file__, "eval")
    token = _is_sampling.set(True)
    try:
        with _core.eval_context():
            return dict(eval(code, {"jax": jax, "np": np}))
    finally:
        _is_sampling.reset(token)


# By primitive, once old code has needed them.
_defaults: dict[str, dict[str, Any]] = {}


def _added_defaults(primitive: str) -> dict[str, Any]:
    if primitive not in _defaults:
        present = _parameters_now(primitive)
        _defaults[primitive] = {name: value for name, value in ADDED.items() if name in present}
    return _defaults[primitive]


def without_added(primitive: Any, params: Params) -> dict[str, Any]:
    """Leave out what an old rule would refuse, and `bind` will put back."""
    if primitive.name in _LOST:
        return _with_lost(primitive.name, params)
    added = _added_defaults(primitive.name) if _binds_leniently(primitive) else {}
    return {
        name: value
        for name, value in params.items()
        if added.get(name, ABSENT) is not value or _was_there(f"{primitive.name}_p.{name}")
    }


def with_added(primitive: Any, params: Params) -> Params:
    return {**_added_defaults(primitive.name), **params} if _binds_leniently(primitive) else params


def _was_there(parameter: str) -> bool:
    like = wanted.release()
    return bool(like and parameter in behaviour.rows() and behaviour.is_past(parameter, like))


def hiding_added() -> Iterator[Entry]:
    """Interpreters pass an equation's parameters as keywords, to rules that know only the old."""
    slot = _core.JaxprEqn.params

    def read(self: Any) -> Any:
        params = slot.__get__(self)
        is_old = not is_insider(sys._getframe(1)) and wanted.release()
        return without_added(self.primitive, params) if is_old else params

    # Only the equations that need it pay for the property.
    members = {"__slots__": (), "params": property(read, slot.__set__)}
    yield Entry(_hiding, "class", type("JaxprEqn", (_core.JaxprEqn,), members))


def _binds_leniently(primitive: Any) -> bool:
    return primitive.name in _GAINERS and "bind" in vars(primitive)


def added_parameters() -> Iterator[Swap]:
    def with_defaults(primitive: Any) -> Callable[..., Any]:
        own = primitive.bind

        def bind(*args: Any, **params: Any) -> Any:
            if _is_old_code(sys._getframe(1)):
                params = {**_added_defaults(primitive.name), **params}
                if primitive.name == "top_k" and "axis" in _parameters_now("top_k"):
                    params.setdefault("axis", np.ndim(args[0]) - 1)
            elif hidden := _defaults.get(primitive.name):  # JAX may be calling old code's partial.
                params = {**hidden, **params}
            return own(*args, **params)

        return bind

    for name in _GAINERS:
        if (primitive := find(f"jax.lax.{name}_p")) is not ABSENT:
            yield Swap(primitive, "bind", with_defaults(primitive))


class _BindParameters(dict[Any, Any]):
    """What `get_bind_params` gives now. Unpacked, it is the pair that it gave before."""

    __slots__ = ("_primitive",)
    _primitive: Any

    def _pair(self) -> tuple[list[Any], dict[str, Any]]:
        params = without_added(self._primitive, self)
        return list(params.pop("subfuns", ())), params

    def __iter__(self) -> Iterator[Any]:
        return iter(self._pair()) if is_unpacking(sys._getframe(1)) else super().__iter__()

    def __missing__(self, key: Any) -> Any:
        return self._pair()[key] if key in (0, 1) else self._pair()[1][key]


def bind_parameters_as_pair() -> Iterator[Swap]:
    def as_both(own: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(own)
        def get_bind_params(self: Any, params: Any) -> Any:
            if is_insider(sys._getframe(1)):
                return own(self, params)
            found = _BindParameters(own(self, params))
            found._primitive = self
            return found

        return get_bind_params

    def bind(self: Any, *args: Any, **params: Any) -> Any:
        if count := sum(type(each) is _WrappedFun for each in args):
            args, params = args[count:], {**params, "subfuns": args[:count]}
        return Primitive.bind(self, *args, **params)

    for owner in (Primitive, *Primitive.__subclasses__()):
        if owner.__module__.startswith("jax.") and "get_bind_params" in vars(owner):
            yield Swap(owner, "get_bind_params", as_both(owner.get_bind_params))
            if owner is not Primitive and "bind" not in vars(owner):
                yield Swap(owner, "bind", bind)
