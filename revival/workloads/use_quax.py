"""quax: array-like types of one's own, through unchanged JAX functions."""

from steps import Numbers, data, main, step

# isort: split
from typing import Any

import equinox as eqx
import jax
import jax.numpy as jnp
import quax
from jax import Array
from quax.examples import lora, zero


@step
def own_type() -> Numbers:
    class Scaled(quax.ArrayValue):
        unit: Array
        scale: Array

        def aval(self) -> Any:
            return jax.core.ShapedArray(self.unit.shape, self.unit.dtype)

        def materialise(self) -> Array:
            return self.unit * self.scale

    @quax.register(jax.lax.mul_p)
    def _(x: Scaled, y: Scaled) -> Scaled:
        return Scaled(x.unit * y.unit, x.scale * y.scale)

    x = Scaled(jnp.asarray(data(3)), jnp.array(2.0))
    square = quax.quaxify(lambda x: x * x)(x)
    return square.unit, square.scale, quax.quaxify(jnp.sin)(x)


@step
def low_rank_adaptation() -> Numbers:
    first, second = jax.random.split(jax.random.PRNGKey(0))
    model = lora.loraify(eqx.nn.MLP(3, 2, 4, 1, key=first), rank=2, key=second)
    gradient = eqx.filter_value_and_grad(lambda m: quax.quaxify(m)(jnp.asarray(data(3))).sum())
    value, grads = eqx.filter_jit(gradient)(model)
    return value, grads.layers[1].weight.b


@step
def symbolic_zeros() -> Numbers:
    nothing = zero.Zero((3,), jnp.float32)
    product = quax.quaxify(jnp.multiply)(nothing, jnp.ones(3))
    return isinstance(product, zero.Zero), quax.quaxify(jnp.add)(nothing, jnp.asarray(data(3)))


if __name__ == "__main__":
    main()
