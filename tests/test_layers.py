"""Imports point only down the layers, they form no circle, and describing stays light."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import spatial_gen

LAYERS = [
    "__main__",
    "cli precompile",
    "play",
    "__init__",
    "evaluation experiments drawing export",
    "training figures",
    "dialogue",
    "speaker",
    "listener",
    "english io",
    "world",
    "lexicon rsa compiled",
    "errors resources arrays values",
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer.split()}
PACKAGE = Path(spatial_gen.__file__).parent
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}
HEAVY = {
    *("sklearn", "scipy.optimize", "scipy.sparse", "scipy.spatial", "scipy.stats", "pandas"),
    *("matplotlib", "PIL", "flask", "waitress", "joblib", "distributed", "pyproj", "trimesh"),
}


def imported_by(module):
    """The package's own modules that it names in any import, those inside functions included."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            inner = [f"{node.module}.{each.name}" for each in node.names]
            found |= {name if name in MODULES else node.module for name in inner}
    return found & MODULES.keys() - {module}


def part(module):
    return [*module.split("."), "__init__"][1]


def test_imports_point_down():
    upward = [
        f"{module} imports {other}"
        for module in MODULES
        for other in imported_by(module)
        if part(other) != part(module) and DEPTH[part(other)] <= DEPTH[part(module)]
    ]
    assert upward == []


def test_no_imports_go_round_in_a_circle():
    TopologicalSorter({module: imported_by(module) for module in MODULES}).prepare()


def test_describing_and_resolving_load_nothing_heavy():
    code = """
import sys, spatial_gen
from spatial_gen.resources import SCENES
scene = spatial_gen.load(SCENES / "office.json")
spatial_gen.describe_all(scene), spatial_gen.resolve(scene, "grab the bin by the door")
print(*sys.modules)
"""
    assert (
        HEAVY.intersection(subprocess.check_output([sys.executable, "-c", code], text=True).split()) == set()
    )


def test_converting_does_not_load_the_compiler():
    code = """
import sys
from spatial_gen.cli import main
from spatial_gen.resources import SCENES
assert main(["convert", str(SCENES / "office.json")]) == 0 and "numba" not in sys.modules
"""
    subprocess.check_output([sys.executable, "-c", code])
