"""The encoder on other processors, and from a hub that changes."""

import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from safetensors.numpy import save

from sensetally.encoder.prepare import Weights
from sensetally.encoder.runtime import open_encoder
from sensetally.sense_model.card import MODELS, read_card
from sensetally.sense_model.vectors import span_outputs
from sensetally.stats.vectors import unit

CARD = read_card(MODELS / "en-small")
SPAN = ("The river bank.", 10, 14)
PINNED = {
    "config.json": b'{"model_type": "bert"}',
    "tokenizer.json": b'{"model": {}}',
    "model.safetensors": save({"weight": np.ones(100, np.float32)}),
}


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs qemu-user"
)
def test_a_processor_without_vnni_gives_the_same_vectors():
    ours = span_outputs(open_encoder(Weights(CARD.base)), [SPAN])
    code = (
        "from sensetally.encoder.runtime import Weights, open_encoder;"
        "from sensetally.sense_model.vectors import span_outputs;"
        f"print(span_outputs(open_encoder(Weights({CARD.base!r})), [{SPAN}]).tolist())"
    )
    emulated = ["qemu-x86_64", "-cpu", "Haswell", sys.executable, "-c", code]
    theirs = json.loads(subprocess.run(emulated, capture_output=True, check=True).stdout)
    assert (unit(ours) * unit(np.array(theirs))).sum(axis=-1).min() > 0.999


@pytest.fixture
def download(tmp_path):
    """Fetches the English model from a loopback hub, whose main branch has moved on."""
    commit, requests = CARD.revision, []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.headers["User-Agent"])
            revision, name = self.path.split("/")[-2:]
            content = PINNED[name] if revision == commit else b"{}"
            self.send_response(200)
            self.send_header("X-Repo-Commit", commit if revision == commit else "f" * 40)
            self.send_header("ETag", f'"{hashlib.sha1(content).hexdigest()}"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    def download():
        """Gives the files, and the user agent of each request."""
        code = f"import sensetally.encoder.checkpoint as c; c._download({CARD.base!r}, {commit!r})"
        variables = {name: v for name, v in os.environ.items() if not name.startswith("HF_")}
        variables |= {"HF_HOME": str(tmp_path), "no_proxy": "127.0.0.1"}
        variables["HF_ENDPOINT"] = f"http://127.0.0.1:{server.server_port}"
        requests.clear()
        subprocess.run([sys.executable, "-c", code], env=variables, check=True)
        return list(tmp_path.glob("hub/*/snapshots/*/*")), requests

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield download
        server.shutdown()


def test_the_pinned_revision_is_fetched_once_and_again_if_cut_short(download):
    assert all(len(read_card(card.parent).revision) == 40 for card in MODELS.glob("*/model.json"))
    files, agents = download()
    assert {file.name: file.read_bytes() for file in files} == PINNED
    # With telemetry on, the client also tells which frameworks are installed.
    assert {agent.split("; ")[-1].partition("/")[0] for agent in agents} == {"python"}
    assert download()[1] == []
    for file in files:
        os.truncate(file, file.stat().st_size - 3)
    assert {file.name: file.read_bytes() for file in download()[0]} == PINNED
