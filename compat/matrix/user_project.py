"""The project that the matrix tests: its Python, its requirements, and installing it."""

from __future__ import annotations

import email
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from .._names.releases import Release
from .._python.toml_files import read_toml
from .installer import InstallError, python_in, site_packages, uv

_FOR_TESTS = ("test", "tests", "testing")
_OURS = "jax-compat"
_PACKAGE = Path(__file__).parent.parent


class Project:
    """A folder. With no metadata, nothing of it is installed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        file = folder / "pyproject.toml"
        self._toml = read_toml(file) if file.exists() else {}
        is_declared = "project" in self._toml or "build-system" in self._toml
        self._is_package = is_declared or (folder / "setup.py").exists()

    def python_for(self, release: Release) -> str:
        text = self._toml.get("project", {}).get("requires-python", "")
        allowed = SpecifierSet(text)
        for python in (release.python, *release.pythons):
            if f"{python}.99" in allowed or python in allowed:
                return python
        raise InstallError(
            f"The project needs Python {text}, and this release has wheels only for "
            f"{', '.join(release.pythons)}."
        )

    def install(self, environment: Path, release: Release, python: str, more: Sequence[str]) -> str:
        """Install it beside a release, whatever it asks of JAX. Return uv's report."""
        pip = ("pip", "install", "--python", python_in(environment))
        report, name, needed = "", "", list(self._in_groups(_FOR_TESTS))
        declared: list[Requirement] = []
        if self._is_package:
            report = uv(*pip, "--no-deps", "--editable", self.folder, cwd=self.folder)
            [file] = site_packages(environment).glob("*.dist-info/METADATA")
            found = email.message_from_string(file.read_text("utf-8"))
            name = canonicalize_name(found["Name"])
            declared = list(_parsed(found.get_all("Requires-Dist", ())))
        needed = _applying(declared, needed, name, python)
        asked = [*map(str, needed), *more]
        names = list(map(_name_of, asked))
        # The installer must not fetch another copy of the project for a package that needs it.
        absent = [name] if name else []
        if _OURS in names and name != _OURS:
            _copy_ourselves(site_packages(environment))
            asked, names = [*asked, "numba", "packaging"], [*names, "", ""]
            absent.append(_OURS)
        asked = [text for text, each in zip(asked, names) if each not in ("jax", "jaxlib", _OURS)]
        overrides = environment / "overrides.txt"
        overrides.write_text("".join(f"{each}; sys_platform == 'none'\n" for each in absent))
        # As a URL, since uv splits this option's value at spaces.
        options = ("--overrides", overrides.as_uri()) if absent else ()
        return report + uv(*pip, *options, "--", *release.requirements, *asked, cwd=self.folder)

    def _in_groups(self, names: Sequence[str]) -> Iterator[Requirement]:
        groups = {
            canonicalize_name(n): v for n, v in self._toml.get("dependency-groups", {}).items()
        }
        pending = [canonicalize_name(name) for name in names]
        for name in pending:
            for item in groups.pop(name, ()):
                if isinstance(item, str):
                    yield from _parsed([item])
                else:
                    pending.append(canonicalize_name(item.get("include-group", "")))


def _parsed(texts: Iterable[str]) -> Iterator[Requirement]:
    try:
        yield from map(Requirement, texts)
    except InvalidRequirement as error:
        raise InstallError(f"The project has a malformed requirement: {error}") from None


def _applying(
    declared: list[Requirement], others: list[Requirement], name: str, python: str
) -> list[Requirement]:
    """Return what the tests need. One extra may ask for another, by the project's own name."""
    versions = {"python_version": python, "python_full_version": f"{python}.99"}
    extras, found = {"", *_FOR_TESTS}, []
    for _ in range(len(declared) + 1):
        found = [
            each
            for each in [*declared, *others]
            if not each.marker
            or any(each.marker.evaluate({**versions, "extra": e}) for e in extras)
        ]
        wanted = {e for each in found if canonicalize_name(each.name) == name for e in each.extras}
        if wanted <= extras:
            break
        extras |= wanted
    found = [Requirement(str(each)) for each in found if canonicalize_name(each.name) != name]
    for each in found:
        each.marker = None
    return found


def _name_of(text: str) -> str:
    """The name of a requirement that an index would be asked for. A path or a URL has none."""
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        return ""
    return "" if requirement.url else canonicalize_name(requirement.name)


def _copy_ourselves(packages: Path) -> None:
    """No index has us, and one that has our name is a stranger."""
    for folder in (_PACKAGE, _PACKAGE.with_name("jax_compat")):
        shutil.copytree(folder, packages / folder.name, ignore=shutil.ignore_patterns("*.pyc"))
