"""The rules of the package's layout."""

import ast
import graphlib
import re
import sys
from collections import Counter

import pytest

from compat.cli.look_ups import ROOMS as WALKED
from tests.helpers import ROOT

pytestmark = pytest.mark.any_jax

SOURCES = sorted((ROOT / "compat").rglob("*.py"))
# A module may import from its own room and from those before it.
ROOMS = """
    _python _names _dispatch _builder _mirror ops pallas testing variables shapes sharding
    derivatives jax jaxlib brainpy brainstate legacy _former_homes _exports __init__ migrate
    matrix cli __main__
""".split()  # noqa: SIM905


def imports(path):
    """Yield each import as an absolute dotted name, and whether it was relative."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from ((alias.name, False) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            for alias in node.names:
                yield ".".join(filter(None, [*base, node.module, alias.name])), node.level > 0


def room(path):
    return path.relative_to(ROOT / "compat").with_suffix("").parts[0]


def test_only_four_rooms_know_jax_releases():
    private = re.compile(r"^(jaxlib|jax\._src|importlib\.metadata)\b|_RELEASE$")
    offenders = set()
    for path in SOURCES:
        # The rewriter speaks of jax.__version__ in strings, so only code counts.
        nodes = ast.walk(ast.parse(path.read_text()))
        code = [ast.unparse(node) for node in nodes if isinstance(node, ast.Attribute)]
        asks = any(re.match(r"jax\.(_src|__version|version)", name) for name in code)
        if asks or any(private.search(name) for name, _ in imports(path)):
            offenders.add(room(path))
    assert {"_dispatch"} <= offenders <= set(WALKED)


def test_imports_are_relative_and_point_one_way():
    own = [(path, *found) for path in SOURCES for found in imports(path)]
    own = [(path, name, relative) for path, name, relative in own if name.split(".")[0] == "compat"]
    assert own
    for path, name, is_relative in own:
        assert is_relative, (path, name)
        assert ROOMS.index(name.split(".")[1]) <= ROOMS.index(room(path)), (path, name)


def module_file(name):
    """Return the file that an import runs, less the packages around it."""
    path = ROOT.joinpath(*name.split("."))
    found = [file for file in (path.with_suffix(".py"), path / "__init__.py") if file in SOURCES]
    return found[0] if found else module_file(name.rpartition(".")[0])


def test_no_files_import_each_other_even_through_others():
    graph = {
        path: {module_file(name) for name, is_relative in imports(path) if is_relative} - {path}
        for path in SOURCES
    }
    graphlib.TopologicalSorter(graph).prepare()


def test_the_first_two_rooms_import_no_jax():
    files = [path for path in SOURCES if room(path) in ("_python", "_names")]
    packages = {name.partition(".")[0] for path in files for name, _ in imports(path)}
    assert packages - sys.stdlib_module_names == {"compat", "packaging", "tomli"}


def test_each_look_up_is_made_at_import_where_doctor_sees_it():
    def look_ups(tree):
        calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
        return [call for call in calls if ast.unparse(call.func) in ("first_found", "optional")]

    trees = {path: ast.parse(path.read_text()) for path in SOURCES}
    assert {room(path) for path, tree in trees.items() if look_ups(tree)} == set(WALKED)
    functions = (ast.FunctionDef, ast.Lambda)
    for path, tree in trees.items():
        assert not any(look_ups(n) for n in ast.walk(tree) if isinstance(n, functions)), path


def test_one_module_holds_numbas_private_names():
    private = re.compile(r"""numba\.(core|np)\b|["'@]numba_[a-z]|\bNRT_""")
    assert [path.name for path in SOURCES if private.search(path.read_text())] == [
        "numba_internals.py"
    ]


def test_dispatch_stays_small():
    files = [path for path in SOURCES if room(path) == "_dispatch"]
    assert sum(len(path.read_text().splitlines()) for path in files) < 3000


def parts_of(folder):
    return {path.stem for path in (ROOT / folder).iterdir() if not path.name.startswith("__")}


def test_adapters_are_grouped_as_the_table_is():
    assert parts_of("compat/_mirror/adapters") <= parts_of("compat/_names/table")


def test_only_modules_on_one_subject_share_a_name():
    """A part of the table names an area of JAX, and ops/old has the old form of a part of ops."""
    counts = Counter(path.stem for path in SOURCES if path.parent != ROOT / "compat/ops/old")
    shared = {name for name, count in counts.items() if count > 1} - {"__init__"}
    assert shared <= parts_of("compat/_names/table")


def test_the_tests_mirror_the_source():
    beside_the_package = {"examples", "revival", "libraries", "project"}
    folders = {path.parent.name for path in (ROOT / "tests").glob("*/test_*.py")}
    assert folders - beside_the_package <= set(ROOMS)
    assert {path.stem[5:] for path in (ROOT / "tests").glob("test_*.py")} <= set(ROOMS)


def test_the_folder_map_has_every_room():
    mapped = re.findall(r"^\| `compat/(\w+)", (ROOT / "docs/internals.md").read_text(), re.M)
    assert mapped == [name for name in ROOMS if not name.startswith("__")]
    assert {room(path) for path in SOURCES} == set(ROOMS)


def test_every_listed_hazard_has_a_test_and_the_reverse():
    tests = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    listed = re.findall(r"^\| (\d+) \|", (ROOT / "docs/hazards.md").read_text(), re.M)
    assert set(re.findall(r"mark\.hazard\((\d+)\)", tests)) == set(listed)
