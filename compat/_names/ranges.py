"""The releases that a user's words stand for."""

from __future__ import annotations

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version

from .releases import known


def select(text: str, installed: str = "") -> list[str]:
    """Return the versions that a range or a list names, oldest first.

    A version that is named outright may be one that we do not know. So may the first of a range
    that lies wholly between or beyond the known ones.
    """
    parts = [part.strip() for part in text.split(",")]
    try:
        if all(part[:1].isalnum() for part in parts):
            chosen = {each for part in parts for each in _named(part, installed)}
        else:
            chosen = set(_in_range(SpecifierSet(text)))
    except (InvalidSpecifier, InvalidVersion):
        raise ValueError(
            f"{text!r} is not all, installed, newest, a version, a list of those, or a range such "
            "as '>=0.4.30'."
        ) from None
    oldest = next(iter(known()))
    if not chosen or min(map(Version, chosen)) < Version(oldest):
        raise ValueError(f"no release that compat knows is {text}. It knows {', '.join(known())}.")
    return sorted(chosen, key=Version)


def _named(word: str, installed: str) -> list[str]:
    if word == "all":
        return list(known())
    word = {"newest": list(known())[-1], "installed": installed}.get(word, word)
    found = list(SpecifierSet(f"=={word}").filter(known()))
    return found or [str(Version(word.removesuffix(".*")))]


def _in_range(wanted: SpecifierSet) -> list[str]:
    if found := list(wanted.filter(known())):
        return found
    bounds = sorted(Version(each.version.removesuffix(".*")) for each in wanted)
    starts = [v for b in bounds for v in (str(b), f"{b.major}.{b.minor}.{b.micro + 1}")]
    return list(wanted.filter(starts, prereleases=True))[:1]
