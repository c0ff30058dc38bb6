"""The speed and memory of `learn`, and of short commands."""

import re
import sys
import tempfile
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.common import WIKI, command_seconds, heading, row, watch
from sensetally.files.streams import Source

_LEARN = """
import logging, sys, sensetally
logging.basicConfig(stream=sys.stdout)
logging.getLogger("sensetally").setLevel("DEBUG")
sensetally.learn(sys.argv[1], output=sys.argv[2], workers=int(sys.argv[3]))
"""


def learn(
    corpus: Path = WIKI / "enwiki-part0.txt.xz", workers: str = "2,1", output: Path | None = None
) -> None:
    """A whole run over every lemma, for each number of workers."""
    heading("Workers", "Seconds", "Share in the encoder", "Largest process, MB")
    for count in map(int, workers.split(",")):
        with tempfile.TemporaryDirectory() as folder:
            line = [sys.executable, "-c", _LEARN, corpus, output or Path(folder, "tally"), count]
            taken, peak, log = watch(line)
        encoding = float(re.search(r"in the encoder.*: ([\d.]+)", log)[1])
        row(count, f"{taken:.0f}", f"{encoding / count / taken:.0%}", f"{peak:,.0f}")


def latency(tally: Path) -> None:
    """Short commands, with warm caches. TALLY should be a large one."""
    heading("Command", "Seconds")
    with tempfile.TemporaryDirectory() as folder:
        small = Path(folder, "small.txt")
        small.write_text("".join(islice(Source(WIKI / "enwiki-part1.txt.xz").lines(), 300)))
        for name, arguments in {
            "--help": ["--help"],
            "show TALLY": ["show", tally],
            "show TALLY bank.n": ["show", tally, "bank.n"],
            "learn, one lemma": ["learn", small, "--lemmas", "state.n", "-o", f"{folder}/t"],
        }.items():
            row(f"`{name}`", np.round(command_seconds(*arguments, repeats=5), 2))


_SCAN = """
import sys, time, sensetally
from sensetally.learning import run
scan_corpus = run.scan_corpus
def timed(*arguments):
    began = time.perf_counter()
    scan = scan_corpus(*arguments)
    print(scan.words, time.perf_counter() - began, len(scan.candidates))
    sys.exit()
run.scan_corpus = timed
sensetally.learn(sys.argv[2:], workers=int(sys.argv[1]))
"""


def scan(times: int = 10) -> None:
    """The scan alone, over all of Wikipedia's sample and over that many copies of it."""
    heading(
        "Words",
        "Workers",
        "Seconds",
        "Words a second a worker",
        "Candidates kept",
        "Largest process, MB",
    )
    with tempfile.TemporaryDirectory() as folder:
        whole = Path(folder, "0.txt")
        with whole.open("w", encoding="utf-8") as file:
            for part in sorted(WIKI.glob("*.xz")):
                file.writelines(Source(part).lines())
        copies = [Path(folder, f"{n}.txt") for n in range(times)]
        for copy in copies[1:]:
            copy.hardlink_to(whole)
        for files, workers in ((copies[:1], 2), (copies, 2)):
            _, peak, log = watch([sys.executable, "-c", _SCAN, workers, *files])
            words, taken, kept = map(float, log.split())
            row(
                f"{words:,.0f}",
                workers,
                f"{taken:.0f}",
                f"{words / taken / workers:,.0f}",
                f"{kept:,.0f}",
                f"{peak:,.0f}",
            )
