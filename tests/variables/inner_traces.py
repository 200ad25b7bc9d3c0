"""Each way to have JAX trace a function of one scalar, with a cache where JAX has one."""

import jax
import numpy as np
from jax import lax


def cond(f):
    def other(x):
        return x

    return lambda x: lax.cond(True, f, other, x)


def switch(f):
    return lambda x: lax.switch(1, [abs, f, abs], x)


def scan(f):
    def body(x, _):
        return f(x), None

    return lambda x: lax.scan(body, x, None, length=1)[0]


def while_loop(f):
    def proceed(carry):
        return carry[0] < 1

    def body(carry):
        return carry[0] + 1, f(carry[1])

    return lambda x: lax.while_loop(proceed, body, (0, x))[1]


def fori_loop(f):
    def body(_, x):
        return f(x)

    return lambda x: lax.fori_loop(0, 1, body, x)


def custom_jvp(f):
    wrapped = jax.custom_jvp(f)
    wrapped.defjvp(lambda primals, tangents: (f(*primals), *tangents))
    return jax.jit(wrapped)


def custom_vjp(f):
    wrapped = jax.custom_vjp(f)
    wrapped.defvjp(lambda x: (f(x), None), lambda _, g: (g,))
    return jax.jit(wrapped)


def jit_without_arguments(f):
    jitted = jax.jit(lambda: f(np.float32(1)))
    return lambda x: x * jitted()


def jit_in_a_mesh(f):
    jitted, mesh = jax.jit(f), jax.sharding.Mesh(np.array(jax.devices()[:1]), "i")

    def call(x):
        with mesh:
            return jitted(x)

    return call


def nested_jit(f):
    inner = jax.jit(f)
    return jax.jit(lambda x: inner(x))


def vmap_of_jit(f):
    mapped = jax.vmap(jax.jit(f))
    return lambda x: mapped(x[None])[0]


def jvp_of_jit(f):
    jitted = jax.jit(f)
    return lambda x: jax.jvp(jitted, (x,), (x,))[0]


WRAPPERS = [
    jax.jit,
    jax.checkpoint,
    cond,
    switch,
    scan,
    while_loop,
    fori_loop,
    custom_jvp,
    custom_vjp,
    jit_without_arguments,
    jit_in_a_mesh,
    nested_jit,
    vmap_of_jit,
    jvp_of_jit,
]
