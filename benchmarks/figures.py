"""Reading a process's figures, and printing them."""

import math
import os
from pathlib import Path


def show(what, ours, plain="", target="", met=None):
    verdict = "" if met is None else "met" if met else "MISSED"
    print(f"{what:<44}{ours:>11}   {plain and f'APScheduler {plain}':<24}{target:<34}{verdict}".rstrip(), flush=True)


def p99(values):
    return sorted(values)[math.ceil(len(values) * 0.99) - 1]


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_mb(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
