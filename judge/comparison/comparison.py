"""`judge.compare`, and its result. The command calls it too."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from judge import __version__
from judge.comparison import as_tables
from judge.comparison.dataset_scores import DatasetScores
from judge.comparison.inputs import find_row, read_datasets, read_methods
from judge.comparison.metrics import METRICS, MetricName
from judge.comparison.ranks import MeanRank, Ranks, rank_over_datasets
from judge.comparison.run_methods import Experiment
from judge.data.catalog import DEFAULT_DATASET
from judge.evaluation.api import WARN_OF_LONG_RUNS, seeds_from, sort_options
from judge.evaluation.progress import Listener
from judge.messages import Message
from judge.sheets.spreadsheet import csv_bytes
from judge.submission.source import Function
from judge.support.declarations import Declared, declare
from judge.support.errors import InputError
from judge.support.kinds import Flag, Name, Whole
from judge.support.machine import core_count
from judge.support.spelling import option
from judge.support.terminal import plain
from judge.verdicts.result import Result

JSON_FORMAT = 1
_CSV_HEADINGS = (
    *("dataset", "method", "metric", "standing", "mean", "spread", "gap", "p_value"),
    *("adjusted_p_value", "training", "cpu_seconds", "leaves", "depth"),
)


@dataclass(frozen=True)
class CompareOptions(Declared):
    repeats: int = declare(5, Whole(1, 1000), "How many seeds, counting up from --seed.")
    metric: str = declare("accuracy", MetricName(*METRICS), "What to score by.")
    against: str | None = declare(
        None, Name(), "Test gaps against this row.  [default: the best submission]", metavar="ROW"
    )
    baselines: bool = declare(False, Flag(), "Add scikit-learn's classifiers.")
    jobs: int | None = declare(None, Whole(1, 256), "How many processes.  [default: one a core]")


@dataclass(repr=False)
class Comparison(Result):
    """Its fault is the gravest of any row's. `comparison["heart"]["gini"].mean` is one score."""

    seeds: list[int]
    tables: list[DatasetScores]
    """One for each dataset."""
    ranks: Ranks | None
    """Over the datasets, if there are several."""

    def __getitem__(self, dataset: str) -> DatasetScores:
        return {table.dataset.name: table for table in self.tables}[dataset]

    def __str__(self) -> str:
        return plain(as_tables.as_text(self.tables, self.seeds, self.ranks))

    __repr__ = __str__

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        plan = max((table.plan for table in self.tables), key=lambda plan: plan.folds or 0)
        options, ranks = asdict(plan), self.ranks
        del options["seed"], options["train_on_all"]
        return {
            "format": JSON_FORMAT,
            "verdict": self.verdict,
            "metric": self.tables[0].metric.name,
            "seeds": self.seeds,
            "options": options,
            "datasets": [table.to_dict() for table in self.tables],
            "ranks": ranks and asdict(ranks) | {"rows": [row._asdict() for row in ranks.rows]},
            "judge_version": __version__,
        }

    def to_csv(self) -> str:
        """A line for each dataset and method. A method's figures over all datasets are on each."""
        overall = {row.name: row._asdict() for row in self.ranks.rows} if self.ranks else {}
        headings = (*_CSV_HEADINGS, *(MeanRank._fields[1:] if overall else ()))
        lines: list[Sequence[object]] = [headings]
        for table in self.tables:
            for row in table.rows:
                record = row.to_dict() | overall.get(row.name, {})
                record.update(record["size"] or {})
                record.update(dataset=table.dataset.name, method=row.name, metric=table.metric.name)
                lines.append([record.get(heading) for heading in headings])
        return csv_bytes(lines, bom=False).decode()

    def to_html(self) -> str:
        """A whole page, with confusion matrices and trees."""
        from judge.comparison.as_html import as_html

        return as_html("compare.html", self.tables, self.seeds, self.ranks)

    def to_svg(self) -> str:
        """The critical-difference plot."""
        from judge.comparison.as_html import ranks_svg

        if self.ranks is None:
            raise InputError(Message("comparison.no_plot"))
        return ranks_svg(self.ranks)

    def _repr_html_(self) -> str:
        from judge.comparison.as_html import as_html

        return as_html("notebook.html", self.tables, self.seeds, self.ranks)


def compare(
    submissions: Any,
    datasets: Any = DEFAULT_DATASET,
    *,
    repeats: int = CompareOptions.repeats,
    metric: str = CompareOptions.metric,
    against: str | None = None,
    baselines: bool = False,
    jobs: int | None = 1,
    function: str | None = None,
    listener: Listener = WARN_OF_LONG_RUNS,
    **options: Any,
) -> Comparison:
    """Run submissions on the same folds, and say which gaps are more than noise.

    `submissions` is a list of what `evaluate` takes, or a dict that names them:
    `{"mine": f, "gini": "gini"}`. `datasets` is one dataset, a list or a dict. `metric` is
    `accuracy`, `balanced_accuracy`, `macro_f1` or `auc`. Gaps are tested against the best
    submission, or the row that `against` names. `options` are those of `evaluate`.
    """
    datasets = options.pop("dataset", datasets)  # As `evaluate` and the command spell it.
    plan, limits, reading = sort_options(options)
    chosen = CompareOptions(repeats, metric, against, baselines, jobs)
    if plan.train_on_all:
        raise InputError(Message("comparison.no_test_rows", option=option("train_on_all")))
    scoring = METRICS[chosen.metric]
    methods = read_methods(submissions, Function(function), chosen.baselines)
    against = against and find_row(str(against), list(methods))
    loaded, seeds = read_datasets(datasets, reading), seeds_from(plan.seed, chosen.repeats)

    experiment = Experiment(methods, loaded, plan, seeds, limits, scoring)
    rows = experiment.run(chosen.jobs or core_count(), listener)
    tables = [
        DatasetScores(dataset, plan, scoring, standings, against)
        for dataset, standings in zip(loaded, rows, strict=True)
    ]
    gravest = max((row for each in rows for row in each), key=lambda row: row.verdict.precedence)
    return Comparison(seeds, tables, rank_over_datasets(tables, against), fault=gravest.fault)
