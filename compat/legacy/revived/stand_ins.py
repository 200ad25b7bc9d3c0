"""Names that JAX still has, and has given to something narrower or to something else."""

from __future__ import annotations

import functools
from typing import Any

import jax

from ..._dispatch.choices import optional
from ..._mirror.lookup import ABSENT
from .. import answers
from ..like import wanted

_AD = "jax.interpreters.ad"
_LinearizeTracer = optional(
    "tracers of grad", "jax._src.interpreters.ad:LinearizeTracer", since=(0, 4, 36)
)


def JVPTracer(own: type) -> type:
    """From 0.7, `grad` has tracers of another class, and old code tells it by this one."""
    is_old = (wanted.release() or (0, 7)) < (0, 7)
    return _for_both(own) if is_old and _LinearizeTracer is not None else own


@functools.cache
def _for_both(own: type) -> type:
    def is_instance(cls: type, value: Any) -> bool:
        if cls is not both:  # A subclass of old code's.
            return type.__instancecheck__(cls, value)
        return isinstance(value, (own, _LinearizeTracer))

    members = {
        "__instancecheck__": is_instance,
        "__eq__": lambda cls, other: cls is other or (cls is both and other is own),
        "__hash__": lambda cls: type.__hash__(own if cls.__base__ is own else cls),
    }
    Meta = type("Meta", (type(own),), members)
    both: type = Meta(own.__name__, (own,), {"__slots__": (), "__module__": own.__module__})
    return both


class _BothMeanings:
    def __init__(self, own: Any) -> None:
        vars(self).update(vars(own))

    def __getattr__(self, name: str) -> Any:
        found = vars(jax.interpreters.ad).get(name, ABSENT)
        found = answers.missing(f"{_AD}.{name}") if found is ABSENT else found
        if found is ABSENT:
            raise AttributeError(f"jax.ad has no attribute {name!r}")
        return JVPTracer(found) if name == "JVPTracer" else found


def ad(own: Any) -> Any:
    """It stood for `jax.interpreters.ad`, and from 0.10 is a namespace of other names."""
    return own if own is vars(jax.interpreters).get("ad") else _BothMeanings(own)
