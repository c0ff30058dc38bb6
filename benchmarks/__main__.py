import typer

from benchmarks import (
    commands,
    graded,
    labelling,
    languages,
    opening,
    peers,
    quality,
    readings,
    speed,
    topics,
    workbench,
)

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for command in (
    *(quality.quality, quality.shipped, quality.unsupervised, quality.other, quality.sample_size),
    *(readings.readings, readings.expressions),
    *(languages.dictionaries, languages.languages, languages.lemmas, languages.proposals),
    *(graded.graded, graded.comedi, graded.judgments, topics.topic_speed, topics.topic_shares),
    *(peers.encoder, peers.tagging, speed.learn, speed.scan, speed.latency, commands.commands),
    *(workbench.compare, workbench.refine),
    *(labelling.labelling, opening.opening, opening.report, opening.synthetic_tally),
):
    app.command()(command)

if __name__ == "__main__":
    app()
