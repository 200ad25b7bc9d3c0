"""Sparse models for brainpy 2.6.0 with taichi 1.7.0 and JAX 0.4.23. It prints JSON."""

import contextlib
import itertools
import json
import sys

import jax
import jax.numpy as jnp
import numpy as np

with contextlib.redirect_stdout(sys.stderr):  # taichi greets.
    import brainpy as bp
    import brainpy.math as bm

INDICES, INDPTR = np.array([0, 2, 1, 3, 0], "i4"), np.array([0, 2, 4, 5], "i4")
WEIGHTS = jnp.arange(1.0, 6.0)
DISTRIBUTIONS = {"homo": (1.5,), "uniform": (-1.0, 2.0), "normal": (0.5, 2.0)}


def connection(rows, columns):
    matrix = np.random.default_rng(0).random((rows, columns)) < 0.4
    return bp.conn.MatConn(matrix)(rows, columns)


def csr_products():
    found = []
    for module, transpose, data in itertools.product(
        [bm.sparse, bm.event], [False, True], [WEIGHTS, jnp.array([2.0])]
    ):
        vector = jnp.array([1.0, 0.0, 1.0, 1.0][: 4 - transpose])

        def product(data, vector, module=module, transpose=transpose):
            return module.csrmv(data, INDICES, INDPTR, vector, shape=(3, 4), transpose=transpose)

        found.append(product(data, vector))
        found.append(jax.vmap(product, (None, 0))(data, jnp.stack([vector, 1 - vector])))
        found.append(jax.grad(lambda v, f=product, d=data: (f(d, v) ** 2).sum())(vector))
    return found


def random_matrices():
    found = {}
    for (name, weights), prefix, transpose, by_output in itertools.product(
        DISTRIBUTIONS.items(), ["", "event_"], [False, True], [False, True]
    ):
        product = getattr(bm.jitconn, f"{prefix}mv_prob_{name}")
        vector = np.arange(6 if transpose else 9, dtype="f4") % 3
        options = {"shape": (6, 9), "transpose": transpose, "outdim_parallel": by_output}
        found[f"{prefix}{name} {transpose} {by_output}"] = product(
            jnp.asarray(vector > 0 if prefix else vector), *weights, 0.3, 12345, **options
        )
    return found


def layers():
    spikes = jnp.array([[True, False, True, True, False], [False, True, False, False, True]])
    return [
        bp.dnn.CSRLinear(connection(5, 4), 0.5)(2.0 * spikes),
        bp.dnn.EventCSRLinear(connection(5, 4), 0.5)(spikes),
        bp.dnn.JitFPUniformLinear(5, 4, 0.5, -1.0, 1.0, seed=777)(2.0 * spikes),
        bp.dnn.EventJitFPHomoLinear(5, 4, 0.5, 0.25, seed=777)(spikes),
    ]


class Pair(bp.DynamicalSystem):
    def __init__(self, project):
        super().__init__()
        self.pre, self.post = bp.dyn.LifRef(12), bp.dyn.LifRef(8)
        self.synapses = project(
            pre=self.pre,
            delay=1.0,
            comm=bp.dnn.EventCSRLinear(connection(12, 8), bp.init.Constant(0.05)),
            syn=bp.dyn.Expon.desc(8, tau=5.0),
            out=bp.dyn.COBA.desc(E=40.0),
            post=self.post,
        )

    def update(self):
        self.synapses()
        self.pre(jnp.linspace(25.0, 45.0, 12))
        return self.post(21.0)

    def run(self):
        spikes = bm.for_loop(self.step_run, np.arange(600), progress_bar=False)
        return np.argwhere(np.asarray(spikes))


def projection():
    return Pair(bp.dyn.FullProjAlignPostMg).run()


def plasticity():
    pair = Pair(lambda **parts: bp.dyn.STDP_Song2000(**parts, A1=0.01, A2=0.005, W_max=0.08))
    return pair.run(), bm.as_jax(pair.synapses.comm.weight)


CASES = [csr_products, random_matrices, layers, projection, plasticity]

if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        texts = {case.__name__: json.dumps(case(), default=lambda x: x.tolist()) for case in CASES}
    print("{", ",\n".join(f'  "{name}": {text}' for name, text in texts.items()), "}", sep="\n")
