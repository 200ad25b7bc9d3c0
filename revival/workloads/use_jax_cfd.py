"""jax-cfd: two-dimensional flow by finite volumes and by spectral methods."""

from steps import Numbers, data, main, step

# isort: split
from typing import Any

import jax
import jax.numpy as jnp
import jax_cfd.base as cfd
import numpy as np
from jax import Array
from jax_cfd import spectral


def square() -> Any:
    return cfd.grids.Grid((16, 16), domain=((0, 2 * np.pi), (0, 2 * np.pi)))


def vortices() -> Any:
    along = (
        lambda x, y: jnp.sin(x) * jnp.cos(y) + jnp.sin(2 * y),
        lambda x, y: -jnp.cos(x) * jnp.sin(y),
    )
    return cfd.initial_conditions.initial_velocity_field(along, square())


def energy_after(viscosity: float) -> Array:
    update = cfd.equations.semi_implicit_navier_stokes(1.0, viscosity, 0.02, square())
    return sum(jnp.mean(u.data**2) for u in cfd.funcutils.repeated(update, 5)(vortices()))


@step
def navier_stokes() -> Numbers:
    return energy_after(0.05)


@step
def gradient_by_viscosity() -> Numbers:
    def remaining(viscosity: Array) -> Array:
        return jnp.sum(cfd.diffusion.diffuse(vortices()[0], viscosity).data ** 2)

    return jax.grad(remaining)(0.05)


@step
def project_a_random_field() -> Numbers:
    noise = jax.random.normal(jax.random.PRNGKey(0), (2, 16, 16))
    along = [lambda x, y, each=each: each for each in noise]
    velocity = cfd.pressure.projection(
        cfd.initial_conditions.initial_velocity_field(along, square())
    )
    return velocity[0].data[0, :4], cfd.finite_differences.curl_2d(velocity).data[0, :4]


@step
def spectral_vorticity() -> Numbers:
    equation = spectral.equations.NavierStokes2D(0.05, square(), smooth=True)
    update = spectral.time_stepping.crank_nicolson_rk4(equation, 0.02)
    return jnp.fft.irfftn(cfd.funcutils.repeated(update, 5)(jnp.fft.rfftn(data(16, 16))))[0, :4]


if __name__ == "__main__":
    main()
