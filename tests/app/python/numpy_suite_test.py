"""NumPy's own tests of linalg pass with every call forced through the engine, and ours pass on Debian's NumPy."""

import json
import os
from pathlib import Path

import pytest
import splitpoint
from acceleration import device_of, lacks, python

FUNCTIONS = ("matmul", "dot", "solve", "inv", "cholesky", "qr", "eigh", "eigvalsh", "svd")
DEBIAN_NUMPY = Path("/usr/lib/python3/dist-packages/numpy")

# The folder with pytest comes last, so that a NumPy in it does not hide the one that is meant.
PYTEST = f"""
import json, sys, numpy, splitpoint
sys.path.append({str(Path(pytest.__file__).parents[1])!r})
import pytest
status = pytest.main(["-q", "-p", "no:cacheprovider", *sys.argv[1:]])
with open("report.json", "w") as file:
    json.dump({{name: counter.offloaded for name, counter in splitpoint.counters().items()}}, file)
sys.exit(status)
"""


def use_debians_numpy(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PYTHONPATH", os.path.dirname(splitpoint.__path__[0]))
    if not python("-c", "import numpy; print(numpy.__file__)").stdout.startswith(str(DEBIAN_NUMPY)):
        pytest.skip("this Python does not have python3-numpy")


def run_pytest(launcher: list[str], *arguments: str) -> dict[str, int]:
    """Gives how many calls were offloaded."""
    done = python(*launcher, "-c", PYTEST, *arguments)
    print(done.stdout[-6000:], done.stderr[-3000:])
    assert done.returncode == 0
    return dict(json.loads(Path("report.json").read_text()))


@pytest.mark.parametrize(("kind", "numpy"), [("cpu", "usual"), ("accelerator", "usual"), ("cpu", "Debian's")])
def test_numpys_tests_pass(kind: str, numpy: str, monkeypatch: pytest.MonkeyPatch) -> None:
    device = device_of(kind)
    if numpy == "Debian's":
        use_debians_numpy(monkeypatch)
    Path("pytest.ini").write_text("[pytest]\n")
    # NumPy 2.5 marks that test as slow too. Its products have integers, and so would stay.
    quick = ("-m", "not slow", "-k", "not test_openblas_threading")
    offloaded = run_pytest(["-m", "splitpoint", "--split", device], *quick, "--pyargs", "numpy.linalg")
    for name in FUNCTIONS:
        assert lacks(device, name) or offloaded[name] >= 10, name


def test_our_tests_pass_on_debians_numpy(monkeypatch: pytest.MonkeyPatch) -> None:
    use_debians_numpy(monkeypatch)
    files = [
        str(Path(__file__).with_name(f"{name}_test.py")) for name in ("results", "fall_through", "accelerate")
    ]
    run_pytest([], "-k", "not (accelerator or several_blocks or policy or fork or block_restores)", *files)
