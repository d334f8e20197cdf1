"""`python -m splitpoint` runs a program as `python` does."""

import py_compile
import zipapp
from pathlib import Path

import pytest
from acceleration import python

LAUNCHER = ("-m", "splitpoint", "--split", "cpu")
SURROUNDINGS = """
import atexit, pickle, sys
class Own: pass
main = sys.modules["__main__"]
print(sys.argv, sys.path, __name__, vars(main) is globals(), "numpy" in sys.modules)
print(globals().get("__file__"), __package__, __spec__ and __spec__.name, type(__loader__), type(__builtins__))
print(sorted(set(globals()) - {"__annotations__"}))
atexit.register(lambda: print(type(pickle.loads(pickle.dumps(Own())))))
"""
PRODUCT = "import numpy as np; print((np.eye(3) @ np.ones((3, 3))).sum()); np.eye(3) @ np.ones(3)"


def assert_as_plain(*program: str, flags: tuple[str, ...] = ()) -> int:
    plain, ours = python(*flags, *program), python(*flags, *LAUNCHER, "-q", *program)
    assert (ours.stdout, ours.stderr, ours.returncode) == (plain.stdout, plain.stderr, plain.returncode)
    return ours.returncode


@pytest.mark.parametrize("flags", [(), ("-P",)], ids=["usual", "safe path"])
@pytest.mark.parametrize(
    "program",
    [["app/tool.py"], ["./link.py"], ["tool.pyc"], ["app"], ["app.pyz"], ["-c", SURROUNDINGS]],
    ids=lambda words: words[0],
)
def test_a_program_finds_its_usual_surroundings(program: list[str], flags: tuple[str, ...]) -> None:
    Path("app").mkdir()
    for name in ("tool.py", "__main__.py"):
        Path("app", name).write_text(SURROUNDINGS)
    Path("link.py").symlink_to("app/tool.py")
    py_compile.compile("app/tool.py", "tool.pyc")
    zipapp.create_archive("app", "app.pyz")
    assert assert_as_plain(*program, "--help", "-q", "--", "-m", "two words", flags=flags) == 0


@pytest.mark.parametrize("program", [["-m", "app.tool"], ["-mapp"]], ids=" ".join)
def test_so_does_a_module(program: list[str]) -> None:
    Path("app").mkdir()
    for name in ("tool.py", "__main__.py"):
        Path("app", name).write_text(SURROUNDINGS)
    assert assert_as_plain(*program, "--db", "-c") == 0


@pytest.mark.parametrize(
    ("source", "status"),
    [
        (b"raise SystemExit(7)", 7),
        (b"raise SystemExit('a message')", 1),
        (b"def fail():\n    raise KeyError(3)\nfail()", 1),
        (b"raise KeyboardInterrupt", -2),
        (b"def broken(:\n", 1),
        (b"import sys\nsys.excepthook = lambda *error: print(error[2].tb_lineno)\n1 / 0", 1),
        (b"# coding: latin-1\nprint(ord('\xe9'))\r\n", 0),
        (b"", 0),
    ],
)
def test_a_program_ends_as_usual(source: bytes, status: int) -> None:
    Path("script.py").write_bytes(source)
    assert assert_as_plain("script.py") == status


def test_spawned_children_find_the_script() -> None:
    Path("script.py").write_text("""
import multiprocessing
def double(x): return 2 * x
if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.map(double, [21]))
""")
    assert assert_as_plain("script.py") == 0


@pytest.mark.parametrize("ending", ["", "raise SystemExit(3)", "1 / 0", "import os; os.fork() and os.wait()"])
def test_one_summary_follows_however_the_program_ends(ending: str) -> None:
    done = python(*LAUNCHER, "-c", f"{PRODUCT}; import sys; sys.stdout.flush(); {ending}")
    assert done.stdout == "9.0\n"
    (row,) = [line for line in done.stderr.splitlines() if line.startswith("splitpoint: matmul")]
    assert row.split()[2:4] == ["2", "1"]
    assert row.endswith("1: stacked, a vector, empty or mismatched")


def test_a_program_may_look_for_numpy_before_it_imports_it() -> None:
    done = python(*LAUNCHER, "-c", f"import importlib.util; importlib.util.find_spec('numpy'); {PRODUCT}")
    assert "splitpoint: matmul" in done.stderr


def test_without_a_policy_the_program_still_runs() -> None:
    done = python("-m", "splitpoint", "-q", "-c", PRODUCT)
    assert (done.stdout, done.returncode) == ("9.0\n", 0)
    assert done.stderr.count("call splitpoint.tune()") == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "name a script"),
        (["-c"], "name a script"),
        (["--fast", "script.py"], "--fast"),
        (["--policy"], "expected one argument"),
        (["--policy", "missing.json", "-c", "print(1)"], "missing.json"),
        (["--split=cpu", "--db", "runs.db", "-c", "print(1)"], "not allowed with"),
        (["--split=cpu", "--", "-missing.py"], "-missing.py"),
    ],
)
def test_bad_usage_names_its_cause(words: list[str], cause: str) -> None:
    done = python("-m", "splitpoint", *words)
    assert (done.stdout, done.returncode) == ("", 2)
    assert cause in done.stderr.splitlines()[-1]
