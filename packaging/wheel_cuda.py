"""Which CUDA builds a wheel, and which of NVIDIA's wheels it then needs."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

HERE = Path(__file__).parent


def output_of(*command: str | Path, **environment: str) -> str:
    ended = subprocess.run(
        command, env=os.environ | environment, stdout=subprocess.PIPE, text=True, check=True
    )
    return ended.stdout.strip()


def installed_compiler() -> str:
    """The one that CMake would take, if any."""
    folders = [os.environ.get("PATH", ""), "/usr/local/cuda/bin"]
    if root := os.environ.get("CUDAToolkit_ROOT"):
        folders = [f"{root}/bin"]
    return shutil.which("nvcc", path=os.pathsep.join(folders)) or ""


def version_to_fetch() -> str:
    if version := os.environ.get("SPLITPOINT_CUDA_VERSION"):
        return version
    if os.environ.get("CUDAToolkit_ROOT") or os.environ.get("SPLITPOINT_NO_INSTALL"):
        return ""
    return output_of(HERE / "choose-cuda", installed_compiler())


def fetched_toolkit(build_folder: str) -> str:
    """Its root, or nothing where there is no driver, or the installed toolkit fits."""
    if not (version := version_to_fetch()):
        return ""
    try:
        return output_of(HERE / "fetch-cuda", version, build_folder, SPLITPOINT_PYTHON=sys.executable)
    except subprocess.CalledProcessError:
        # pip hides what a build prints unless it fails, so going on without CUDA would not be noticed.
        sys.exit(f"CUDA {version} could not be fetched. To build without it, set SPLITPOINT_NO_INSTALL=1.")


def libraries() -> list[str]:
    """cuBLAS and cuSOLVER, of the major version that builds the CUDA back end."""
    version = version_to_fetch()
    if not version and (compiler := installed_compiler()):
        version = re.findall(r"release (\d+)", output_of(compiler, "--version"))[0]
    major = version.partition(".")[0]
    if not major.isdecimal():
        return []
    if int(major) < 13:
        return [f"nvidia-cublas-cu{major}", f"nvidia-cusolver-cu{major}"]
    return [f"cuda-toolkit[cublas,cusolver]=={major}.*"]


# scikit-build-core calls the next two.
def dynamic_metadata(_settings: Mapping[str, object], _project: Mapping[str, object]) -> dict[str, object]:
    return {"optional-dependencies": {"cuda": libraries()}}


def dynamic_wheel(_settings: Mapping[str, object]) -> dict[str, bool]:
    return {"optional-dependencies": True}
