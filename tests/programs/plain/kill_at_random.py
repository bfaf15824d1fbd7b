"""Usage: kill_at_random.py GCSTATS ROUNDS

Runs ./collector under gcstats, and kills one or the other at a seeded, random moment.
"""
import json
import os
import random
import signal
import subprocess
import sys
import time

gcstats, rounds = sys.argv[1], int(sys.argv[2])
moments = random.Random(1)


def start(arguments):
    script = f"echo $$; exec ./collector {arguments}"
    launcher = subprocess.Popen([gcstats, "-q", "--json", "run.json", "--record", "run.rec",
                                 "sh", "-c", script], stdin=subprocess.PIPE,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    pid = int(launcher.stdout.readline())
    time.sleep(moments.random() ** 3 * 0.12)
    return launcher, pid


def check_whole_events(report):
    for process in report["processes"]:
        count = process["collections"]["count"]
        assert process.get("bytes", {}).get("allocated", 0) == 1000 * count
        assert process["pauses"]["total_ns"] == 10 * count


def kill_program():
    launcher, pid = start("2 -1")
    os.kill(pid, signal.SIGKILL)
    assert launcher.communicate(timeout=60)[0] == b"" and launcher.returncode == -signal.SIGKILL
    with open("run.json", encoding="utf-8") as file:
        report = json.load(file)
    assert report["exit"] == {"signal": 9} and not any(p["complete"] for p in report["processes"])
    check_whole_events(report)


def kill_gcstats():
    launcher, _ = start("2 50000 linger")
    launcher.kill()
    assert launcher.communicate(timeout=60)[0] == b"waiting\n"
    if os.path.getsize("run.rec") > 1000:
        check_whole_events(json.loads(subprocess.check_output(
            [gcstats, "read", "-q", "--json", "-", "run.rec"], timeout=60)))


for round_number in range(rounds):
    (kill_program, kill_gcstats)[round_number % 2]()
