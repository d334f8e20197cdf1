"""Everyday calls of NumPy: plain, under `exec`, under `python -m splitpoint`, and ported to PyTorch."""

from .lab import Lab, Times, print_routines, ratio, say

WAYS = ("plain", "exec", "python", "torch")
# The first opens and calibrates the GPU. Each call counts with its best pass. Plain NumPy makes only one.
PASSES = 2


def print_row(way: str, times: Times) -> None:
    say(f"{way:7}" + "".join(f"{seconds:9.3f}" for seconds in [*times.values(), sum(times.values())]))


def print_ratios(title: str, theirs: Times, ours: Times, whole_target: float, call_target: float) -> None:
    ratios = {name: theirs[name] / ours[name] for name in ours}
    worst = min(ratios, key=lambda name: ratios[name])
    say(f"  {title}: {ratio(sum(theirs.values()), sum(ours.values()), whole_target)}")
    say("    " + ", ".join(f"{name} {each:.2f}x" for name, each in ratios.items()))
    say(f"    the worst call, {worst}: {ratio(theirs[worst], ours[worst], call_target)}")


def compare(lab: Lab, size: int) -> None:
    def program(library: str, passes: int) -> list[str]:
        return ["everyday.py", library, str(size), str(passes)]

    rows: dict[str, Times] = {}

    def add_row(way: str, times: Times) -> None:
        if not rows:
            say(f"{'seconds':7}" + "".join(f"{name:>9}" for name in [*times, "all"]))
        rows[way] = times
        print_row(way, times)

    plain = lab.profile(program("numpy", 1)) if "plain" in lab.ways else None
    if plain is not None:
        add_row("plain", plain.times)
        lab.tune(plain)
    if "torch" in lab.ways:
        if times := lab.run(program("torch", PASSES)).times:
            add_row("torch", times)
        else:
            say("PyTorch is not installed, or sees no GPU")
    if "python" in lab.ways:
        add_row("python", lab.run(program("numpy", PASSES), lab.python_prefix()).times)
        if "plain" in rows:
            print_ratios("python -m splitpoint over NumPy alone", rows["plain"], rows["python"], 15, 1)
        if "torch" in rows:
            print_ratios("python -m splitpoint over PyTorch", rows["torch"], rows["python"], 1.5, 0.91)
    if "exec" in lab.ways:
        ours = lab.run(program("numpy", PASSES), lab.exec_prefix())
        add_row("exec", ours.times)
        if plain is not None:
            print_ratios("exec over NumPy alone", plain.times, ours.times, 2, 1)
            inside = ours.blas_s() / PASSES
            say(
                f"  inside BLAS and LAPACK, {plain.blas_s():.3f} s to {inside:.3f} s a pass: {ratio(plain.blas_s(), inside, 10)}"
            )
            print_routines(plain, ours, PASSES)
        say(f"  setting up took {ours.document['setup_s']:.2f} s more")
