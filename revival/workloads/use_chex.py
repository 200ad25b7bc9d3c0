"""chex: assertions, dataclasses and fakes."""

from steps import Numbers, main, refuses, step

# isort: split
import chex
import jax
import jax.numpy as jnp
import numpy as np
from jax import Array


@step
def dataclass() -> Numbers:
    @chex.dataclass(frozen=True)
    class Particle:
        position: chex.Array
        mass: chex.Scalar

    particle = Particle(position=jax.random.uniform(jax.random.PRNGKey(0), (2,)), mass=2.0)
    return dict(jax.jit(lambda p: p.replace(position=p.position * p.mass))(particle))


@step
def static_assertions() -> Numbers:
    tree = {"a": jnp.ones((2, 3)), "b": None}
    checks = [
        lambda: chex.assert_shape(tree["a"], (2, None)),
        lambda: chex.assert_type(tree["a"], int),
        lambda: chex.assert_trees_all_close(tree, {"a": tree["a"] + 1, "b": None}),
        lambda: chex.assert_tree_no_nones(tree),
    ]
    return [refuses(AssertionError, check) for check in checks]


@step
def placement() -> Numbers:
    sharded = jax.pmap(jnp.sin)(jnp.ones(2))
    checks = [
        lambda: chex.assert_tree_is_on_device(jnp.ones(2), platform="cpu"),
        lambda: chex.assert_tree_is_on_host(np.ones(2)),
        lambda: chex.assert_tree_is_sharded(sharded, devices=jax.devices()),
        lambda: chex.assert_tree_is_sharded(jnp.ones(2), devices=jax.devices()),
    ]
    return [refuses(AssertionError, check) for check in checks]


@step
def trace_counter() -> Numbers:
    double = jax.jit(chex.assert_max_traces(lambda x: 2 * x, n=1))
    return double(1.0), double(2.0), refuses(AssertionError, lambda: double(jnp.ones(2)))


@step
def value_assertions() -> Numbers:
    def logarithm(x: Array) -> Array:
        chex.assert_tree_all_finite(jnp.log(x))
        return jnp.log(x)

    checked = chex.chexify(jax.jit(logarithm), async_check=False)
    return checked(jnp.array(2.0)), refuses(AssertionError, lambda: checked(jnp.array(-2.0)))


@step
def fakes() -> Numbers:
    with chex.fake_pmap_and_jit():
        shares = jax.pmap(lambda x: x / jax.lax.psum(x, "i"), "i")(jnp.arange(1.0, 5.0))
        return shares, jax.jit(lambda x: 1 if x > 0 else -1)(jnp.array(3.0))


if __name__ == "__main__":
    main()
