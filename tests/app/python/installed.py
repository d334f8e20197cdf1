"""What packaging/check-wheel asks of the package that pip has installed into a new virtual environment."""

import gzip
import json
import os
import re
import signal
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
import splitpoint

PACKAGE = Path(splitpoint.__file__).parent
SCRIPTS = Path(sys.executable).parent
CLI = SCRIPTS / "splitpoint-cli"
CUDA = PACKAGE / "bin/splitpoint-cuda.so"


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def test_it_is_installed_for_every_later_python() -> None:
    assert PACKAGE.is_relative_to(sys.prefix) and (PACKAGE / "py.typed").exists()
    assert metadata.version("splitpoint") == splitpoint.__version__
    assert "Tag: cp311-abi3-linux" in (metadata.distribution("splitpoint").read_text("WHEEL") or "")


def test_it_brings_its_libraries_and_their_licences_but_no_qt() -> None:
    of_host = r"lib(cublas|cublasLt|c|m|mvec|dl|rt|pthread|stdc\+\+|gcc_s)\.so"
    loaded = re.findall(r"(\S+) => (.*)", output_of("ldd", *PACKAGE.glob("bin/*"), *PACKAGE.glob("*.so")))
    assert [name for name, path in loaded if not (re.match(of_host, name) or str(PACKAGE) in path)] == []
    assert not any("Qt" in name for name, _ in loaded)
    assert any("openblas" in licence.name for licence in PACKAGE.glob("share/licences/*"))


def test_its_blas_is_not_taken_for_that_of_another_package() -> None:
    needed = output_of("readelf", "--dynamic", PACKAGE / "bin/splitpoint-cpu.so", *PACKAGE.glob("lib/*"))
    assert "[libopenblas-splitpoint.so.0]" in needed
    assert "[libopenblas.so.0]" not in needed and "[libgfortran.so.5]" not in needed


def test_the_programs_find_each_other() -> None:
    assert json.loads(output_of(CLI, "devices", "--json"))["devices"][0]["id"] == "cpu"
    assert splitpoint.devices(via="env", remote_dir=sys.prefix).index[0] == "cpu"
    Path("a.csv.gz").write_bytes(gzip.compress(b"1,2\n3,4\n"))
    output_of(CLI, "multiply", "a.csv.gz", "a.csv.gz", "-o", "c.mtx", "--devices", "cpu")
    assert Path("c.mtx").read_text().split()[-1] == "22"


def test_exec_multiplies_for_numpy_and_leaves_signals_alone() -> None:
    script = "import numpy as np; assert (np.ones((9, 7)) @ np.ones((7, 5)) == 7).all()"
    force = (CLI, "exec", "--force", "--devices", "cpu,opencl:0")
    summary = json.loads(output_of(*force, "--json", "--", sys.executable, "-c", script))
    assert [routine["offloaded"] for routine in summary["routines"] if routine["name"] == "dgemm"] == [1]
    ignored = output_of(*force, "--", "grep", "SigIgn", "/proc/self/status").split()[-1]
    assert not int(ignored, 16) & 1 << (signal.SIGPIPE - 1)


def test_numpy_is_accelerated_by_the_library_and_its_back_ends() -> None:
    script = (
        "import numpy as np, splitpoint; assert np.allclose(np.linalg.inv(2 * np.eye(300)), np.eye(300) / 2);"
        "print(splitpoint.counters()['inv'].offloaded)"
    )
    for device in ("cpu", "opencl:0"):
        assert output_of(sys.executable, "-m", "splitpoint", "--split", device, "-c", script) == "1\n"


def test_the_extra_names_the_cublas_that_the_back_end_takes_from_beside_it() -> None:
    if not CUDA.exists():
        pytest.skip("it was built without CUDA")
    major = re.findall(r"libcublas\.so\.(\d+)", output_of("readelf", "--dynamic", CUDA))[0]
    extra = [each for each in metadata.requires("splitpoint") or [] if "cublas" in each]
    assert len(extra) == 1 and major in extra[0] and re.search("extra == .cuda.", extra[0])

    # Where NVIDIA's wheel would put it. Any library will do to show where the linker looks.
    cublas = PACKAGE.parent / "nvidia" / (f"cu{major}" if int(major) > 12 else "cublas") / "lib"
    cublas /= f"libcublas.so.{major}"
    if not cublas.exists():
        cublas.parent.mkdir(parents=True)
        cublas.symlink_to(next(PACKAGE.glob("lib/libfmt*")))
    found = re.findall(rf"{cublas.name} => (.*) \(", output_of("ldd", CUDA))[0]
    if cublas.is_symlink():
        cublas.unlink()
    assert os.path.normpath(found) == str(cublas)
