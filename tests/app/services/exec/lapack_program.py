#!/usr/bin/env python3
"""A program for the tests to run under `splitpoint-cli exec --force`. It calls each routine that exec takes, and compares all
that a call leaves in its arguments with what the library leaves there in a process of its own. It prints how many calls it made."""

import ctypes
import itertools
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

KINDS = {"d": np.float64, "s": np.float32, "z": np.complex128, "c": np.complex64}
SIDE = 13  # Of every array, so that each matrix has a margin that must stay as it is.
# Such that even full singular vectors are unique, but for their signs.
SHAPES = ({"m": 9, "n": 8}, {"m": 8, "n": 9})
# The real and the complex name, the arguments, and the letters to try. + marks what only the complex form has.
ROUTINES = [
    ("gemm", "gemm", "transa transb m n k alpha a lda b ldb beta c ldc", {"transa": "nC", "transb": "T"}),
    ("symm", "symm", "side uplo m n alpha a lda b ldb beta c ldc", {"side": "Lr", "uplo": "U"}),
    ("", "hemm", "side uplo m n alpha a lda b ldb beta c ldc", {"side": "LR", "uplo": "l"}),
    ("syrk", "syrk", "uplo trans n k alpha a lda beta c ldc", {"uplo": "U", "trans": "NT"}),
    ("", "herk", "uplo trans n k real_alpha a lda real_beta c ldc", {"uplo": "L", "trans": "NC"}),
    (
        "trmm",
        "trmm",
        "side uplo transa diag m n alpha a lda b ldb",
        {"side": "LR", "uplo": "L", "transa": "C", "diag": "u"},
    ),
    (
        "trsm",
        "trsm",
        "side uplo transa diag m n alpha a lda b ldb",
        {"side": "LR", "uplo": "U", "transa": "C", "diag": "N"},
    ),
    ("getrf", "getrf", "m n a lda ipiv info", {}),
    ("getrs", "getrs", "trans n nrhs a lda ipiv b ldb info", {"trans": "NTC"}),
    ("getri", "getri", "n a lda ipiv work lwork info", {}),
    ("gesv", "gesv", "n nrhs a lda ipiv b ldb info", {}),
    ("potrf", "potrf", "uplo n a lda info", {"uplo": "UL"}),
    ("potrs", "potrs", "uplo n nrhs a lda b ldb info", {"uplo": "UL"}),
    ("potri", "potri", "uplo n a lda info", {"uplo": "UL"}),
    ("posv", "posv", "uplo n nrhs a lda b ldb info", {"uplo": "UL"}),
    ("geqrf", "geqrf", "m n a lda tau work lwork info", {}),
    ("orgqr", "ungqr", "m n k a lda tau work lwork info", {}),
    ("syev", "heev", "jobz uplo n a lda w work lwork +rwork info", {"jobz": "Vn", "uplo": "U"}),
    (
        "syevd",
        "heevd",
        "jobz uplo n a lda w work lwork +rwork +lrwork iwork liwork info",
        {"jobz": "VN", "uplo": "L"},
    ),
    (
        "syevr",
        "heevr",
        "jobz range uplo n a lda vl vu il iu abstol found w z ldz isuppz work lwork +rwork +lrwork iwork liwork info",
        {"jobz": "VN", "range": "AVI", "uplo": "L"},
    ),
    ("gesdd", "gesdd", "jobz m n a lda w u ldu vt ldvt work lwork +rwork iwork info", {"jobz": "ASON"}),
    (
        "gesvd",
        "gesvd",
        "jobu jobvt m n a lda w u ldu vt ldvt work lwork +rwork info",
        {"jobu": "ASON", "jobvt": "ASON"},
    ),
]
# As in docs/exec.md.
NAMES = [
    "{}_",
    "{}_64_",
    "scipy_{}_",
    "scipy_{}_64_",
    "{}",
    "{}_64",
    "NAME",
    "NAME_64",
    "cblas_{}",
    "cblas_{}64_",
    "cblas_{}_64",
    "scipy_cblas_{}",
    "scipy_cblas_{}64_",
]
CBLAS_LETTERS = {"side": (141, "LR"), "uplo": (121, "UL"), "diag": (131, "NU")}
Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Case:
    symbol: str
    routine: str
    kind: type
    integer: type
    names: list[str]
    given: dict[str, str | int]


