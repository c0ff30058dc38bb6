"""The encoder and the tagger, beside what else an engineer could run on the same core."""

from collections.abc import Callable, Sequence

import numpy as np
import sentencex

from benchmarks.common import DATA, WIKI, heading, row, seconds
from sensetally.corpus.stream import FileCorpus
from sensetally.encoder.runtime import Encoder
from sensetally.evaluation.gold import read_gold
from sensetally.sense_model.model import SenseModel
from sensetally.sense_model.tagging import Tagger

_STOCK_INT8 = ("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
_BATCH = 32


def encoder() -> None:
    """MiniLM three ways, on the same sentences, sorted by length."""
    from transformers import AutoTokenizer

    chunk = next(FileCorpus(WIKI / "enwiki-part1.txt.xz").chunks(200_000))
    texts = [s.strip() for *_, passage in chunk for s in sentencex.segment("en", passage.text)]
    texts = sorted((text for text in texts if 0 < len(text) < 400), key=len)
    ours = Encoder(SenseModel.load("small").encoder.weights)
    tokenizer = AutoTokenizer.from_pretrained(ours.weights.name)

    def in_batches(run: Callable[[dict[str, np.ndarray]], object]) -> Callable[[list[str]], object]:
        return lambda own: [
            run(dict(tokenizer(own[at : at + _BATCH], padding=True, return_tensors="np")))
            for at in range(0, len(own), _BATCH)
        ]

    def whole(own: Sequence[str]) -> object:
        return ours.encode(own, np.array([(n, 0, 1) for n in range(len(own))]).T)

    pieces, speeds = sum(map(len, tokenizer(texts)["input_ids"])), {}
    for name, run in {
        "sensetally": whole,
        "ONNX Runtime, stock int8": in_batches(_stock_int8()),
        "PyTorch, float32": in_batches(_pytorch(ours.weights.name)),
    }.items():
        run(texts[:1])
        speeds[name] = pieces / seconds(lambda run=run: run(texts))
    heading("Encoder", "Word pieces a second", "sensetally is faster by")
    for name, speed in speeds.items():
        row(name, f"{speed:,.0f}", f"{speeds['sensetally'] / speed:.1f}x")


def _stock_int8() -> Callable[[dict[str, np.ndarray]], object]:
    from huggingface_hub import hf_hub_download

    from sensetally.encoder.runtime import import_runtime

    onnxruntime = import_runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(*_STOCK_INT8), options)
    return lambda inputs: session.run(None, inputs)


def _pytorch(name: str) -> Callable[[dict[str, np.ndarray]], object]:
    import torch
    from transformers import AutoModel

    torch.set_num_threads(1)
    model = torch.inference_mode()(AutoModel.from_pretrained(name).forward)
    return lambda inputs: model(**{key: torch.from_numpy(one) for key, one in inputs.items()})


def tagging() -> None:
    """The usages of ALL with their spans, beside NLTK's Lesk. Each has had a run to warm up."""
    from nltk.wsd import lesk

    model = SenseModel.load("small")
    usages = read_gold([DATA / "gold/wsd-raganato2017/ALL"], model.inventory).usages

    def ours() -> list[set[str]]:
        return [{one.sense} for one in Tagger(model, workers=1).usages(usages)]

    def theirs() -> list[set[str]]:
        synsets = (lesk(u.context.lower().split(), u.lemma.word, u.lemma.pos) for u in usages)
        return [{lemma.key() for lemma in one.lemmas()} if one else set() for one in synsets]

    heading("Tagger", "Right, %", "Usages a second")
    for name, run in {"sensetally": ours, "NLTK's Lesk": theirs}.items():
        right = [bool(keys & u.gold.keys()) for keys, u in zip(run(), usages, strict=True)]
        row(name, f"{100 * np.mean(right):.1f}", f"{len(usages) / seconds(run):,.0f}")
