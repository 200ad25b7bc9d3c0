"""Facts about JAX's releases that the census cannot measure, for `migrate` and `check`."""

from __future__ import annotations

from typing import NamedTuple

# Each path that holds a version as text: whose version it is, and the path that holds its numbers.
VERSION_TEXTS = {
    "jax.__version__": ("jax", "jax.__version_info__"),
    "jax.version.__version__": ("jax", "jax.version.__version_info__"),
    "jax.lib.__version__": ("jaxlib", "jaxlib.version.__version_info__"),
    "jaxlib.__version__": ("jaxlib", "jaxlib.version.__version_info__"),
    "jaxlib.version.__version__": ("jaxlib", "jaxlib.version.__version_info__"),
}
VERSION_NUMBERS = {
    "jax._src.lib.version": "jaxlib",
    **{numbers: package for package, numbers in VERSION_TEXTS.values()},
}
TEXT_ORDER = (
    'This orders versions as text, where "0.10.0" comes before "0.4.16". Compare '
    "jax.__version_info__ with a tuple of numbers."
)

# Modules on early releases, and on all an object whose attributes the census does not list.
OBJECT_MODULES = ("jax.config",)

# How the options start that some releases define only as a module of theirs is imported.
LATE_OPTIONS = ("jax_host_callback_", "jax_mosaic_", "jax_pallas_")

# Private paths of modules that have the same public path on every release.
PRIVATE_ALIASES = {"jax._src.lib.xla_client": "jaxlib.xla_client"}


class StreamChange(NamedTuple):
    """A release from which a seed gives other numbers."""

    release: str
    what: str
    remedy: str = "No setting restores the old numbers."
    functions: str = ""  # Those of jax.random that it affects, if not all.
    settled_by: str = ""  # Code that names this flag has made its choice.
    generators: str = ""  # It matters only to code that names one of these.

    def applies(self, function: str, strings: set[str]) -> bool:
        is_affected = not self.functions or function in self.functions.split()
        is_chosen = not self.generators or not strings.isdisjoint(self.generators.split())
        return is_affected and is_chosen and not (self.settled_by and self.settled_by in strings)

    @property
    def warning(self) -> str:
        return f"From JAX {self.release}, a seed gives other numbers in {self.what}. {self.remedy}"


STREAM_CHANGES = [
    StreamChange(
        "0.4.14",
        "gamma and the samplers built on it",
        functions="gamma ball beta chisquare dirichlet generalized_normal loggamma t",
    ),
    StreamChange("0.4.26", "the rbg generators under vmap", generators="rbg unsafe_rbg"),
    StreamChange(
        "0.5.0",
        "jax.random",
        'jax.config.update("jax_threefry_partitionable", False) restores the old ones.',
        settled_by="jax_threefry_partitionable",
    ),
    StreamChange(
        "0.7.2",
        "randint with an 8-bit or 16-bit dtype",
        'Up to 0.8.3, jax.config.update("jax_safer_randint", False) restores the old ones.',
        functions="randint",
        settled_by="jax_safer_randint",
    ),
]


def last_release_of(library: str, name: str) -> tuple[str, str]:
    """Return the version of a library that compat stands in for, and the last JAX it may run on."""
    # Both import jax.core.Primitive, which 0.6.0 removed. Two of brainpy's names refuse sooner.
    last = "0.4.23" if name in ("CustomOpByNumba", "register_op_with_numba") else "0.5.3"
    version = "2.6.0" if library == "brainpy" else "0.1.0.post20241125"
    return f"{library} {version}", last
