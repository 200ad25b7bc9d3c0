"""Products with a matrix that is drawn as it is used, on the CPU.

Each line of the matrix has its own stream of L'Ecuyer's generator (Math. Comp. 65, 1996), seeded
with the seed plus the line's number. The stream gives the place of the line's first entry, and then
by turns an entry's weight and the gap to the next.
"""

from __future__ import annotations

from typing import Any

import numba
import numpy as np

# The offset of each word's seed, and the word's mask and three shifts.
WORDS = ((1, 0xFFFFFFFE, 13, 19, 12), (7, 0xFFFFFFF8, 2, 25, 4), (15, 0xFFFFFFF0, 3, 11, 17))
LEAST_UNIFORM = 1e-10  # For the logarithm of the Box-Muller transform.
_BITS = 0xFFFFFFFF


@numba.njit(inline="always")
def _stirred(word: int, constants: tuple[int, ...]) -> int:
    _, mask, up, down, shift = constants
    return (((word & mask) << shift) & _BITS) ^ ((((word << up) & _BITS) ^ word) >> down)


@numba.njit
def _draw(state: tuple[int, int, int]) -> tuple[tuple[int, int, int], Any]:
    a, b, c = (
        _stirred(state[0], WORDS[0]),
        _stirred(state[1], WORDS[1]),
        _stirred(state[2], WORDS[2]),
    )
    return (a, b, c), np.uint32(a ^ b ^ c)


def kernel_for(distribution: str, events: bool, by_output: bool) -> Any:
    is_uniform, is_normal = distribution == "uniform", distribution == "normal"

    def product(vector: Any, weights: Any, longest_gap: Any, seed: Any, out: Any) -> None:
        if longest_gap[()] < 1:
            raise ValueError("conn_prob must be more than 0.")
        real, gaps = out.dtype.type, np.uint32(longest_gap[()])
        first, second = weights[0][()], weights[-1][()]
        lines, length = (out.size, vector.size) if by_output else (vector.size, out.size)
        for line in range(lines):
            if events and not by_output and vector[line] == 0:
                continue
            start = np.int64(seed[()]) + line
            state = (
                (start + WORDS[0][0]) & _BITS,
                (start + WORDS[1][0]) & _BITS,
                (start + WORDS[2][0]) & _BITS,
            )
            state, bits = _draw(state)
            place = np.int64(np.uint32(bits % gaps))
            while place < length:
                weight = first
                if is_uniform or is_normal:
                    state, bits = _draw(state)
                    unit = real(bits) * real(2.0**-32)
                    weight = first + unit * (second - first)
                    if is_normal:
                        state, bits = _draw(state)
                        angle = real(2 * np.pi) * (real(bits) * real(2.0**-32))
                        radius = np.sqrt(real(-2) * np.log(max(unit, real(LEAST_UNIFORM))))
                        weight = first + second * radius * np.sin(angle)
                source, target = (place, line) if by_output else (line, place)
                if not events:
                    out[target] += weight * vector[source]
                elif vector[source] != 0:
                    out[target] += weight
                state, bits = _draw(state)
                place += np.int64(np.uint32(bits % gaps)) + 1

    return product
