"""jax-md: energies, neighbour lists and dynamics of a small periodic system."""

from steps import Numbers, data, main, step

# isort: split
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax_md import energy, minimize, quantity, simulate, space

BOX = 4.8


def system() -> Any:
    grid = np.stack(np.meshgrid(np.arange(4), np.arange(4)), -1).reshape(16, 2)
    return (*space.periodic(BOX), jnp.asarray(1.2 * grid + 0.5 + 0.05 * data(16, 2), "float32"))


def advance(update: Any, state: Any) -> Any:
    return jax.lax.fori_loop(0, 20, lambda _, state: update(state), state)


@step
def energy_and_forces() -> Numbers:
    displacement, _, positions = system()
    potential = energy.lennard_jones_pair(displacement)
    return jax.jit(potential)(positions), jax.jit(quantity.force(potential))(positions)[:2]


@step
def neighbour_list() -> Numbers:
    displacement, _, positions = system()
    finder, potential = energy.soft_sphere_neighbor_list(displacement, BOX, sigma=1.3)
    neighbours = finder.allocate(positions)
    return jax.jit(lambda x: potential(x, neighbours.update(x)))(positions + 0.3), (
        neighbours.idx < 16
    ).sum()


@step
def relax() -> Numbers:
    displacement, shift, positions = system()
    start, update = minimize.fire_descent(energy.soft_sphere_pair(displacement, sigma=1.4), shift)
    return advance(update, start(positions)).position[:2]


@step
def thermostats() -> Numbers:
    displacement, shift, positions = system()
    potential, results = energy.lennard_jones_pair(displacement), []
    for thermostat in (simulate.nvt_nose_hoover, simulate.nvt_langevin):
        start, update = thermostat(potential, shift, 0.002, 0.5)
        results.append(advance(update, start(jax.random.PRNGKey(0), positions)).momentum[:2])
    return results


if __name__ == "__main__":
    main()
