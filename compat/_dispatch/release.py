"""Which JAX is installed."""

from __future__ import annotations

import jax
import jaxlib.version

from .._names import version_text

OLDEST = (0, 4, 13)
NEWEST = (0, 12, 2)  # The last line of releases.tsv; `./dev census` writes it.


def parse_release(package: str, text: str) -> tuple[int, ...]:
    """Return a supported version's numbers. A nightly counts as the release that it leads to."""
    numbers = version_text.numbers(text)
    if numbers is None:
        raise ImportError(
            f"compat cannot read {package}'s version, {text!r}. "
            f"Install a build of {package} with a standard (PEP 440) version."
        )
    numbers += (0,) * (3 - len(numbers))
    if numbers < OLDEST:
        oldest = ".".join(map(str, OLDEST))
        raise ImportError(
            f"compat needs {package} {oldest} or later, but {text} is installed. "
            f"Upgrade with: pip install 'jax>={oldest}' 'jaxlib>={oldest}'"
        )
    return numbers


JAX_RELEASE = parse_release("jax", jax.__version__)
JAXLIB_RELEASE = parse_release("jaxlib", jaxlib.version.__version__)
DESCRIPTION = f"JAX {jax.__version__} with jaxlib {jaxlib.version.__version__}"


def _is_known(numbers: tuple[int, ...], text: str) -> bool:
    # A nightly may be far ahead of the release that it names.
    return numbers <= NEWEST and version_text.numbers(text.partition("+")[0], alone=True) == numbers


IS_JAX_KNOWN = _is_known(JAX_RELEASE, jax.__version__)
# The calling conventions are jaxlib's.
IS_KNOWN = _is_known(JAXLIB_RELEASE, jaxlib.version.__version__)
