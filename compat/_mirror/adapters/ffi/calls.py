"""ffi_call, in its older form that takes the operands and its newer one that returns a function."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Sequence
from typing import Any

from ... import vmap_methods
from ...keywords import Function

_DEFAULTS = {
    "has_side_effect": False,
    "input_layouts": None,
    "output_layouts": None,
    "input_output_aliases": None,
    "custom_call_api_version": 4,
    "legacy_backend_config": None,
}


def ffi_call(original: Function | None) -> Function:
    known = set(inspect.signature(original).parameters) if original else set()
    # Any option of a release newer than this list is an option too, and no attribute.
    option_names = {*_DEFAULTS, *known} - {"args", "kwargs"}

    def prepare(target: str, results: Any, method: str, options: dict[str, Any]) -> Function:
        if original is not None and known.issuperset(options):
            if "vmap_method" in known:
                return original(target, results, vmap_method=method, **options)
            if method in ("sequential", "legacy_vectorized"):  # 0.4.31 to 0.4.34.
                vectorized = method != "sequential"
                return functools.partial(
                    original, target, results, vectorized=vectorized, **options
                )
        from .foreign_call import foreign_function

        return foreign_function(target, results, method, **{**_DEFAULTS, **options})

    def ffi_call(
        target_name: str,
        result_shape_dtypes: Any | Sequence[Any],
        *operands: Any,
        vectorized: bool | None = None,
        vmap_method: str | None = None,
        **keywords: Any,
    ) -> Any:
        """Return a function that calls a handler, or call it if given operands or attributes."""
        method = vmap_methods.choose("ffi_call", vectorized, vmap_method)
        attributes = {k: v for k, v in keywords.items() if k not in option_names}
        options = {k: v for k, v in keywords.items() if k in option_names}
        function = prepare(target_name, result_shape_dtypes, method, options)
        return function(*operands, **attributes) if operands or attributes else function

    return ffi_call if original is None else functools.wraps(original)(ffi_call)
