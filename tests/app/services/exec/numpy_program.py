#!/usr/bin/env python3
"""A program for the tests to run under `splitpoint-cli exec`. It checks its results, and prints how many products it made."""

import ctypes
import itertools
import os
import signal
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np

random = np.random.default_rng(1)
made: list[int] = []
KINDS = {"d": np.float64, "s": np.float32, "z": np.complex128, "c": np.complex64}


def numbers(rows: int, columns: int, kind: type = np.float64) -> np.ndarray:
    """Small integers, so that every sum is exact and einsum, which needs no BLAS, is the reference."""
    real, imaginary = random.integers(-99, 100, (2, rows, columns))
    return (real + 1j * imaginary if issubclass(kind, np.complexfloating) else real).astype(kind)


def exact(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ik,kj", a, b)


def multiply(a: np.ndarray, b: np.ndarray) -> None:
    result = np.full((a.shape[0], b.shape[1]), np.nan, a.dtype)
    np.matmul(a, b, out=result)
    assert np.array_equal(result, exact(a, b))
    made.append(1)


def layouts() -> None:
    for kind, a_order, b_order in itertools.product(KINDS.values(), "CF", "CF"):
        a, b = numbers(45, 60, kind).copy(a_order), numbers(60, 70, kind).copy(b_order)
        multiply(a, b)
        multiply(a[3:40, 5:30], b[1:26, 2:55])
    square = numbers(40, 40)
    square.flags.writeable = False
    multiply(square, square)


def call_by_name(
    name: str, kind: type, order: str, a_transposed: bool, b_transposed: bool, beta: float
) -> None:
    m, n, k = 21, 34, 13
    stored_a = numbers(40, 41, kind).copy(order)[: k if a_transposed else m, : m if a_transposed else k]
    stored_b = numbers(42, 43, kind).copy(order)[: n if b_transposed else k, : k if b_transposed else n]
    whole_c = numbers(44, 45, kind).copy(order)
    expected = whole_c.copy()
    product = exact(stored_a.T if a_transposed else stored_a, stored_b.T.conj() if b_transposed else stored_b)
    is_complex = np.iscomplexobj(whole_c)
    alpha = 2 - 1j if is_complex else 2
    expected[:m, :n] = alpha * product + beta * whole_c[:m, :n]
    if beta == 0:
        whole_c[:m, :n] = np.nan

    integer = ctypes.c_int64 if name.endswith("64_") else ctypes.c_int32
    real = ctypes.c_double if np.finfo(kind).bits == 64 else ctypes.c_float
    fortran = "cblas" not in name

    def passed(value: object) -> object:
        return ctypes.byref(value) if fortran else value

    def factor(value: complex) -> object:
        return (real * 2)(value.real, value.imag) if is_complex else passed(real(value.real))

    def matrix(array: np.ndarray) -> list[object]:
        return [ctypes.c_void_p(array.ctypes.data), passed(integer(max(array.strides) // array.itemsize))]

    head = (
        [b"t" if a_transposed else b"N", b"C" if b_transposed else b"n"]
        if fortran
        else [101 if order == "C" else 102, 111 + a_transposed, 111 + 2 * b_transposed]
    )
    getattr(ctypes.CDLL(None), name)(
        *head,
        *(passed(integer(side)) for side in (m, n, k)),
        factor(alpha),
        *matrix(stored_a),
        *matrix(stored_b),
        factor(beta),
        *matrix(whole_c),
    )
    assert np.array_equal(whole_c, expected), name
    made.append(1)


def names() -> None:
    """Every name that the BLAS libraries of NumPy and SciPy have."""
    try:
        import scipy.linalg  # noqa: F401
    except ImportError:
        pass
    with open("/proc/self/maps") as maps:
        paths = {line.split(maxsplit=5)[-1].strip() for line in maps}
    libraries = [
        ctypes.CDLL(path) for path in paths if path.startswith("/") and "blas" in os.path.basename(path)
    ]
    before = len(made)
    for prefix, form, (letter, kind) in itertools.product(
        ("", "scipy_"), ("{}gemm_", "{}gemm_64_", "cblas_{}gemm", "cblas_{}gemm64_"), KINDS.items()
    ):
        name = prefix + form.format(letter)
        if any(hasattr(library, name) for library in libraries):
            for case in itertools.product(
                "CF" if "cblas" in name else "F", (False, True), (False, True), (0, -3)
            ):
                call_by_name(name, kind, *case)
    assert len(made) > before


def threads() -> None:
    pairs = [(numbers(20 + index, 30), numbers(30, 50 - index)) for index in range(24)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda pair: multiply(*pair), pairs))


def in_child() -> None:
    child = os.fork()
    if child == 0:
        multiply(numbers(30, 30), numbers(30, 30))
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
    made.append(1)


def handled_signals() -> list[str]:
    with open("/proc/self/status") as status:
        return [line for line in status if line.startswith(("SigBlk", "SigIgn", "SigCgt"))]


def environment_of_children() -> bytes:
    """os.environ is a copy, which does not show what a library has set since."""
    return subprocess.run(["env"], check=True, capture_output=True).stdout


def everything() -> None:
    warnings.simplefilter("error")
    ThreadPoolExecutor(1).submit(
        int
    ).result()  # The C library takes a signal for itself with the first thread.
    environment, cores, signals = environment_of_children(), os.sched_getaffinity(0), handled_signals()
    layouts()
    assert (environment, cores, signals) == (
        environment_of_children(),
        os.sched_getaffinity(0),
        handled_signals(),
    )
    names()
    threads()


def forks() -> None:
    in_child()
    multiply(numbers(30, 30), numbers(30, 30))
    in_child()
    in_child()
    multiply(numbers(30, 30), numbers(30, 30))


def sizes() -> None:
    for m, n, k in ((8, 8, 8), (8, 8, 8), (64, 64, 64), (70, 80, 90), (600, 600, 2)):
        multiply(numbers(m, k), numbers(k, n))
    multiply(numbers(64, 64, np.float32), numbers(64, 64, np.float32))


def lapack() -> None:
    a, z = numbers(70, 70), numbers(40, 40, np.complex128)
    gram = a.T @ a + np.eye(70)
    assert np.allclose(np.linalg.solve(gram, exact(gram, a)), a)
    lower = np.linalg.cholesky(gram)
    assert np.allclose(exact(lower, lower.T), gram)
    left, values, right = np.linalg.svd(a)
    assert np.allclose(exact(left * values, right), a)
    hermitian = z + z.T.conj()
    values, vectors = np.linalg.eigh(hermitian)
    assert np.allclose(hermitian @ vectors, vectors * values)


def crash() -> None:
    multiply(numbers(8, 8), numbers(8, 8))
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    {"everything": everything, "forks": forks, "sizes": sizes, "lapack": lapack, "crash": crash}[
        sys.argv[1]
    ]()
    print(f"made {len(made)} products")
