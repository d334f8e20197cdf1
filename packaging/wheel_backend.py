"""What pip builds with: scikit-build-core, after choosing CUDA, and with advice when a build fails."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import wheel_cuda
from scikit_build_core import build
from scikit_build_core.build import build_sdist, get_requires_for_build_sdist, get_requires_for_build_wheel

__all__ = ["build_sdist", "build_wheel", "get_requires_for_build_sdist", "get_requires_for_build_wheel"]
prepare_metadata_for_build_wheel = build.prepare_metadata_for_build_wheel

# pip brings the first two, and no build needs the third.
UNNEEDED = ("cmake", "ninja-build", "pocl-opencl-icd")


def advice() -> str:
    command = [str(Path(__file__).with_name("install-packages")), "--missing", "engine", "python"]
    listed = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    missing = " ".join(package for package in listed if package not in UNNEEDED)
    if not missing:
        return "Splitpoint could not be built, though its system packages are installed. The cause is above."
    return (
        "Splitpoint could not be built. On Debian or Ubuntu, install what it needs with\n\n"
        f"    sudo apt-get install {missing}\n\n"
        "and try again. On other systems, install the equivalents of those packages."
    )


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, list[str] | str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        # CMake remembers its toolkit, so a build folder that stays must keep it.
        folder = str((config_settings or {}).get("build-dir", scratch))
        if toolkit := wheel_cuda.fetched_toolkit(folder):
            os.environ["CUDAToolkit_ROOT"] = toolkit
        try:
            return build.build_wheel(wheel_directory, config_settings, metadata_directory)
        except SystemExit:
            sys.exit("\n" + advice())
