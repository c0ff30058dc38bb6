"""The options that several commands share."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

_INPUT, _DICTIONARY, _MODEL = "Input", "Dictionary", "Model"

Corpus = Annotated[
    list[str] | None,
    Argument(
        help="Files, folders or URLs, compressed or not; - is standard input.",
        metavar="[CORPUS]...",
    ),
]
TallyFolder = Annotated[
    Path, Argument(help="A folder that learn made, or wikipedia.", metavar="TALLY")
]
Usages = Annotated[
    str | None,
    Option(
        help="A table of usages with their spans, in place of a corpus.", rich_help_panel=_INPUT
    ),
]
CorpusFormat = Annotated[
    str | None,
    Option(
        help="Where the file's name and first lines do not tell: text, html, docx, pdf, epub, rtf, "
        "subtitles, xml, mediawiki, wikiextractor, coca, conllu, vertical, inline, jsonl, csv, "
        "tsv, xlsx or parquet.",
        rich_help_panel=_INPUT,
    ),
]
TextColumn = Annotated[
    str | None, Option(help="The column of a table that holds its text.", rich_help_panel=_INPUT)
]
Columns = Annotated[
    str | None,
    Option(
        help="What the columns of tagged text hold, with - for one to skip: word,-,tag,lemma.",
        rich_help_panel=_INPUT,
    ),
]
Encoding = Annotated[
    list[str] | None,
    Option(
        help="Of text that is not UTF-8, such as cp1252: NAME for every text file, or FILE=NAME "
        "for one file or folder. May be repeated.",
        metavar="[FILE=]NAME",
        rich_help_panel=_INPUT,
    ),
]
Lang = Annotated[
    str | None,
    Option(help="An ISO 639 code, such as de or swh. The default is en.", rich_help_panel=_INPUT),
]
Lemmas = Annotated[
    str | None,
    Option(
        help="Only these: bank.n,run or a file with one to a line.", rich_help_panel=_DICTIONARY
    ),
]
Inventory = Annotated[
    str | None,
    Option(
        help="wordnet (the default), a WordNet folder, WN-LMF, a lexicon installed with wn, a "
        "table of headwords and definitions, TEI, LIFT, Toolbox MDF, DMLex, JMdict, Wiktextract, "
        "or none. With a tally, the default is its own.",
        rich_help_panel=_DICTIONARY,
    ),
]
Multiwords = Annotated[
    Literal["precise", "broad"],
    Option(
        help="broad lets up to three words interrupt an expression, whatever their tags.",
        rich_help_panel=_DICTIONARY,
    ),
]
Names = Annotated[
    bool,
    Option(
        "--names",
        help="Count names too, where the dictionary lists them with a capital.",
        rich_help_panel=_DICTIONARY,
    ),
]
Unsupervised = Annotated[
    bool,
    Option(
        "--unsupervised",
        help="Use a model that was trained on no sense-tagged corpus, and neither the "
        "dictionary's counts nor its order.",
        rich_help_panel=_MODEL,
    ),
]
Size = Annotated[
    Literal["auto", "small", "large"] | None,
    Option(
        help="auto, the default, is large for up to 1,000 lemmas, if the language has a large "
        "model. Only small ones come with sensetally.",
        rich_help_panel=_MODEL,
    ),
]
Encoder = Annotated[
    str | None,
    Option(
        help="A model's folder, or another BERT-family encoder: a hub name or a folder.",
        rich_help_panel=_MODEL,
    ),
]
Device = Annotated[
    str | None,
    Option(help="Run the network on a GPU: cuda, or mps for Apple's.", rich_help_panel=_MODEL),
]
Workers = Annotated[int | None, Option(help="Processes to use; by default, one for each core.")]
Senses = Annotated[
    Literal["fine", "coarse"],
    Option(help="coarse joins the senses that cannot be told apart, or those of --grouping."),
]
Grouping = Annotated[
    Path | None,
    Option(help="A table of sense and group, OntoNotes XML, or lines of sense keys."),
]


Output = Annotated[Path, Option("--output", "-o", help="The tally to write.", metavar="TALLY")]
Plot = Annotated[Path | None, Option(help="Also save a chart, as .svg or .png.")]
Force = Annotated[
    bool,
    Option("--force", help="Replace a file that sensetally did not write, or that has changed."),
]
ForceTally = Annotated[
    bool, Option("--force", help="Replace a tally even if it has labels that the new one lacks.")
]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Group = Annotated[str | None, Option(help="One group of a tally learned with --group-by.")]
Method = Annotated[
    Literal["context", "hca", "hdp"] | None,
    Option(
        help="context (the default), or a topic model (the papers extra).", rich_help_panel=_MODEL
    ),
]
Align = Annotated[
    Literal["words", "embeddings"] | None,
    Option(help="How topics meet glosses; words by default.", rich_help_panel="Topic models"),
]
Format = Annotated[
    Literal["text", "tsv", "json"],
    Option(help="tsv gives the first table, or that of --table.", case_sensitive=False),
]
Table = Annotated[str | None, Option(help="Only the table of this name, in full.")]
Judgments = Annotated[
    Path, Argument(help="A table, an annotation store, or a WUG, PhiTag or other release.")
]
Task = Annotated[
    str | None,
    Option(help="wssim, usim, wsbest, substitutes or translations, where the file does not tell."),
]
Scale = Annotated[str | None, Option(help="Of ratings, where the file does not tell: 1-5.")]
Train = Annotated[
    str | None,
    Option(
        help="What McCarthy's models learn from: semcor, or a table of tagged usages.",
        rich_help_panel=_MODEL,
    ),
]


def passed(arguments: dict[str, Any], *withheld: str) -> dict[str, Any]:
    """A command's `locals()` as keywords for its function, whose defaults stand for the rest."""
    given = {k: v for k, v in arguments.items() if k not in withheld and v not in (None, [], ())}
    if isinstance(lemmas := given.get("lemmas"), str):
        # A file if there is one of that name, or if it is plainly meant as one.
        is_there = os.path.exists(lemmas) and not os.path.isdir(lemmas)  # noqa: PTH110, PTH112
        if is_there or lemmas.endswith((".txt", ".csv", ".tsv", ".xlsx")):
            given["lemmas"] = Path(lemmas)
    for name in given.keys() & {"annotators", "groups", "models"}:
        given[name] = [part.strip() for part in given[name].split(",") if part.strip()]
    return given
