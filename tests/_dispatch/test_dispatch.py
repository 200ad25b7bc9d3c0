import importlib.metadata
import re
from pathlib import Path

import jaxlib
import pytest

from compat._dispatch import choices, convention, ffi, release


@pytest.mark.hazard(19)
def test_versions_are_ordered_as_numbers():
    texts = ["0.10.0", "0.4.35.dev20241015+abc", "0.9.0.1", "0.4.13", "1.0", "0.9.0"]
    parsed = sorted(release.parse_release("jax", text) for text in texts)
    assert parsed == [(0, 4, 13), (0, 4, 35), (0, 9, 0), (0, 9, 0, 1), (0, 10, 0), (1, 0, 0)]


@pytest.mark.parametrize("text", ["0.4.12", "0.4.9", "0.3.25"])
def test_a_release_below_the_floor_is_refused(text):
    with pytest.raises(ImportError, match=rf"needs jax 0\.4\.13 or later, but {text}.*pip install"):
        release.parse_release("jax", text)


def test_an_unreadable_version_is_named():
    with pytest.raises(ImportError, match="cannot read jaxlib's version, 'trunk'"):
        release.parse_release("jaxlib", "trunk")


def test_the_release_is_the_installed_one():
    assert importlib.metadata.version("jax").startswith(".".join(map(str, release.JAX_RELEASE)))


def test_the_first_home_that_exists_wins(monkeypatch):
    monkeypatch.setattr(choices, "CHOICES", {})
    found = choices.first_found(
        "root", "no_such_module:sqrt", "math:no_such", "math:sqrt", "cmath:sqrt"
    )
    assert found(4) == 2.0
    assert choices.CHOICES == {"root": "math.sqrt"}


def test_a_missing_name_fails_only_when_used(monkeypatch):
    monkeypatch.setattr(choices, "CHOICES", {})
    monkeypatch.setattr(choices, "HOMELESS", {})
    missing = choices.first_found("future", "jax:no_such_name")
    assert choices.HOMELESS == {"future": "jax.no_such_name"}
    for use in (
        missing,
        lambda: bool(missing),
        lambda: 0 in missing,
        lambda: missing.attribute,
        lambda: missing[0],
        lambda: isinstance(0, missing),
    ):
        with pytest.raises(
            NotImplementedError, match=r"needs jax\.no_such_name, which JAX .* lacks"
        ):
            use()


@pytest.mark.parametrize(
    ("bounds", "is_expected"),
    [
        ({"since": release.JAXLIB_RELEASE}, True),
        ({"until": release.JAX_RELEASE}, True),
        ({"since": (99,)}, False),
        ({"until": (0, 4)}, False),
    ],
)
def test_an_optional_name_may_be_absent_only_where_it_says(monkeypatch, bounds, is_expected):
    monkeypatch.setattr(choices, "CHOICES", {})
    monkeypatch.setattr(choices, "HOMELESS", {})
    found = choices.optional("part", "jax:no_such_name", **bounds)
    assert (choices.is_missing(found), found is None) == (is_expected, not is_expected)
    assert ("part" in choices.HOMELESS) == is_expected


def test_ffi_offsets_match_the_header_that_jaxlib_ships():
    if not convention.USE_FFI:
        pytest.skip("no stable typed FFI: the untyped convention is in use")
    header = (Path(jaxlib.__path__[0]) / "include/xla/ffi/api/c_api.h").read_text()
    header = re.sub(r"//.*", "", header)

    def layout(struct):
        """Lay a struct out by the rules of a 64-bit C compiler."""
        body = re.search(rf"struct {struct} {{(.*?)}}", header, re.S)[1]
        body = re.sub(r"_XLA_FFI_API_STRUCT_FIELD\((\w+)\)", r"void* \1", body)
        offsets, end = {}, 0
        for kind, name in re.findall(r"(\S+)\s+(\w+);", body):
            if "*" in kind or kind in ("size_t", "int64_t", "XLA_FFI_TypeId"):
                size = 8
            else:
                size = layout(kind)["end"] if f"struct {kind} {{" in header else 4
            offsets[name] = end + -end % min(size, 8)
            end = offsets[name] + size
        return {**offsets, "end": end + -end % 8}

    args, rets = layout("XLA_FFI_Args"), layout("XLA_FFI_Rets")
    attrs = layout("XLA_FFI_Attrs")
    extension = layout("XLA_FFI_Metadata_Extension")
    base = layout(re.search(r"(\w+) extension_base;", header)[1])
    for ours, theirs in [
        (ffi.CALL_FRAME, layout("XLA_FFI_CallFrame")),
        (ffi.BUFFER_LIST, {**args, "count": args["size"], "buffers": args["args"]}),
        (ffi.BUFFER_LIST, {**rets, "count": rets["size"], "buffers": rets["rets"]}),
        (
            ffi.ATTRIBUTES,
            {**attrs, "count": attrs["size"], "in_frame": layout("XLA_FFI_CallFrame")["attrs"]},
        ),
        (ffi.BUFFER, layout("XLA_FFI_Buffer")),
        (ffi.METADATA_EXTENSION, {**base, **extension}),
        (ffi.METADATA, layout("XLA_FFI_Metadata")),
        (ffi.API_VERSION, layout("XLA_FFI_Api_Version")),
        (ffi.API, layout("XLA_FFI_Api")),
    ]:
        fields = {name: offset for name, offset in ours.items() if name != "size"}
        assert fields == {name: theirs[name] for name in fields}
        assert ours.get("size", 0) <= theirs["end"]
    assert f"XLA_FFI_ExecutionStage_EXECUTE = {ffi.STAGE_EXECUTE}," in header
    assert f"XLA_FFI_Extension_Metadata = {ffi.EXTENSION_METADATA}," in header
    assert f"XLA_FFI_Error_Code_INTERNAL = {ffi.ERROR_CODE_INTERNAL}," in header
