"""Finds the code that a job can run, without importing any of it.

Of liplearn that is each top-level definition that the job names, directly or through others, and
the loose statements of those modules. A user's modules count whole, since they may do anything.
"""

import ast
import hashlib
import re
import sys
from collections.abc import Iterator
from copy import copy
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, NamedTuple, cast

KERNELS = Path(__file__).parents[1] / "kernels"
STANDARD_LIBRARY = Path(ast.__file__).parent
WHOLE, LOOSE = "*", ""
IMPORTING = {ast.Import, ast.ImportFrom, ast.Call}
# Any regressor of theirs can be a plug-in, and parsing them would take seconds.
LARGE_LIBRARIES = ["scipy", "sklearn"]
# What to keep of Cython is matched first: C in an extern block, directives, and strings.
CYTHON_PROSE = re.compile(
    r"""(extern from [^\n]*\s*"{3}.*?"{3}|# *(?:cython|distutils):[^\n]*)"""
    r"""|^ *r?"{3}.*?"{3}|("{3}.*?"{3}|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*')|#[^\n]*""",
    re.DOTALL | re.MULTILINE,
)


class Name(NamedTuple):
    module: str
    definition: str = WHOLE


Code = tuple[str, list[Name]]  # the digest of a name's own code, and the names that it uses


@cache
def code_digest(start: Name, *options: str) -> str:
    """Of all the code that `start` can run, without comments, docstrings and paths.

    A plug-in may import any module that one of its `options` names.
    """
    return digest(" ".join(sorted(filter(None, reached(start, *options).values()))).encode())


def reached(start: Name, *options: str) -> dict[Name, str]:
    plug_in = start.module.partition(".")[0]
    digests, pending = {}, [start, *(name for text in options for name in _named(text, plug_in))]
    while pending:
        if (name := pending.pop()) not in digests:
            digests[name], uses = _code(name, plug_in)
            pending += uses
    return digests


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@cache
def _code(name: Name, plug_in: str) -> Code:
    package = name.module.partition(".")[0]
    spec = _spec(name.module)
    if not spec or _is_standard(package):
        return "", []
    if package != "liplearn":
        if name.definition != WHOLE:
            return "", [Name(name.module)]
        if _is_installed(spec) and (package != plug_in or package in LARGE_LIBRARIES):
            return _library(package), []
    parent = name.module.rpartition(".")[0]
    uses = [Name(name.module, LOOSE), *([Name(parent, LOOSE)] if parent else [])]
    if not spec.origin:  # a package without __init__.py
        return "", uses
    if not spec.origin.endswith(".py"):
        return _kernels() if package == "liplearn" else digest(_read(spec)), uses
    try:
        own, named = _parsed(name.module).get(name.definition, ("", []))
    except SyntaxError:  # a string may name a broken file that nothing imports
        return digest(_read(spec)), uses
    if package == "liplearn":  # its libraries belong to the environment
        named = [used for used in named if used.module.partition(".")[0] == package]
    return own, uses + named


@cache
def _parsed(module: str) -> dict[str, Code]:
    """The top-level statements, by the name that they define."""
    spec = _spec(module)
    assert spec
    source, path = _read(spec), Path(str(spec.origin))
    # A package that loads its names lazily lists them in a stub.
    if spec.parent == module and path.with_suffix(".pyi").is_file():
        source += b"\n" + path.with_suffix(".pyi").read_bytes()
    definitions = list(_definitions(ast.parse(source, path).body))
    defined = {name for name, _ in definitions}
    found: dict[str, Code] = {}
    every_node = []
    for name, statement in definitions:
        text, nodes = _flattened(statement)
        every_node += nodes
        uses = [Name(module, n.id) for n in nodes if type(n) is ast.Name and n.id in defined]
        uses += [used for n in nodes if type(n) in IMPORTING for used in _imported(n, spec)]
        for key in [name, WHOLE]:
            before, earlier = found.get(key, (module, []))
            found[key] = digest((before + text).encode()), earlier + uses
    # A user's module that computes what it imports may do so from any of its strings.
    if module.partition(".")[0] != "liplearn" and any(map(_computes_an_import, every_node)):
        texts = {n.value for n in every_node if type(n) is ast.Constant and type(n.value) is str}
        found[WHOLE][1].extend(name for text in texts for name in _named(text, spec.parent or ""))
    return found


def _computes_an_import(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=arguments):
            is_literal = bool(arguments) and type(arguments[0]) is ast.Constant
            return name == "__import__" or (name == "import_module" and not is_literal)
        case ast.alias(name="import_module", asname=str()):
            return True
    return False


