"""The options that say how to read a dataset, for every command that takes one."""

import click

from judge.cli.bundle import bundle
from judge.data.options import ReadOptions

read_options = bundle(
    "reading",
    ReadOptions,
    click.option("--label", metavar="COLUMN", help="The column to predict.  [default: the last]"),
    click.option("--positive", metavar="CLASS", help="Which of two classes is 1; the other is -1."),
    click.option("--ignore", metavar="COLUMNS", multiple=True, help="Leave these columns out."),
    click.option(
        "--discrete", metavar="COLUMNS", multiple=True, help="Split these by value: a group each."
    ),
    click.option(
        "--continuous", metavar="COLUMNS", multiple=True, help="Split these at a threshold."
    ),
    click.option(
        "--ordinal",
        metavar="COLUMN=LOW,...,HIGH",
        multiple=True,
        help="Split this column at a threshold, with its values in this order.",
    ),
    click.option("--test", metavar="FILE", help="Train on the dataset and test on this file."),
    click.option(
        "--header/--no-header", default=None, help="Whether the first row names the columns."
    ),
    click.option("--separator", metavar="CHAR", help="Between cells: a character, tab or space."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--encoding", metavar="NAME", help="The text encoding, such as gbk or cp1252."),
    click.option("--sheet", metavar="SHEET", help="A workbook's sheet, by name or number."),
)
