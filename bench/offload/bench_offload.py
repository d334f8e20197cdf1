#!/usr/bin/env python3
"""Times NumPy and scikit-learn with and without Splitpoint, and beside PyTorch. Prints each ratio with its target."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from offload_bench import mix, overhead, product, whole_programs
from offload_bench.lab import Failure, Lab, say

# Each with the size that its targets are for.
PARTS: dict[str, tuple[Callable[[Lab, int], None], int]] = {
    "product": (product.compare, 8192),
    "mix": (mix.compare, 4096),
    "pca": (whole_programs.compare_pca, 3000),
    "predictions": (whole_programs.check_predictions, 3000),
    "overhead": (overhead.of_preload, 200),
    "python-overhead": (overhead.of_python, 4),
}


def part_and_size(word: str) -> tuple[str, int]:
    name, _, size = word.partition("=")
    if name not in PARTS or (size and not (size.isdecimal() and int(size) > 1)):
        raise argparse.ArgumentTypeError(f"{word} is not one of {', '.join(PARTS)}, with or without =SIZE")
    return name, int(size or PARTS[name][1])


def ways_in(word: str) -> list[str]:
    if not set(word.split(",")) <= set(mix.WAYS):
        raise argparse.ArgumentTypeError(f"the ways are {','.join(mix.WAYS)}")
    return word.split(",")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = " ".join(f"{name}={size}" for name, (_, size) in PARTS.items())
    parser.add_argument(
        "parts", nargs="*", type=part_and_size, metavar="PART[=SIZE]", help=f"by default {usual}"
    )
    parser.add_argument(
        "--ways", type=ways_in, default=mix.WAYS, help=f"of the mix; by default {','.join(mix.WAYS)}"
    )
    parser.add_argument(
        "--keep",
        type=Path,
        metavar="FOLDER",
        help="for the database, whose profiles and tuning later runs on this machine reuse",
    )
    parser.add_argument(
        "--tune",
        type=int,
        default=60,
        metavar="SECONDS",
        help="for each program; 0 keeps the database's policy",
    )
    parser.add_argument(
        "--devices", metavar="LIST", help="the CPU and one accelerator; by default the first GPU"
    )
    parser.add_argument(
        "--force", metavar="DEVICE", help="send every call of product, mix and pca there, as with PoCL"
    )
    parser.add_argument("--samples", type=int, default=7, help="of product and overhead")
    options = parser.parse_args()
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(
            options.keep or Path(scratch),
            options.devices,
            options.force,
            options.tune,
            options.samples,
            options.ways,
        )
        for name, size in options.parts or [part_and_size(name) for name in PARTS]:
            start = time.monotonic()
            say(f"\n== {name}={size}")
            try:
                PARTS[name][0](lab, size)
            except Failure as failure:
                say(f"FAILED: {failure}")
                failed = True
            say(f"({time.monotonic() - start:.0f} s)")
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
