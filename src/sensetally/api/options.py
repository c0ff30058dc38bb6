"""The keywords that several public functions take. They are the commands' options."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from sensetally.plain_types import PathLike, Progress, Table
from sensetally.tally.manifest import Alignment, Method, Multiwords

if TYPE_CHECKING:
    from sensetally.api.arguments import Lemmas
    from sensetally.corpus.usage_table import UsageTable
    from sensetally.files.encodings import Encodings
    from sensetally.sense_model.model import SenseModel
    from sensetally.tally.tally import Tally

_WORKERS_A_DEVICE = 2
Size = Literal["auto", "small", "large"]


class ModelOptions(TypedDict, total=False):
    """Which model reads the text, and against which dictionary.

    Attributes:
        size: `small`, `large`, or by default `auto`.
        encoder: A model's folder, or another BERT-family encoder, in place of a size.
        lang: The language's code; `en` by default.
        inventory: The dictionary. By default it is the language's wordnet, or the tally's own.
        unsupervised: Use a model that was trained on no sense-tagged corpus, and neither the
            dictionary's counts nor its order.
        multiwords: `broad` takes every match of an expression, as the thesis's high-recall rule
            does. The default is `precise`.
        names: Count names too, where the dictionary lists them with a capital.
        device: Run the network through PyTorch on `cuda` or `mps`. It needs the `gpu` extra.
        model: A loaded `SenseModel`, in place of all of these. For `tag` and `similar` it may also
            be the name of one of McCarthy's models.
        workers: How many processes to use; by default, one for each core, or two beside a device.
        progress: Called with a stage's name, the work done, and the total if it is known.
    """

    size: Size
    encoder: PathLike | None
    lang: str | None
    inventory: Table | None
    unsupervised: bool
    multiwords: Multiwords
    names: bool
    device: str | None
    model: "SenseModel | str | None"
    workers: int | None
    progress: Progress


class ReadingOptions(TypedDict, total=False):
    """How a corpus's files are read.

    Attributes:
        corpus_format: The format, where a file's name and first lines do not tell.
        text_column: The column of a table that holds its text.
        columns: What the columns of tagged text hold, as in `word,-,tag,lemma`.
        encoding: Of text that is not UTF-8: `NAME`, `PATH=NAME`, or a list of these.
    """

    corpus_format: str | None
    text_column: str | None
    columns: str | Sequence[str] | None
    encoding: "Encodings"


class TopicOptions(TypedDict, total=False):
    """The settings of the thesis's topic models.

    Attributes:
        preset: `thesis`, or `lexsemtm` for 20 topics, 1,000 sweeps and 40,000 usages.
        topics: For HCA; 10 by default.
        sweeps: Of the sampler; 300 by default.
        min_usages: A lemma with fewer gets no model; 20 by default.
        burstiness: For HCA; on by default.
        pitman_yor_documents: For HCA, a discount on documents too.
        align: How topics meet glosses: by `words`, the default, or by `embeddings`.
        one_model: Let all the lemmas share their topics.
    """

    preset: Literal["thesis", "lexsemtm"] | None
    topics: int | None
    sweeps: int | None
    min_usages: int | None
    burstiness: bool | None
    pitman_yor_documents: bool | None
    align: Alignment | None
    one_model: bool | None


class LearnOptions(ModelOptions, ReadingOptions, TopicOptions, total=False):
    """The options of `learn`, beside `ModelOptions`, `ReadingOptions` and `TopicOptions`.

    Attributes:
        output: The folder to save the tally in.
        force: Replace a tally there even if it has labels.
        lemmas: Only these, as in `bank.n,run`, or a list, or the `Path` of a list.
        unlisted: Allow lemmas that the dictionary lacks.
        method: `context`, the default, or a topic model: `hca` or `hdp`.
        max_usages: The sample of each lemma: 100, or 10,000 for a topic model, or all of a usage
            table. A run over every word of a large corpus by default stops at 40 for rarer words.
        group_by: Also tally each group: a column, an attribute of `<doc>`, `file` or `folder`.
        keep_repeats: Count a sentence of six words or more each time that it is repeated.
        use_order: Let the dictionary's order of senses count, as far as the corpus bears it out.
            On by default.
        seed: The same seed gives the same sample.
        cluster: The address of a Dask scheduler to run on.
    """

    output: PathLike | None
    force: bool
    lemmas: "Lemmas | None"
    unlisted: bool
    method: Method
    max_usages: int | None
    group_by: str | None
    keep_repeats: bool
    use_order: bool
    seed: int
    cluster: str | None


class TagOptions(ModelOptions, ReadingOptions, total=False):
    """The options of `tag`, beside `ModelOptions` and `ReadingOptions`.

    Attributes:
        lemmas: Only these, as in `bank.n,run`, or a list, or the `Path` of a list.
        tally: A tally, whose shares are then the prior of each usage.
        first_sense: Always choose the tally's commonest sense; by default, Wikipedia's.
        train: What one of McCarthy's models learns from: `semcor`, or a table of tagged usages.
    """

    lemmas: "Lemmas | None"
    tally: "Tally | PathLike | None"
    first_sense: bool
    train: "UsageTable | None"


def check_keywords(function: str, options: Mapping[str, Any], kind: type) -> None:
    """As Python does for a function that lists them."""
    for name in options.keys() - kind.__annotations__.keys():
        near = get_close_matches(name, kind.__annotations__, 1)
        advice = f". Did you mean {near[0]!r}?" if near else ""
        raise TypeError(f"{function}() got an unexpected keyword argument {name!r}{advice}")


def workers_of(options: ModelOptions) -> int | None:
    """Each process keeps a copy of the network on the device, whose memory is small."""
    device = options.get("device") or getattr(options.get("model"), "device", None)
    count = options.get("workers")
    return _WORKERS_A_DEVICE if device and count is None else count


def given(options: Mapping[str, Any], *names: str) -> dict[str, Any]:
    """Those of the options that were set, so that defaults stand for the rest."""
    return {name: options[name] for name in names if options.get(name) is not None}
