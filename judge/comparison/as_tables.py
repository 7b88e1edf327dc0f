"""A comparison as text, and the wording that its page shares with that."""

from collections.abc import Sequence
from textwrap import indent

from judge.comparison.dataset_scores import DatasetScores, Standing
from judge.comparison.methods import MAJORITY_NAME
from judge.comparison.metrics import ACCURACY
from judge.comparison.ranks import MeanRank, Ranks
from judge.comparison.significance import LEVEL
from judge.evaluation.run_result import predicts, scheme
from judge.harness.plan import Plan
from judge.language.sentences import listed
from judge.language.translation import _, ngettext
from judge.messages import for_people
from judge.support.spelling import option
from judge.support.terminal import align
from judge.trees.words import rows_text
from judge.verdicts.fault_text import fault_text

SIDES = "<>><>>>>>>"
"""Of the columns of a dataset's table. Only numbers are flush right."""
_WIDTH = 100


def as_text(tables: Sequence[DatasetScores], seeds: Sequence[int], ranks: Ranks | None) -> str:
    parts = []
    for table in tables:
        parts += [
            _("{dataset}: {facts}").format(
                dataset=for_people(table.dataset.name), facts=heading(table, seeds)
            ),
            align([headings(), *map(cells, table.rows)], SIDES),
            _filled(majority_warning(table)),
            *(f"{about}:\n{indent(text, '  ')}" for about, text in failures(table)),
            "\n".join(notes(table)),
        ]
    parts.append(_filled(test_note(tables[0])))
    if ranks:
        parts += [
            ranks_title(ranks),
            align([rank_headings(), *(rank_cells(ranks, row) for row in ranks.rows)], "<>>>>"),
            _filled(ranks_note(ranks)),
        ]
    return "\n\n".join(filter(None, parts))


def heading(table: DatasetScores, seeds: Sequence[int]) -> str:
    seeded = ngettext("seed {first}", "{count} seeds from {first}", len(seeds))
    setting = [
        rows_text(len(table.dataset)),
        scheme(table.plan.folds, table.held_out),
        seeded.format(count=len(seeds), first=seeds[0]),
    ]
    for name in ("max_depth", "min_samples_split", "prune"):
        if getattr(table.plan, name) != getattr(Plan, name):
            setting.append(option(name, getattr(table.plan, name)))
    return _("{setting}; {predicts}; by {metric}").format(
        setting=listed(setting, "commas"),
        predicts=predicts(table.dataset.label_name, table.dataset.classes),
        metric=table.metric.title,
    )


def method_title(name: str) -> str:
    """A baseline's name is its key too, so it is translated only here."""
    return {
        MAJORITY_NAME: _("majority class"),
        "naive Bayes": _("naive Bayes"),
        "least squares": _("least squares"),
        "ridge": _("ridge"),
        "lasso": _("lasso"),
        "linear SVM": _("linear SVM"),
        "multilayer perceptron": _("multilayer perceptron"),
        "scikit-learn tree": _("scikit-learn tree"),
    }.get(name, name)


def headings() -> list[str]:
    test = _("Mean"), _("SD"), _("Standing"), _("Gap"), "p"
    return [_("Method"), *test, _("Training"), _("Leaves"), _("Depth"), _("CPU s")]


def cells(row: Standing) -> list[str]:
    """One for each of the `headings`."""
    p = row.adjusted_p_value
    return [
        method_title(row.name),
        _number(row.mean),
        _number(row.spread),
        _standing(row),
        "" if p is None else _number(row.gap),
        "" if p is None else _p_text(p),
        _number(row.training),
        _number(row.size and row.size.leaves, ",.1f"),
        _number(row.size and row.size.depth, ",.1f"),
        _number(row.cpu_seconds),
    ]


def majority_warning(table: DatasetScores) -> str:
    if not table.majority_unbeaten:
        return ""
    return _(
        "No tree beats the majority class on {dataset}. "
        "Always answering the commonest class scores {score:.2f}."
    ).format(dataset=for_people(table.dataset.name), score=table[MAJORITY_NAME].mean)


def failures(table: DatasetScores) -> list[tuple[str, str]]:
    about = _("{method}, seed {seed}")
    return [
        (about.format(method=row.name, seed=row.seeds[-1].evaluation.plan.seed), fault_text(fault))
        for row in table.rows
        if (fault := row.fault)
    ]


def notes(table: DatasetScores) -> list[str]:
    return [_("Note: {note}").format(note=note) for note in table.note_messages]


def test_note(table: DatasetScores) -> str:
    test = {
        "corrected_resampled_t": _("the corrected resampled t-test"),
        "mcnemar": _("McNemar's exact test"),
        "paired_z": _("a paired z-test over the test rows"),
        "delong": _("DeLong's test"),
    }[table.test]
    if table.held_out:
        spread = _("SD is over seeds.")
        meaning = _(
            '"Worse" and "better" mean p < {level} at every seed, by {test} with Holm\'s '
            "adjustment. These results hold only for these training rows, and for rows like these "
            "test rows. One hold-out cannot show which method is better in general."
        )
    else:
        spread = _("SD is over folds.")
        meaning = _(
            '"Worse" and "better" mean p < {level}, by {test} with Holm\'s adjustment. '
            '"Within noise" means that this data shows no difference between the two.'
        )
    training = [] if table.metric == ACCURACY else [_("Training is an accuracy.")]
    gap = _('Gap is how far a mean is below the "best" or "reference" row.')
    return listed([spread, *training, gap, meaning.format(level=LEVEL, test=test)], "sentences")


def ranks_title(ranks: Ranks) -> str:
    return _("Over {count} datasets").format(count=ranks.datasets)


def rank_headings() -> list[str]:
    return [_("Method"), _("Mean rank"), _("Wins"), _("Ties"), _("Losses")]


def rank_cells(ranks: Ranks, row: MeanRank) -> list[str]:
    counts = ("" if row.name == ranks.against else str(n) for n in (row.wins, row.ties, row.losses))
    return [method_title(row.name), _number(row.mean_rank), *counts]


def ranks_note(ranks: Ranks) -> str:
    if ranks.significant:
        finding = _("Friedman's test gives p {p}, so the methods differ.")
    else:
        finding = _("Friedman's test gives p {p}, so these datasets show no difference.")
    against = _("Wins, ties and losses are against {method}.")
    difference = _("The critical difference between two mean ranks is {difference:.2f}.")
    sentences = [
        against.format(method=method_title(ranks.against)),
        finding.format(p=_p_text(ranks.friedman_p_value, "= ")),
        difference.format(difference=ranks.critical_difference),
    ]
    return listed(sentences, "sentences")


def _standing(row: Standing) -> str:
    if row.fault:
        return _("failed: {verdict}").format(verdict=row.verdict)
    return {
        "best": _("best"),
        "reference": _("reference"),
        "worse": _("worse"),
        "better": _("better"),
        "within noise": _("within noise"),
    }.get(row.standing, "")


def _filled(text: str) -> str:
    from wcwidth import wrap

    return "\n".join(wrap(text, _WIDTH))


def _number(value: float | None, form: str = ".2f") -> str:
    return "" if value is None else format(value, form)


def _p_text(p: float, equals: str = "") -> str:
    return "<0.001" if p < 0.001 else f"{equals}{p:.3f}"
