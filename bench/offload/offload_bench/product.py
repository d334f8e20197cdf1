"""One large `a @ b` under `exec`, beside NumPy alone and PyTorch."""

from .lab import Lab, ratio, say


def compare(lab: Lab, size: int) -> None:
    if lab.tuning_s > 0 and not lab.forced_device:
        lab.cli("find", "--memory=pageable", f"--sizes={size}", *lab.device_flags)
    program = ["multiply.py", str(size), str(lab.samples)]
    ours = lab.run(program, lab.exec_prefix())
    calls = ours.document["calls"][0]
    seconds = ours.times["numpy"]
    say(f"f64 a @ b; {calls['offloaded']} of {calls['count']} calls went through Splitpoint")
    say(f"  under exec {seconds * 1e3:9.1f} ms   first call {ours.times['first'] * 1e3:.0f} ms")
    without = lab.run([*program, "torch"]).times
    for name, key, target in (("without", "numpy", 15), ("PyTorch", "torch", 2)):
        if key in without:
            say(f"  {name:10} {without[key] * 1e3:9.1f} ms   {ratio(without[key], seconds, target)}")
        else:
            say(f"  {name:10} is not installed, or sees no GPU")
