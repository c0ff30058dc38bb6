import csv
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import sensetally
from sensetally.inventory.inventory import open_inventory

SHARED = Path(__file__).parents[2] / "shared" / "data"

# Each session has a fresh cache, and compiling the samplers anew would take a minute.
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parents[1] / ".pytest_cache" / "numba"))

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

DICTIONARY = [
    ("bank", "n", "money", "a business that keeps and lends money"),
    ("bank", "n", "river", "the sloping land beside a river or lake"),
    ("bank", "v", "deposit", "to put money into an account"),
    ("crane", "n", "bird", "a tall wading bird with long legs and a long neck"),
    ("crane", "n", "machine", "a tall machine that lifts and moves heavy loads"),
    ("dog", "n", "animal", "a domestic animal that barks"),
    ("hot dog", "n", "food", "a sausage served in a bread roll"),
    ("mouse", "n", "rodent", "a small rodent with a long tail"),
    ("mouse", "n", "device", "a hand-held device that moves a computer's pointer"),
    ("found", "v", "establish", "to set up an institution"),
    ("throw to the lions", "v", "abandon", "to leave someone to be attacked"),
]
SENTENCES = [
    "The bank raised its interest rates on loans.",
    "She opened a savings account at the bank.",
    "The banks refused to lend money to the firm.",
    "We fished from the muddy bank of the river.",
    "A crane lifted the steel beams onto the roof.",
    "The mice nested under the barn floor.",
    "Our dog sleeps all day.",
]


@pytest.fixture(scope="session", autouse=True)
def fresh_cache(tmp_path_factory):
    """One for all of a run's processes, so that each model and dictionary is converted once."""
    own = tmp_path_factory.getbasetemp()
    cache = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "cache"
    os.environ["SENSETALLY_CACHE"] = str(cache)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def wordnet():
    return open_inventory("wordnet")


@pytest.fixture(scope="session")
def dictionary(tmp_path_factory):
    path = tmp_path_factory.mktemp("dictionary") / "dictionary.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("lemma", "pos", "id", "gloss"), *DICTIONARY])
    return path


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "corpus.txt"
    path.write_text(
        "".join(f"{text[:-1]} in {year}.\n" for year in range(1990, 2000) for text in SENTENCES)
    )
    return path


@pytest.fixture(scope="session")
def tally_folder(corpus, dictionary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tallies") / "tally"
    sensetally.learn(corpus, inventory=dictionary, output=folder)
    return folder


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    def workbook(hidden=None, **sheets):
        import xlsxwriter

        with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                sheet.hide() if name == hidden else sheet.activate()
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return tmp_path / "book.xlsx"

    return workbook


@pytest.fixture(scope="session")
def command():
    return str(Path(sys.executable).with_name("sensetally"))


@pytest.fixture
def run(command, tmp_path):
    def run(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        result = subprocess.run([command, *map(str, arguments)], cwd=tmp_path, **options)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run


@pytest.fixture
def tables():
    def tables(tally):
        names = ("lemmas", "senses", "usages", "sentences")
        return {name: tally.table(name).collect().rows() for name in names}

    return tables


@pytest.fixture
def usage():
    def usage(lemma, marked, **fields):
        """A row of a usage table, from a context with its target in [brackets]."""
        word, _, pos = lemma.rpartition(".")
        span = {"start": marked.index("["), "end": marked.index("]") - 1}
        context = marked.replace("[", "").replace("]", "")
        return {"lemma": word, "pos": pos, "context": context, **span, **fields}

    return usage


@pytest.fixture(scope="session")
def nltk_data(shared):
    """OMW and SemCor, and the Princeton WordNet that they are joined to."""
    return shared / "inventories" / "nltk_data"


@pytest.fixture
def with_nltk_data(nltk_data, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", str(nltk_data))


def bank_sentences(sense, count, seed=0):
    parts = {
        "money": [
            "The bank|Our bank|A rival bank|That bank",
            "raised|cut|refused|approved|froze",
            "interest rates|the mortgage|a loan|credit limits|deposit fees",
            "for investors|for borrowers|for its customers|despite inflation",
        ],
        "river": [
            "Reeds|Willows|Otters|Anglers|Herons",
            "lined|covered|crowded|climbed",
            "the muddy bank|the steep bank|the far bank|the grassy bank",
            "of the river|of the stream|above the water|after the flood",
        ],
    }[sense]
    rng = random.Random(f"{sense}{seed}")
    years = range(1500 + 100 * seed, 1500 + 100 * seed + count)  # A repeat would not be counted.
    return [" ".join(rng.choice(p.split("|")) for p in parts) + f" in {year}." for year in years]


@pytest.fixture(scope="session")
def banks():
    def banks(money, river, seed=0):
        return bank_sentences("money", money, seed) + bank_sentences("river", river, seed)

    return banks


@pytest.fixture(scope="session")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not program:
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    page, problems = browser.new_page(), []
    page.set_default_timeout(10_000)
    page.on("pageerror", problems.append)
    page.on("dialog", problems.append)
    yield page
    page.close()
    assert not problems
