"""The compiled backtracker against plain.c and, if you supply one, against a peer.

    python benchmarks/counting.py [--peer '/path/to/counter-{n} 1'] [--up-to 20] [--core-hours]

Times are CPU seconds on one core, the best of a few runs, except that the line for two cores is
by the clock. A peer is a command that counts on one thread and prints the count. Needs `cc`.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import queenkit as qk
from queenkit.models.known import known_count

QUEENKIT = [sys.executable, "-m", "queenkit"]
PEER_TARGETS, PEER_GOAL = {16: 2, 17: 3.5, 18: 1.4}, 3
# How to make Numba compile for a processor with less than this one has.
NARROWER = {
    "avx2": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+bmi,+bmi2,+popcnt"},
    "scalar": {"NUMBA_CPU_NAME": "generic"},
}
JOBS = {
    "count": lambda n: qk.count(n, "bitmask", workers=1),
    "array": lambda n: len(qk.solution_array(n, workers=1)),
}


class Run(NamedTuple):
    seconds: float
    megabytes: float
    lines: int
    end: str  # of the output


def run(command, env=None):
    """Measure a whole process."""
    words, env = list(map(str, command)), os.environ | (env or {})
    with tempfile.TemporaryFile("w+") as errors:
        child = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors, env=env)
        lines, end = 0, b""
        while chunk := child.stdout.read(1 << 20):
            lines, end = lines + chunk.count(b"\n"), (end + chunk)[-4000:]
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"{shlex.join(words)} failed:\n{errors.read()}")
    megabytes = usage.ru_maxrss / 1e6 * (1 if sys.platform == "darwin" else 1024)
    return Run(usage.ru_utime + usage.ru_stime, megabytes, lines, end.decode())


def counter(command, n, repeats):
    """The time of a command that prints the count for n."""
    runs = [run(command) for _ in range(repeats)]
    if str(known_count(qk.Problem(n))) not in re.findall(r"\d+", runs[0].end):
        sys.exit(f"{command[0]} did not print the count for n={n}")
    return min(runs).seconds


def repeats(n):
    return 5 if n <= 16 else 3 if n <= 18 else 1


def ours(job, n, env=None):
    """The time of a job without start-up, and the kernel path that it took."""
    seconds, path = run([sys.executable, __file__, "--job", job, n], env).end.split()
    return float(seconds), path


def time_job(job, n):
    """Runs in a process of its own. Each run makes its plan afresh."""
    from queenkit.backends.kernel.lanes import PATH
    from queenkit.backends.kernel.plan import plan_count

    clock, work = time.process_time, JOBS[job]
    work(13)
    times = []
    for _ in range(repeats(n)):
        plan_count.cache_clear()
        start = clock()
        assert work(n) == known_count(qk.Problem(n))
        times.append(clock() - start)
    print(min(times), PATH)


def report(job, seconds, yardstick, its_seconds, target=None):
    ratio = its_seconds / seconds
    verdict = f"target {target}x: {'met' if ratio >= target else 'MISSED'}" if target else ""
    line = (
        f"{job:34}{seconds:8.3f} s   {yardstick:14}{its_seconds:8.2f} s {ratio:7.1f}x   {verdict}"
    )
    print(line.rstrip(), flush=True)


def against_plain(paths):
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "plain")
        run(["cc", "-O3", "-o", program, Path(__file__).with_name("plain.c")])
        plain = {n: counter([program, n], n, 3 if n == 15 else 1) for n in (15, 16)}
    for path, env in paths.items():
        target = 15 if path == "scalar" else 62
        report(f"count 16, {path}", ours("count", 16, env)[0], "plain.c 16", plain[16], target)
    for path, env in paths.items():
        seconds, target = ours("array", 15, env)[0], None if path == "scalar" else 10
        report(f"solution_array(15), {path}", seconds, "plain.c 15", plain[15], target)

    listing = min(run([*QUEENKIT, "solve", 16, "--format", "columns"]) for _ in range(2))
    assert listing.lines == known_count(qk.Problem(16))
    report("solve 16 as columns, whole process", listing.seconds, "plain.c 16", plain[16], 1)
    print(f"  {listing.lines:,} lines in {listing.megabytes:.0f} MB (target: under 400 MB)")


def against_peer(peer, n, paths):
    times = {
        path: ours("count", n, env)[0] for path, env in paths.items() if path != "scalar" or not env
    }
    if n <= 18:  # beyond that, start-up is lost in the noise
        command = [*QUEENKIT, "count", n, "-b", "bitmask", "-j", 1]
        times["whole process"] = counter(command, n, repeats=3)
    theirs = peer and counter(shlex.split(peer.replace("{n}", str(n))), n, repeats(n))
    for way, seconds in times.items():
        if not theirs:
            print(f"{f'count {n}, {way}':34}{seconds:8.3f} s", flush=True)
        else:
            target = PEER_TARGETS.get(n) if way in paths else None
            report(f"count {n}, {way}", seconds, "peer", theirs, target)
    if theirs:
        reached = theirs / next(iter(times.values())) >= PEER_GOAL
        print(f"  the goal of {PEER_GOAL}x is {'met' if reached else 'MISSED'}")


def on_two_cores(n):
    """Runs alternate, since a shared machine's speed drifts. The pair of median ratio is shown."""
    from queenkit.backends.kernel.plan import plan_count

    def seconds(workers):
        plan_count.cache_clear()
        start = time.perf_counter()
        qk.count(n, "bitmask", workers=workers)
        return time.perf_counter() - start

    qk.count(13)
    pairs = sorted(((seconds(1), seconds(2)) for _ in range(11)), key=lambda p: p[0] / p[1])
    one, two = pairs[len(pairs) // 2]
    report(f"count {n} on two cores", two, "one core", one, 1.8)


def core_hours():
    from queenkit.backends.kernel.plan import plan_count

    for n in range(21, 26):
        plan = plan_count(qk.Problem(n), "full", False)
        hours = sorted(plan.estimate_seconds(lambda: False) for _ in range(5))[2] / 3600
        rounded = float(f"{hours:.2g}")
        print(f"n={n}: about {rounded:,g} core-hours by sampling, in {len(plan):,} tasks")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer", help="a command in which {n} stands for the size")
    parser.add_argument("--up-to", type=int, default=18, help="the largest size to count")
    parser.add_argument("--core-hours", action="store_true", help="only estimate n=21 to 25")
    parser.add_argument("--job", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.job:
        return time_job(options.job[0], int(options.job[1]))
    if options.core_hours:
        return core_hours()

    native = ours("count", 13)[1]
    narrower = {"avx512": ["avx2", "scalar"], "avx2": ["scalar"], "scalar": []}[native]
    paths = {native: {}} | {path: NARROWER[path] for path in narrower}
    against_plain(paths)
    for n in range(16, options.up_to + 1):
        against_peer(options.peer, n, paths)
    on_two_cores(18)
    return None


if __name__ == "__main__":
    main()
