"""Print the ratios for the installed JAX. Arguments name the measures to run."""

import os
import sys

import jax

from . import adapters, calls, legacy, migration, mirror, partition, scaling, shapes, soak, sparse
from .timing import HEADER

os.environ["COMPAT_CACHE_DIR"] = ""  # The one measure that wants a cache makes its own.
groups = [calls, scaling, sparse, shapes, partition, mirror, adapters, legacy, migration]
every = [*(measure for group in groups for measure in group.MEASURES), soak.soak]
measures = {measure.__name__: measure for measure in every}
if unknown := set(sys.argv[1:]) - set(measures):
    sys.exit(f"No measure is called {', '.join(unknown)}. Choose from {', '.join(measures)}.")

print(f"\nJAX {jax.__version__}\n\n{HEADER}")
for name in sys.argv[1:] or measures:
    for row in measures[name]():
        print(row, flush=True)
