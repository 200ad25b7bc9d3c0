"""The one parameter of an op's primitive.

With a single parameter, no static keyword can collide with a name in JAX's own signatures.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

from .results import Results, Spec
from .static import Static
from .structure import Structure


class Level(NamedTuple):
    """One `vmap` around a call. Mapped inputs and all outputs have a leading axis for it."""

    size: Any
    mapped: tuple[bool, ...]

    @property
    def axes(self) -> list[int | None]:
        return [0 if mapped else None for mapped in self.mapped]

    def rows_of(self, values: Sequence[Any]) -> list[Any]:
        """Keep the values of the mapped inputs, with None for the rest."""
        return [value if mapped else None for value, mapped in zip(values, self.mapped)]

    def shared_of(self, values: Sequence[Any]) -> list[Any]:
        """Keep the values of the unmapped inputs, with None for the rest."""
        return [None if mapped else value for value, mapped in zip(values, self.mapped)]

    def merge(self, rows: Sequence[Any], shared: Sequence[Any]) -> list[Any]:
        return [a if mapped else b for a, b, mapped in zip(rows, shared, self.mapped)]


@dataclasses.dataclass(frozen=True, repr=False)
class Call:
    """All that is static about one call. The results are those of one row of the batch."""

    static: Static
    results: Results
    outs_given: bool
    batch: tuple[Level, ...] = ()  # Outermost first.
    is_shard: bool = False  # It runs on one device's shard, and is not split again.
    structure: Structure | None = None  # Of the inputs, unless each is one plain array.
    aliases: tuple[tuple[int, int], ...] = ()  # Of arrays, as the primitive counts them.

    def __repr__(self) -> str:
        parts = [f"{name}={value!r}" for name, value in self.static.values.items()]
        parts += [f"vmap {level.size}" for level in self.batch]
        return f"({', '.join(parts)})"

    def arguments(self, leaves: Sequence[Any]) -> Sequence[Any]:
        """Return the inputs as the caller gave them."""
        return self.like_arguments(self.structure.with_keys(leaves)) if self.structure else leaves

    def like_arguments(self, leaves: Sequence[Any]) -> Sequence[Any]:
        """Give one value per array, such as its tangent, the structure of the inputs."""
        return self.structure.rebuild(leaves) if self.structure else leaves

    def count_arguments(self, leaves: int) -> int:
        return len(self.structure.trees) if self.structure else leaves

    def leaves(self, name: str, source: str, values: Sequence[Any]) -> list[Any]:
        """The reverse of `like_arguments`, for what a rule gave."""
        if self.structure is None:
            return list(values)
        return self.structure.spread(name, f"what {source} returns", values)

    @property
    def keywords(self) -> dict[str, Any]:
        """The keywords for a rule. Passing them on to the op repeats the call."""
        if self.outs_given:
            return {**self.static.values, "outs": self.results.structs()}
        return self.static.values

    @property
    def batched_specs(self) -> list[Spec]:
        sizes = tuple(level.size for level in self.batch)
        return [Spec(sizes + shape, dtype) for shape, dtype in self.results.specs]

    def row_specs(self, inputs: Sequence[Any]) -> list[Spec]:
        """Return the inputs' shapes as the kernel sees them, without the batch axes."""
        depths = [sum(level.mapped[i] for level in self.batch) for i in range(len(inputs))]
        return [Spec(tuple(x.shape[depth:]), x.dtype) for x, depth in zip(inputs, depths)]

    def with_batch(self, batch: tuple[Level, ...]) -> Call:
        return dataclasses.replace(self, batch=batch)

    def without_batch(self) -> Call:
        """Return the call as a kernel that takes the batch axes itself sees it."""
        return self.with_specs(self.batched_specs).with_batch(())

    def with_specs(self, specs: Sequence[Spec]) -> Call:
        return dataclasses.replace(self, results=self.results._replace(specs=tuple(specs)))

    def for_shard(self, output_shapes: Sequence[tuple[int, ...]]) -> Call:
        """Return the call whose outputs, with their batch axes, have these shapes."""
        depth = len(self.batch)
        batch = tuple(
            Level(size, level.mapped) for size, level in zip(output_shapes[0], self.batch)
        )
        specs = tuple(
            Spec(s[depth:], old.dtype) for s, old in zip(output_shapes, self.results.specs)
        )
        return dataclasses.replace(self.with_specs(specs), batch=batch, is_shard=True)

    def peel(self) -> tuple[Level, Call]:
        """Return the outermost level, and the call for one of its rows."""
        return self.batch[0], self.with_batch(self.batch[1:])