def loaded_libraries() -> list[ctypes.CDLL]:
    with open("/proc/self/maps") as maps:
        paths = sorted({line.split(maxsplit=5)[-1].strip() for line in maps})
    return [
        ctypes.CDLL(path)
        for path in paths
        if any(word in os.path.basename(path) for word in ("libopenblas", "libscipy_openblas", "liblapack"))
    ]


def cases(libraries: list[ctypes.CDLL], all_wide: bool = False, letters: str = "dszc") -> Iterator[Case]:
    for (real, complex_, arguments, choices), letter, form in itertools.product(ROUTINES, letters, NAMES):
        is_complex = letter in "cz"
        name = letter + (complex_ if is_complex else real)
        symbol = form.format(name).replace("NAME", name.upper())
        if len(name) == 1 or not any(hasattr(library, symbol) for library in libraries):
            continue
        names = [word.lstrip("+") for word in arguments.split() if is_complex or not word.startswith("+")]
        shapes = SHAPES if "m" in names and complex_ != "ungqr" else SHAPES[:1]
        for shape, chosen, layout in itertools.product(
            shapes, itertools.product(*choices.values()), (101, 102) if "cblas" in form else (0,)
        ):
            if chosen != ("O", "O"):
                yield Case(
                    symbol,
                    complex_,
                    KINDS[letter],
                    np.int64 if all_wide or "64" in form else np.int32,
                    names,
                    {**shape, **dict(zip(choices, chosen, strict=True)), "layout": layout},
                )


def inputs(case: Case) -> Arrays:
    """Far from singular, with eigenvalues near 1, 2, 3 and so on."""
    random = np.random.default_rng(1)
    real = np.zeros(1, case.kind).real.dtype

    def noise(*shape: int) -> np.ndarray:
        parts = random.uniform(-0.1, 0.1, (2, *shape))
        return np.asfortranarray(parts[0] + 1j * parts[1] if real != case.kind else parts[0], case.kind)

    arrays = {name: noise(SIDE, SIDE) for name in ("a", "b", "c", "u", "vt", "z")}
    arrays |= {"alpha": 1 + noise(1), "beta": 2 + noise(1), "tau": noise(SIDE), "work": noise(20_000)}
    np.fill_diagonal(arrays["a"], np.arange(1, SIDE + 1))
    if case.routine in ("getrf", "gesv"):
        arrays["a"][:8] = arrays["a"][random.permutation(8)]
    elif case.routine == "ungqr":
        arrays["tau"][:] = 2 / (1 + (np.abs(np.tril(arrays["a"], -1)[:9]) ** 2).sum(0))
    reals = {
        "real_alpha": [3],
        "real_beta": [2],
        "vl": [2.5],
        "vu": [6.5],
        "abstol": [0],
        "w": [-1] * SIDE,
        "rwork": [-1] * 20_000,
    }
    integers = {
        "k": [5],
        "nrhs": [3],
        "il": [2],
        "iu": [4],
        "found": [-1, -1],
        "info": [-1, -1],
        "isuppz": [-1] * 2 * SIDE,
        "iwork": [-1] * 2000,
        "ipiv": [3, 2, 8, 5, 5, 7, 8, 8, -1, -1],
        "m": [case.given["m"]],
        "n": [case.given["n"]],
    }
    integers |= {name: [SIDE] for name in case.names if name.startswith("ld")}
    integers |= {
        "l" + name: [length] for name, length in (("work", 20_000), ("rwork", 20_000), ("iwork", 2000))
    }
    arrays |= {name: np.array(values, real) for name, values in reals.items()}
    arrays |= {name: np.array(values, case.integer) for name, values in integers.items()}
    return {name: arrays[name] for name in case.names if name in arrays}


