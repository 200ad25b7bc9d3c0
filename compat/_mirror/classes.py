"""Classes whose constructor or static methods changed.

Rules test ``type(t) is ad.Zero``, which only JAX's very class passes, and call
``ad.Zero.from_value``, which that class may lack. One object cannot serve both without a change to
JAX. So the mirror looks at what its caller does with the name, and hands out a stand-in only where
JAX's class would fail and no ``is`` can follow. Instances are always of JAX's class.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from types import CodeType, FrameType
from typing import Any

from .._python.bytecode import (
    COMPARED,
    ESCAPES,
    Attribute,
    Call,
    global_that_holds,
    uses_of_fetched,
)
from .._python.confinement import confine
from .._python.lazy_imports import HAS_LAZY_IMPORTS, RESOLVERS, note_resolver

Arguments = tuple[tuple[Any, ...], dict[str, Any]]


class AdaptedClass:
    """JAX's class ``own``, with the static methods that it lacks as ``members``.

    ``arguments`` turns any release's call of the constructor into this release's, and
    ``takes(positional, keywords)`` says whether a call of that form is right as it stands.
    ``is_instance`` answers `isinstance`, where JAX's class would give another answer than it did.
    """

    def __init__(
        self,
        own: type,
        *,
        members: Mapping[str, Callable[..., Any]] | None = None,
        arguments: Callable[..., Arguments] | None = None,
        takes: Callable[[int, tuple[str, ...]], bool] = lambda positional, keywords: False,
        is_instance: Callable[[object], bool] | None = None,
    ) -> None:
        self.own = own
        self.members = dict(members or {})
        self.arguments = arguments
        self._takes = takes
        self._stand_in = _stand_in(own, self.members, arguments, is_instance)
        self._has_own_test = is_instance is not None
        self._choose = functools.lru_cache(maxsize=1024)(self._choose_for)

    def for_use_in(self, frame: FrameType) -> type:
        """Return the class for the expression or import that a frame is evaluating."""
        if HAS_LAZY_IMPORTS:
            note_resolver(frame)
        chosen, name = self._choose(frame.f_code, frame.f_lasti)
        if name:
            confine(frame.f_globals, name, chosen, self.for_use_in)
        return chosen

    def _choose_for(self, code: CodeType, offset: int) -> tuple[type, str | None]:
        """Return the class, and the global that will hold it if it is the stand-in."""
        uses = uses_of_fetched(code, offset)
        if ESCAPES in uses or (code, offset) in RESOLVERS or not any(map(self._fails, uses)):
            return self.own, None
        return self._stand_in, global_that_holds(code, offset)

    def _fails(self, use: object) -> bool:
        if use == COMPARED:
            return self._has_own_test
        if isinstance(use, Call) and self.arguments:
            return use.positional is None or not self._takes(use.positional, use.keywords)
        return isinstance(use, Attribute) and use.name in self.members


def _stand_in(
    own: type,
    members: Mapping[str, Callable[..., Any]],
    arguments: Callable[..., Arguments] | None,
    is_instance: Callable[[object], bool] | None,
) -> type:
    metaclass: Any = type(own)

    class StandIn(metaclass):
        def __call__(cls, *args: Any, **kwargs: Any) -> Any:
            if arguments:
                args, kwargs = arguments(*args, **kwargs)
            return own(*args, **kwargs)

        def __getattribute__(cls, name: str) -> Any:
            if name in members:
                return members[name]
            return super().__getattribute__(name) if name.startswith("__") else getattr(own, name)

        def __instancecheck__(cls, instance: object) -> bool:
            return is_instance(instance) if is_instance else isinstance(instance, own)

        def __subclasscheck__(cls, subclass: type) -> bool:
            return subclass is cls or issubclass(subclass, own)

        # It must find JAX's entries in tables of handlers, and be found by JAX as a key there.
        def __eq__(cls, other: object) -> bool:
            return other is cls or other is own

        def __hash__(cls) -> int:
            return hash(own)

    described = {"__module__": own.__module__, "__doc__": own.__doc__, "__slots__": ()}
    return type.__new__(StandIn, own.__name__, (own,), described)
