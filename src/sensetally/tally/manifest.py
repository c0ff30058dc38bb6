"""What a tally says of how it was made."""

from dataclasses import dataclass, field
from typing import Any, Literal

from sensetally.errors import OptionError, check_at_least, check_choice

MOST_TOPICS = 200
Method = Literal["context", "hca", "hdp"]
Multiwords = Literal["precise", "broad"]
Alignment = Literal["words", "embeddings"]


@dataclass(frozen=True)
class TopicSettings:
    model: str
    """`hca` or `hdp`."""
    topics: int = 10
    sweeps: int = 300
    min_usages: int = 20
    neighbours: int = 1
    """Sentences on either side of a usage's own."""
    burstiness: bool = True
    pitman_yor_documents: bool = False
    align: Alignment = "words"
    one_model: bool = False
    """Whether all lemmas share their topics."""

    def __post_init__(self) -> None:
        check_choice("--align", self.align, ("words", "embeddings"))
        for name in ("topics", "sweeps", "min_usages"):
            check_at_least(f"--{name.replace('_', '-')}", getattr(self, name), 1)
        if self.topics > MOST_TOPICS:
            raise OptionError(f"--topics must be {MOST_TOPICS} or fewer, not {self.topics}.")


@dataclass(frozen=True)
class Settings:
    """The options of `learn` that its result depends on, but for the dictionary and the model."""

    method: Method = "context"
    lang: str = "en"
    unsupervised: bool = False
    multiwords: Multiwords = "precise"
    names: bool = False
    lemmas: tuple[str, ...] | None = None
    max_usages: int | None = None
    """None for every usage."""
    seed: int = 0
    group_by: str | None = None
    keep_repeats: bool = False
    topics: TopicSettings | None = None
    use_order: bool = True
    is_thinned: bool = False
    """Whether rarer words stop short of `max_usages`, so that less of a large corpus is read."""


@dataclass(frozen=True)
class DictionaryRecord:
    label: str
    name: str
    """As the user gave it."""
    fingerprint: str
    path: str | None = None
    """Of a file: on disk it leads from the tally, and in memory it is absolute."""
    senses_with_english_glosses: int = 0
    encoding: tuple[str, str] | None = None
    """Its name, and the digest of the file that it was given for, so that it is named only once."""


@dataclass(frozen=True)
class ModelRecord:
    size: str
    fingerprint: str
    name: str | None = None
    """The folder or hub name of a model or encoder that is not one of ours."""
    path: str | None = None


@dataclass(frozen=True)
class CorpusRecord:
    names: tuple[str, ...]
    words: int = 0
    sentences: int = 0
    repeats: int = 0
    """About how many sentences were not counted, as they repeat an earlier one."""
    fingerprints: tuple[str, ...] = ()
    """One for each run whose corpus is part of this one."""
    common_words: tuple[str, ...] = ()
    """Those that topic models leave out."""
    reading: dict[str, Any] = field(default_factory=dict)
    """The options that its files were read with."""


@dataclass(frozen=True)
class ShareCalibration:
    """What `shares.estimate` needs to know of the model that scored the usages."""

    feedback: float = 0.0
    """How far a lemma's estimated shares act as the prior of its usages."""
    width: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    """Coefficients of the model's error; see `intervals`."""
    other_feedback: float = 0.0
    other_width: tuple[float, ...] = (-9.0, 0.0, 0.0, 0.0)
    is_checked: bool = False
    """Whether these intervals were held against gold data."""
    sharpness: float = 1.0
    """The power that the usages' probabilities are raised to."""
    order_trust: float = 0.0
    order_weight: float | None = None
    """A sense's prior falls with its place in the dictionary, to this power. It is `order_trust`
    times the power that this corpus bears out, or None until that has been found."""
    same_meaning: float = 0.6
    """The cosine at which two usages are as likely as not to mean the same."""


@dataclass(frozen=True)
class Manifest:
    made_by: str
    settings: Settings
    inventory: DictionaryRecord
    model: ModelRecord
    calibration: ShareCalibration
    corpus: CorpusRecord
    source: str | None = None
    """What to call a tally that is not the user's own."""
    group: str | None = None
    is_coarse: bool = False
