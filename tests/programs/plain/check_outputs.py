"""Checks that the outputs of one run, report.* in this folder, agree with its JSON."""
import collections
import csv
import json
import re

with open("report.json", encoding="utf-8") as file:
    processes = [p for p in json.load(file)["processes"] if p["observed"]]
count = sum(p["collections"]["count"] for p in processes)
pauses = sum(p["pauses"]["count"] for p in processes)
paused = sum(p["pauses"]["total_ns"] for p in processes)
assert count > 0

with open("report.csv", encoding="utf-8", newline="") as file:
    rows = list(csv.DictReader(file, strict=True))
assert sum(int(row["count"]) for row in rows) == count
assert all(None not in row and None not in row.values() for row in rows)
if count == pauses:
    assert sum(int(row["elapsed_ns"]) for row in rows) == paused

with open("report.trace", encoding="utf-8") as file:
    events = json.load(file)["traceEvents"]
slices = [e for e in events if "pause" in e.get("cat", "")]
assert len(slices) == pauses
assert sum(round(e["dur"] * 1000) for e in slices) == paused

# Perfetto drops slices that overlap without nesting.
tracks = collections.defaultdict(list)
for event in events:
    if event["ph"] == "X":
        start = round(event["ts"] * 1000)
        tracks[event["pid"], event["tid"]].append((start, -start - round(event["dur"] * 1000)))
for track in tracks.values():
    open_until = []
    for start, negated_end in sorted(track):
        while open_until and open_until[-1] <= start:
            open_until.pop()
        assert not open_until or -negated_end <= open_until[-1]
        open_until.append(-negated_end)
named = {e["pid"] for e in events if e["name"] == "process_name"}
assert {pid for pid, _ in tracks} <= named

with open("report.prom", encoding="utf-8") as file:
    samples = re.findall(r"^gcstats_(\w+)\{.*\} (\S+)$", file.read(), re.MULTILINE)
totals = collections.Counter()
for name, value in samples:
    totals[name] += int(value.replace(".", ""))
assert totals["collections_total"] == count
assert totals["pause_seconds_count"] == pauses
assert totals["pause_seconds_sum"] == paused
assert totals["allocated_bytes_total"] == sum(p.get("bytes", {}).get("allocated", 0)
                                              for p in processes)