def call(case: Case, arrays: Arrays) -> Arrays:
    layout = case.given["layout"]

    def passed(name: str) -> object:
        if name not in arrays:
            first, letters = CBLAS_LETTERS.get(name, (111, "NTC"))
            letter = str(case.given[name])
            return first + letters.index(letter.upper()) if layout else letter.encode()
        array = arrays[name]
        by_value = layout and array.size == 1 and not np.iscomplexobj(array)
        return (
            np.ctypeslib.as_ctypes_type(array.dtype)(array[0])
            if by_value
            else ctypes.c_void_p(array.ctypes.data)
        )

    lengths = [ctypes.c_size_t(1) for name in case.names if name not in arrays and not layout]
    getattr(ctypes.CDLL(None), case.symbol)(*[layout] * bool(layout), *map(passed, case.names), *lengths)
    return arrays


def outcome(case: Case, is_offloaded: bool) -> Arrays:
    """All that the contract fixes. Vectors lose their signs."""
    arrays = call(case, inputs(case))
    lengths = [name for name in ("lwork", "lrwork", "liwork") if name in arrays]
    if lengths and is_offloaded:
        asked = call(case, inputs(case) | {name: np.array([-1], case.integer) for name in lengths})
        assert all(arrays[name[1:]][0] == asked[name[1:]][0] for name in lengths), case
    if "w" in arrays:
        jobs = {str(letter).upper() for name, letter in case.given.items() if name.startswith("job")}
        if "O" not in jobs and not ("V" in jobs and "z" not in arrays):  # The matrix may be destroyed.
            matrix = arrays["a"][: case.given["m" if "m" in arrays else "n"], : case.given["n"]]
            matrix -= {"U": np.triu, "L": np.tril}.get(str(case.given.get("uplo")), np.copy)(matrix)
        elif case.given.get("jobu") == "O":  # And so may what the vectors leave of it.
            arrays["a"][: case.given["m"], 8 : case.given["n"]] = 0
        elif case.given.get("jobvt") == "O":
            arrays["a"][8 : case.given["m"], : case.given["n"]] = 0
        arrays |= {name: np.abs(arrays[name]) for name in ("a", "u", "vt", "z") if name in arrays}
    if "found" in arrays:
        arrays["w"][arrays["found"][0] : 8] = 0
    return {name: array for name, array in arrays.items() if not name.endswith("work")}


def plain_outcomes(wanted: list[Case]) -> list[Arrays]:
    if "SPLITPOINT_EXEC_BOARD" not in os.environ:
        pickle.dump([outcome(case, False) for case in wanted], sys.stdout.buffer)
        sys.exit()
    environment = {name: value for name, value in os.environ.items() if name != "SPLITPOINT_EXEC_BOARD"}
    return pickle.loads(
        subprocess.run(
            [sys.executable, *sys.argv], env=environment, check=True, stdout=subprocess.PIPE
        ).stdout
    )


def compare(case: Case, ours: Arrays, plain: Arrays) -> None:
    tolerance = 2000 * np.finfo(case.kind).eps
    for name, array in plain.items():
        if name == "isuppz" and np.array_equal(ours[name], np.where(array < 0, array, [1, 8] * SIDE)):
            continue  # The engine gives every vector all rows.
        assert np.allclose(ours[name], array, tolerance, tolerance), (
            f"{name} after {case} is off by {np.abs(ours[name] - array).max()}"
        )


