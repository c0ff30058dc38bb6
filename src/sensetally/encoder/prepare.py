"""Turns a model, with or without our tuning, into cached files that load at once."""

import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sensetally.files.cache import cache_folder, caching, digest, file_digest, is_whole

if TYPE_CHECKING:
    from sensetally.encoder.checkpoint import Checkpoint

GRAPH, TOKENIZER = "encoder.onnx", "tokenizer.json"
_FORMAT = 3


@dataclass(frozen=True)
class Weights:
    name: str
    """A hub name or a folder."""
    revision: str | None = None
    tuning: Path | None = None
    """The file with our difference from it."""

    @property
    def folder(self) -> Path | None:
        """Where it is kept, unless it comes from the hub."""
        return Path(self.name) if Path(self.name).is_dir() else None

    @cached_property
    def fingerprint(self) -> str:
        files = [self.tuning] if self.tuning else []
        if self.folder:  # By its content alone, so that the folder may move.
            files += sorted(self.folder.glob("*.safetensors")) + sorted(self.folder.glob("*.json"))
        return digest(_FORMAT, "" if self.folder else self.name, *map(file_digest, files))

    def prepare(self) -> Path:
        """The folder with its graph and its tokenizer."""
        folder = cache_folder() / "encoders" / self.fingerprint
        if not all(is_whole(folder / name) for name in (GRAPH, TOKENIZER)):
            self._build(folder)
        return folder

    def load(self) -> "Checkpoint":
        from sensetally.encoder.checkpoint import load_checkpoint
        from sensetally.encoder.tuning import tuned

        base = load_checkpoint(self.name, self.revision)
        return tuned(base, self.tuning) if self.tuning else base

    def _build(self, folder: Path) -> None:
        from sensetally.encoder.graph import build_graph

        model = self.load()
        with caching(folder / TOKENIZER) as scratch:
            shutil.copyfile(model.folder / TOKENIZER, scratch)
        with caching(folder / GRAPH) as scratch:
            scratch.write_bytes(build_graph(model))
