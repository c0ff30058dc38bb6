"""The commands as they run for a user who has installed no extra."""

import json
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

import sensetally

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
EVERYDAY = """
learn c.csv --inventory d.csv --group-by kind -o t
learn more.txt --inventory d.csv -o more
learn more.txt --inventory d.csv --dry-run
show t bank
tag more.txt --inventory d.csv
export t -o t.xlsx
report t -o t.html
compare t more
novel t
survey t
similar --usages u.jsonl --inventory d.csv
evaluate u.jsonl --inventory d.csv
evaluate ratings.csv --graded --inventory d.csv
learn --usages u.jsonl --inventory d.csv -o labelled
annotate s.db --from t --export mturk -o tasks
refine labelled ratings.csv -o refined
agree ratings.csv
correlate ratings.csv
aggregate labels.csv
convert labels.csv -o converted.csv
learn other.txt --inventory d.csv -o other
merge more other -o merged
show topics bank --topics
realign topics --inventory d.csv -o realigned
export topics --format lexsemtm -o archive
import-lexsemtm archive --inventory d.csv -o imported
"""
# One process runs them all, as starting one for each would take most of the time.
RUN_EACH = """
import sys
from sensetally.cli.commands import app
for line in sys.argv[1:]:
    print(line, file=sys.stderr)
    assert not app(line.split(), standalone_mode=False)
"""
IMPORT_EACH = """
import importlib, pkgutil, sensetally
for module in pkgutil.walk_packages(sensetally.__path__, "sensetally."):
    try:
        importlib.import_module(module.name)
    except ImportError:
        print(module.name.removeprefix("sensetally."))
"""


def plain(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


@pytest.fixture(scope="module")
def no_extras(tmp_path_factory):
    """An environment in which no process, not even a worker, can import an extra's package."""
    extras = PROJECT["optional-dependencies"]
    names = {plain(one) for extra in extras.keys() - {"test"} for one in extras[extra]}
    names -= {"sensetally"}
    modules = [m for m, own in packages_distributions().items() if names & set(map(plain, own))]
    assert {"numba", "scipy", "sklearn"} <= set(modules)
    folder = tmp_path_factory.mktemp("no-extras")
    (folder / "sitecustomize.py").write_text(
        f"import sys\nsys.modules.update(dict.fromkeys({modules}))\n"
    )
    paths = filter(None, [str(folder), os.environ.get("PYTHONPATH")])
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


@pytest.fixture
def inputs(write, banks, usage, dictionary):
    texts = banks(8, 8)
    write("d.csv", dictionary.read_text())
    write("c.csv", "text,kind\n" + "".join(f"{text},{n % 2}\n" for n, text in enumerate(texts)))
    write("more.txt", "\n".join(banks(8, 8, seed=1)))
    write("other.txt", "\n".join(banks(3, 3, seed=2)))
    usages = [
        usage("bank.n", text.replace("bank", "[bank]"), id=f"u{n}")
        | {"gold": {"money" if n < 8 else "river": 1}}
        for n, text in enumerate(texts)
    ]
    write("u.jsonl", "\n".join(map(json.dumps, usages)))
    ratings = [
        f"bank,n,{one['id']},{sense},{who},{1 + 3 * (sense in one['gold']) + n % 2},"
        f"{one['context']},{one['start']},{one['end']}\n"
        for n, one in enumerate(usages)
        for sense in ("money", "river")
        for who in "AB"
    ]
    header = "lemma,pos,usage,sense,annotator,rating,context,start,end\n"
    write("ratings.csv", header + "".join(ratings))
    write("labels.csv", "usage,annotator,label\nu,A,money\nu,B,money\nv,A,river\nv,B,money\n")


def test_the_everyday_commands_need_no_extra(no_extras, inputs, tmp_path):
    topics = {"method": "hca", "sweeps": 5, "min_usages": 2, "output": tmp_path / "topics"}
    sensetally.learn(tmp_path / "more.txt", inventory=tmp_path / "d.csv", **topics)
    line = [sys.executable, "-c", RUN_EACH, *EVERYDAY.strip().splitlines()]
    result = subprocess.run(line, cwd=tmp_path, env=no_extras, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_only_the_extras_own_modules_fail_to_import(no_extras):
    """This reaches the servers too, which wait for a person and so are not run above."""
    line = [sys.executable, "-c", IMPORT_EACH]
    failed = subprocess.check_output(line, env=no_extras, text=True).split()
    topics = ("hca", "hca_sweep", "hdp", "kernels", "pitman_yor")
    assert set(failed) <= {
        *(f"baselines.{n}" for n in ("mccarthy_ratings", "mccarthy_similarity", "word_space")),
        *(f"methods.topics.{name}" for name in topics),
        *("encoder.device", "encoder.torch_network", "files.compiled"),
        "spacy_component",
    }


@pytest.mark.parametrize(
    "line",
    [
        "learn more.txt --method hdp -o t",
        "tag --usages u.jsonl --model prototype",
        "similar --usages u.jsonl --model lesk",
        "evaluate ratings.csv --models all",
    ],
)
def test_the_papers_methods_name_their_extra(run, no_extras, inputs, tmp_path, line):
    before = set(tmp_path.iterdir())
    result = run(*line.split(), "--inventory", "d.csv", env=no_extras)
    assert result.returncode == 1
    assert 'pip install ".[papers]"' in result.stderr
    assert set(tmp_path.iterdir()) == before