def contract(library: str = "", width: str = "32") -> int:
    """Under every name of the libraries of NumPy and SciPy, or of the one that is given."""
    try:
        import scipy.linalg  # noqa: F401
    except ImportError:
        pass
    wanted = list(
        cases([ctypes.CDLL(library, ctypes.RTLD_GLOBAL)] if library else loaded_libraries(), width == "64")
    )
    for case, plain in zip(wanted, plain_outcomes(wanted), strict=True):
        compare(case, outcome(case, True), plain)
    return len(wanted)


def commands_of(case: Case, arrays: Arrays, gpu: ctypes.CDLL) -> int:
    plenty = 1 << 30
    gpu.simulated_gpu_fail_after(plenty)
    call(case, arrays)
    return plenty - gpu.simulated_gpu_fail_after(-1)


def one_of_each(letter: str) -> dict[str, Case]:
    return {case.routine: case for case in reversed(list(cases(loaded_libraries(), letters=letter)))}


def failures(module: str) -> int:
    """The simulated GPU fails in the middle of each routine, and in its last command. That ends a process's use of it."""
    wanted = list(one_of_each("z").values())
    for (case, plain), part in itertools.product(zip(wanted, plain_outcomes(wanted), strict=True), (0.5, 1)):
        if (child := os.fork()) == 0:
            gpu = ctypes.CDLL(module)
            call(case, inputs(case))  # The first call calibrates.
            gpu.simulated_gpu_fail_after(int(part * commands_of(case, inputs(case), gpu)) - 1)
            compare(case, outcome(case, False), plain)
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0
    return 2 * len(wanted)


def declined(module: str) -> int:
    """LAPACK reports a breakdown itself, and the routines that it calls are not tried again."""
    gpu, known = ctypes.CDLL(module), one_of_each("d")
    for case in (known["posv"], known["gesv"]):
        call(case, inputs(case))
        arrays = inputs(case)
        arrays["a"][:, 7] = arrays["a"][7, :] = 0
        assert commands_of(case, arrays, gpu) <= commands_of(case, inputs(case), gpu), case
        assert arrays["info"][0] == 8 and np.array_equal(arrays["b"], inputs(case)["b"]), case
    return 6


def scipy_jobs() -> int:
    """What SciPy asks for and NumPy never does."""
    from scipy import linalg

    def close(left: np.ndarray, right: np.ndarray) -> None:
        assert np.allclose(left, right, 0, 3000 * np.finfo(left.dtype).eps * np.abs(right).max())

    def product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.einsum("ik,kj", left, right)

    for kind in KINDS.values():
        arrays = inputs(Case("", "gesv", kind, np.int32, ["a", "b"], SHAPES[0]))
        a, b = arrays["a"], arrays["b"]
        gram = product(a.T.conj(), a)
        close(product(a.T.conj(), linalg.lu_solve(linalg.lu_factor(a), b, trans=2)), b)
        close(product(a, linalg.lapack.get_lapack_funcs("getri", [a])(*linalg.lu_factor(a))[0]), np.eye(SIDE))
        close(product(gram, linalg.cho_solve(linalg.cho_factor(gram), b)), b)
        close(product(*linalg.qr(a[:, :5])), a[:, :5])
        for choice, count in (
            ({"driver": "ev"}, SIDE),
            ({}, SIDE),
            ({"subset_by_index": (9, 12)}, 4),
            ({"subset_by_value": (2, 20)}, 3),
            ({"subset_by_value": (-2, -1)}, 0),
        ):
            values, vectors = linalg.eigh(gram, lower=False, **choice)
            assert len(values) == count
            close(np.c_[gram, product(gram, vectors)], np.c_[gram, vectors * values])
        left, values, right = linalg.svd(a[:5], full_matrices=False, lapack_driver="gesvd")
        close(product(left * values, right), a[:5])
    return len(KINDS)


if __name__ == "__main__":
    part = {"contract": contract, "failures": failures, "declined": declined, "scipy": scipy_jobs}[
        sys.argv[1]
    ]
    print(f"made {part(*sys.argv[2:])} calls")
