"""Small real programs, through `profile`, `tune` and `exec`."""

import importlib.util

from .lab import Failure, Lab, print_routines, ratio, say

PROGRAMS = ("ridge", "kernel-ridge", "gaussian-process", "pca", "vibration")
TOLERANCE = 0.2


def program_of(name: str, size: int) -> list[str]:
    if importlib.util.find_spec("sklearn") is None:
        raise Failure("scikit-learn is not installed")
    return ["models.py", name, str(size)]


def compare_pca(lab: Lab, size: int) -> None:
    program = program_of("pca", size)
    plain = lab.profile(program)
    say(
        f"scikit-learn's full PCA of {size * 8 // 3} x {size}: the fit takes {plain.times['fit']:.2f} s alone"
    )
    lab.tune(plain)
    ours = lab.run(program, lab.exec_prefix())
    fit, setup = ours.times["fit"], ours.document["setup_s"]
    say(f"  under exec {fit:.2f} s: {ratio(plain.times['fit'], fit, 4)}")
    say(f"  without the {setup:.2f} s of setting up: {plain.times['fit'] / (fit - setup):.2f}x")
    say(f"  the whole process: {plain.document['wall_s']:.2f} s to {ours.document['wall_s']:.2f} s")
    print_routines(plain, ours)


def check_predictions(lab: Lab, size: int) -> None:
    device = ["--device", lab.devices.split(",")[-1]] if lab.devices else []
    lab.run(program_of("pca", 8))  # Or the first profile would include reading the libraries from the disk.
    for name in PROGRAMS:
        program = program_of(name, size)
        plain = lab.profile(program)
        say(
            f"{name}: {plain.document['wall_s']:.2f} s alone, {plain.blas_s():.2f} s of it in BLAS and LAPACK"
        )
        lab.tune(plain)
        prediction = lab.cli("whatif", str(plain.document["id"]), *device)["prediction"]["here"]
        if prediction["wall_s"] is None:
            say(f"  no prediction: {prediction['sentence']}")
            continue
        ours = lab.run(program, lab.exec_prefix(may_force=False))
        error = prediction["wall_s"] / ours.document["wall_s"] - 1
        say(
            f"  predicted {prediction['wall_s']:.2f} s, measured {ours.document['wall_s']:.2f} s: "
            f"{error:+.0%}, target within {TOLERANCE:.0%}{'' if abs(error) <= TOLERANCE else ', MISSED'}"
        )
        for title, key in (("in BLAS and LAPACK", "busy_s"), ("setting up", "setup_s")):
            say(f"    {title}: predicted {prediction[key]:.2f} s, measured {ours.document[key]:.2f} s")
        print_routines(plain, ours)
