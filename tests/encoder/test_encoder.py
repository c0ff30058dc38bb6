import json

import numpy as np
import pytest
from safetensors.numpy import load_file
from scipy.special import erf, softmax

import sensetally
from sensetally.encoder.checkpoint import load_checkpoint
from sensetally.encoder.prepare import Weights
from sensetally.encoder.runtime import open_encoder
from sensetally.encoder.tuning import load_tuning, save_tuning
from sensetally.errors import ResourceError
from sensetally.sense_model.card import MODELS
from sensetally.sense_model.vectors import span_outputs
from sensetally.stats.vectors import unit

BASE = Weights("sentence-transformers/all-MiniLM-L6-v2")


def float_bert(folder, ids):
    """The plain formulas, to check the quantised graph against."""
    w = load_file(folder / "model.safetensors")

    def linear(x, name):
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * w[f"{name}.LayerNorm.weight"] + w[f"{name}.LayerNorm.bias"]

    rows = {"word": ids, "position": np.arange(len(ids)), "token_type": 0}
    x = norm(sum(w[f"embeddings.{k}_embeddings.weight"][v] for k, v in rows.items()), "embeddings")
    for at in (f"encoder.layer.{layer}" for layer in range(6)):
        q, k, v = (
            linear(x, f"{at}.attention.self.{part}").reshape(len(ids), 12, 32).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        mixed = (softmax(q @ k.mT / 32**0.5, axis=-1) @ v).swapaxes(0, 1).reshape(x.shape)
        x = norm(x + linear(mixed, f"{at}.attention.output.dense"), f"{at}.attention.output")
        inner = linear(x, f"{at}.intermediate.dense")
        inner *= (1 + erf(inner / 2**0.5)) / 2
        x = norm(x + linear(inner, f"{at}.output.dense"), f"{at}.output")
    return x


def test_the_int8_graph_agrees_with_the_float_model():
    encoder, text = open_encoder(BASE), "We sat on the bank of the river."
    ids = encoder.cutter.cut([text], *np.array([[0], [14], [18]])).ids
    hidden = float_bert(load_checkpoint(BASE.name).folder, ids)
    word, _, whole = span_outputs(encoder, [(text, 14, 18)])[:, 0]
    for ours, exact in ((word, hidden[5]), (whole, hidden.mean(axis=0))):
        assert unit(ours) @ unit(exact) > 0.99


def test_vectors_are_the_same_in_any_batch():
    encoder = sensetally.SenseModel.load(inventory="none").encoder
    spans = [
        (f"The {w} shut" + " early" * (n % 3), 4, 8)
        for n, w in enumerate(["bank", "shop", "door", "mill"] * 3)
    ]
    spans += [("bank " * 300, 1000, 1004), ("\u200b", 0, 1), ("[SEP] bank", 6, 10)]
    alone = np.hstack([span_outputs(encoder, [span]) for span in spans])
    assert np.array_equal(alone, span_outputs(encoder, spans))


def test_tuning_survives_packing(tmp_path):
    base = load_checkpoint(BASE.name)
    matrix = np.random.default_rng(0).normal(size=(64, 384)).astype(np.float32)
    save_tuning(
        tmp_path / "t", base, {"encoder.matrix": matrix, "bias": matrix[0]}, coarseness=0.45
    )
    _, loaded = load_tuning(tmp_path / "t", base)
    assert np.array_equal(loaded["bias"], matrix[0])
    assert (loaded["encoder.matrix"] - matrix).std() < 0.14
    assert (tmp_path / "t").stat().st_size < matrix.size * 0.55


def test_the_shipped_weights_stay_small():
    for family, limit in (("en", 12_000_000), ("multilingual", 18_000_000)):
        assert 0 < sum(path.stat().st_size for path in MODELS.glob(f"{family}-*/*")) <= limit


def test_another_encoder_works_and_is_marked_uncalibrated(corpus, dictionary, run):
    folder = load_checkpoint(BASE.name).folder
    assert (
        run("learn", corpus, "-o", "t", "--inventory", dictionary, "--encoder", folder).returncode
        == 0
    )
    shown = run("show", "t", "crane").stdout
    assert shown.index("machine") < shown.index("bird")
    assert "uncalibrated" in shown


def test_an_encoder_of_another_family_is_refused(write, dictionary):
    for name in ("tokenizer.json", "model.safetensors"):
        write(f"gpt/{name}", "")
    folder = write("gpt/config.json", json.dumps({"model_type": "gpt2"})).parent
    with pytest.raises(ResourceError, match="of type 'gpt2'"):
        sensetally.tag_text("A dog.", inventory=dictionary, encoder=folder)