def _named(text: str, package: str) -> Iterator[Name]:
    """The modules that a string may mean: `a.b`, `a.b:name`, or all in a package for `a.{law}`."""
    text = re.split("[:{%]", text)[0]
    try:
        parts = resolve_name(text, package).rstrip(".").split(".")
    except ImportError:  # too many leading dots
        return
    if all(part.isidentifier() for part in parts):
        yield from (Name(".".join(parts[: end + 1])) for end in range(len(parts)))
        if text.endswith(".") and (spec := _spec(".".join(parts))):
            inside = iter_modules(spec.submodule_search_locations or [], f"{spec.name}.")
            yield from (Name(module.name) for module in inside)


def _flattened(statement: ast.stmt) -> tuple[str, list[Any]]:
    """`ast.dump` and `ast.walk` without the docstrings, in a third of their time."""
    words, nodes, items = [], [], [cast(Any, statement)]
    for item in items:
        if isinstance(item, ast.AST):
            words.append(type(item).__name__)
            if item._fields:
                nodes.append(item)
                items += [getattr(item, field) for field in item._fields]
        elif type(item) is list:
            code = [each for each in item if not _is_docstring(each)]
            words.append(str(len(code)))
            items += code
        else:
            words.append(repr(item))
    return " ".join(words), nodes


def _imported(node: ast.AST, spec: ModuleSpec) -> Iterator[Name]:
    package = spec.parent or spec.name
    match node:
        case ast.Import(names=aliases):
            for parts in (alias.name.split(".") for alias in aliases):
                yield from (Name(".".join(parts[: end + 1])) for end in range(len(parts)))
        case ast.ImportFrom(names=aliases, level=level) if level <= len(package.split(".")):
            source = resolve_name("." * level + (node.module or ""), package)
            for alias in aliases:
                yield from [Name(source, alias.name), Name(f"{source}.{alias.name}")]
        case ast.Call(
            func=ast.Name(id="import_module") | ast.Attribute(attr="import_module"),
            args=[ast.Constant(value=str(name)), *_],
        ):
            yield Name(resolve_name(name, package))


def _definitions(statements: list[ast.stmt]) -> Iterator[tuple[str, ast.stmt]]:
    for statement in statements:
        match statement:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                yield name, statement
            case ast.TypeAlias(name=ast.Name(id=name)):
                yield name, statement
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target) if all(
                isinstance(each, ast.Name) for each in getattr(target, "elts", [target])
            ):
                yield from ((each.id, statement) for each in getattr(target, "elts", [target]))
            case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
                for alias in aliases:  # one at a time, so that a new one changes no other
                    name = (alias.asname or alias.name).partition(".")[0].replace("*", LOOSE)
                    single = copy(statement)
                    single.names = [alias]
                    yield name, single
            case ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=[]):
                yield from _definitions(statement.body)
            case _ if not _is_docstring(statement):
                yield LOOSE, statement


def _is_docstring(statement: ast.stmt) -> bool:
    return type(statement) is ast.Expr and isinstance(statement.value, ast.Constant)


@cache
def _spec(module: str) -> ModuleSpec | None:
    """`find_spec` alone would import a module's parents."""
    parent, _, last = module.rpartition(".")
    if not parent:
        return find_spec(module) if module != "__main__" else None
    above = _spec(parent)
    folders = above and above.submodule_search_locations
    if spec := PathFinder.find_spec(last, list(folders)) if folders else None:
        spec.name = module
    return spec


def _read(spec: ModuleSpec) -> bytes:
    data: bytes = spec.loader.get_data(spec.origin)  # type: ignore[union-attr]
    return data


@cache
def _is_standard(package: str) -> bool:
    """A user's `wave.py` on PYTHONPATH hides Python's own."""
    spec = _spec(package)
    file = Path(spec.origin) if spec and spec.origin and spec.has_location else STANDARD_LIBRARY
    return package in sys.stdlib_module_names and file.is_relative_to(STANDARD_LIBRARY)


def _is_installed(spec: ModuleSpec) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(spec.origin or "").parts)


@cache
def _library(package: str) -> str:
    spec = _spec(package)
    assert spec
    folders = map(Path, spec.submodule_search_locations or [])
    files = sorted(file for folder in folders for file in folder.rglob("*.py"))
    return digest(b"".join(map(Path.read_bytes, files)) if files else _read(spec))


@cache
def _kernels() -> str:
    source = "\n".join(path.read_text("utf-8") for path in sorted(KERNELS.glob("*.p[yx][xd]")))
    lines = CYTHON_PROSE.sub(r"\1\2", source).splitlines()
    return digest("\n".join(filter(None, map(str.rstrip, lines))).encode())
