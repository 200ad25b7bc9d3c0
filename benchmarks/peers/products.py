"""The peers' sparse and event products, with the arguments of brainpy's ``csrmv``."""

from __future__ import annotations

from ..sparse import Product


def brainevent() -> tuple[Product, Product]:
    from brainevent import binary_csrmv, csrmv

    return csrmv, binary_csrmv


def brainpy() -> tuple[Product, Product]:
    from brainpy import math

    return math.sparse.csrmv, math.event.csrmv
