"""The command line. Each command imports its work when called, so that start-up stays quick."""

import sys
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from matchpaper.errors import UserError
from matchpaper.kinds import Kind, Provider

app = typer.Typer(
    help="Turn match data into finished statistical papers.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


class Example(StrEnum):
    """The studies that `init` can start from."""

    demo = "demo"
    public = "public"


@app.command()
def build(
    context: typer.Context,
    folder: Annotated[Path, Argument(metavar="[DIR]", help="The study's folder.")] = Path(),
    paper: Annotated[
        list[str] | None, Option(help="Build only this paper: NAME or COMPETITION/NAME.")
    ] = None,
    render: Annotated[bool, Option(help="Go on from tables and figures to HTML and PDF.")] = True,
    cores: Annotated[int | None, Option(min=1, help="Cores to use. Default: all.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would rerun and why.")] = False,
) -> None:
    """Build a study's papers and site. Flags after `--` go to Snakemake."""
    from matchpaper.commands.build import Request, run

    run(folder, Request(paper or [], render, cores, dry_run, context.obj or []))


@app.command()
def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to start the study.")],
    example: Annotated[Example, Option(help="The study to start from.")] = Example.demo,
    contact: Annotated[str, Option(help="Your email address, which Squiggle asks for.")] = "",
    github_pages: Annotated[
        bool, Option("--github-pages", help="Add a workflow that publishes the study weekly.")
    ] = False,
) -> None:
    """Start a study folder with a commented study.yaml."""
    from matchpaper.commands.init import run

    run(folder, example.value, contact, github_pages)


@app.command()
def fetch(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="The study's folder.")] = Path(),
) -> None:
    """Download the public sources that a study names, into its data/."""
    from matchpaper.commands.fetch import run

    run(folder, date.today())


@app.command()
def edit(
    paper: Annotated[str, Argument(help="A built-in paper, such as scoring.")],
    folder: Annotated[Path, Argument(metavar="[DIR]", help="The study's folder.")] = Path(),
) -> None:
    """Copy a paper's text into the study's reports/, to put it in your own words."""
    from matchpaper.commands.edit import run

    run(paper, folder)


@app.command()
def check(
    kind: Kind,
    paths: Annotated[list[str], Argument(metavar="PATH...", help="Files, folders or globs.")],
    csv: Annotated[bool, Option("--csv", help="Print the canonical table instead.")] = False,
    provider: Annotated[
        Provider | None, Option(help="Whose soccer events these are. Default: recognised.")
    ] = None,
) -> None:
    """Say what data files hold and what is wrong with them."""
    from matchpaper.commands.check import run

    run(kind.value, paths, csv, provider.value if provider else None)


@app.command()
def forecast(
    home: Annotated[str | None, Argument(metavar="[HOME", show_default=False)] = None,
    away: Annotated[str | None, Argument(metavar="AWAY]", show_default=False)] = None,
    study: Annotated[Path, Option(help="The study's folder.")] = Path(),
    competition: Annotated[str | None, Option(help="Needed if the teams play in several.")] = None,
    venue: Annotated[str | None, Option(help="Default: the home side's usual ground.")] = None,
    neutral: Annotated[bool, Option("--neutral", help="Give neither side an edge.")] = False,
    quarter: Annotated[int | None, Option(min=1, max=4, help="The quarter under way.")] = None,
    clock: Annotated[str | None, Option(help="Time gone in it, such as 12:30.")] = None,
    score: Annotated[str | None, Option(help="Home first: 6.9-5.8, or 45-38.")] = None,
    odds: Annotated[
        tuple[float, float] | None, Option(metavar="HOME AWAY", help="Pre-game decimal prices.")
    ] = None,
    json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Forecast one match, before or during it, or, with no teams, the coming round."""
    from matchpaper.commands.forecast import Question, run
    from matchpaper.commands.situation import read_situation

    situation = read_situation(quarter, clock, score, odds)
    run(study, competition, Question(home, away, venue, neutral, situation), as_json=json)


def main() -> None:
    """Run the command line, showing a user's error as one short message."""
    arguments = sys.argv[1:]
    split = arguments.index("--") if arguments[:1] == ["build"] and "--" in arguments else None
    try:
        app(arguments[:split], "matchpaper", obj=arguments[split + 1 :] if split else [])
    except UserError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'matchpaper'}: {error.strerror}.")
