"""Random terms, played on the site and on a simple model of its rules.

For a long run, set JUDGE_TERMS and JUDGE_ROUNDS.
"""

import os
import random
from collections import defaultdict
from datetime import datetime, timedelta, timezone
from itertools import pairwise

import pytest

from tests.web.in_process import Site, page_of, person, upload

# isort: split
from judge.web import storage
from judge.web.models import GradeChange, HistoryEntry, Mark, Person
from tests.course.kit import CHECK, HIDDEN, REVERSED, RIGHT, ZERO, assignment, rows
from tests.support import judge

TERMS, ROUNDS = int(os.environ.get("JUDGE_TERMS", 1)), int(os.environ.get("JUDGE_ROUNDS", 1))
GROUPS = ["", "", "A+", "A-", "B"]
PENALTY = {None: 0.5, -10: 0.25, 10: 0}
"""By the extension, in hours from now. The work was due 30 hours ago."""


def hours(count):
    return f"{datetime.now(timezone.utc) + timedelta(hours=count):%Y-%m-%d %H:%M}"


class Homework:
    """The model of one assignment."""

    def __init__(self, folder, hidden, groups):
        self.folder, self.name, self.hidden, self.due = folder, folder.name, hidden, hours(-30)
        self.worth, self.counts, self.is_closed = 8, "best", False
        self.teams = {id: group or id for id, group in groups.items()}
        self.attempts, self.extensions, self.overrides = [], {}, {}
        self.write()

    def write(self):
        top = f'due = "{self.due}"\ntimezone = "UTC"\nlate = {{ percent_per_day = 25 }}\n'
        tests = CHECK.replace("points = 8", f"points = {self.worth}") + HIDDEN * bool(self.hidden)
        assignment(self.folder, tests, f'{top}attempts = 3\ncounts = "{self.counts}"')

    def partners(self, id, teams=None):
        teams = teams or self.teams
        return {other for other in teams if teams[other] == teams[id]}

    def work_of(self, id):
        return [code for author, code in self.attempts if author in self.partners(id)]

    def regroup(self, groups, may_move_work):
        new = {id: group or id for id, group in groups.items()}
        moves_work = any(self.partners(id) != self.partners(id, new) for id, _ in self.attempts)
        if may_move_work or not moves_work:
            self.teams = new

    def grade(self, id):
        """Once every test has run."""
        worth = {RIGHT: self.worth + self.hidden, REVERSED: 2, ZERO: 0}
        values = [worth[code] for code in self.work_of(id)[:3]]
        extensions = [self.extensions[each] for each in self.partners(id) & set(self.extensions)]
        earned = (max(values) if self.counts == "best" else values[-1]) if values else 0
        earned *= 1 - PENALTY[max(extensions, default=None)]
        match self.overrides.get(id):
            case ("+1", _):
                return earned + 1
            case (typed, worth_then):
                return float(typed) if worth_then == self.worth else None
        return earned if values else None


class Term:
    """Each step acts on the site, and then on the model."""

    def __init__(self, folder, seed):
        self.rng, self.folder = random.Random(seed), folder
        self.groups = {f"s{n}": self.rng.choice(GROUPS) for n in range(6)}
        self.names = {id: f"Name {id}" for id in self.groups}
        self.file, self.withdrawn, self.count = dict(self.groups), set(), len(self.groups)
        course = folder / "course"
        self.all = [Homework(course / name, h, self.groups) for name, h in (("hw1", 5), ("hw2", 0))]
        self.site = Site(course, self.roster())

    def roster(self):
        lines = [f"{id},Name {id},{group},\n" for id, group in self.file.items()]
        return "id,name,group,role\nt,Teacher,,teacher\n" + "".join(lines)

    def play(self):
        steps = [self.submit] * 4 + [self.upload, self.edit, self.extend, self.override] * 2
        steps += [self.rejudge, self.close, self.use_groups, self.change_file, self.withdraw]
        steps += [self.add, self.merge_or_delete, self.back_up]
        # There is work to move from the start, and even one round has every kind of step.
        rounds = (step for _ in range(ROUNDS) for step in self.rng.sample(steps, len(steps)))
        with self.site:
            self.teacher = self.site.user("t")
            for step in [self.submit] * 3 + list(rounds):
                self.id, self.hw = self.rng.choice(sorted(self.groups)), self.rng.choice(self.all)
                before, entries = self.site_points(), HistoryEntry.objects.count()
                print(step.__name__, self.id, self.hw.name)
                step()
                self.site.settle()
                self.check_record(before, entries, is_staffs=step != self.submit)
                state = self.state()
                self.site.restart()
                self.site.settle()
                assert self.state() == state
                for homework in self.all:
                    self.check_grades(homework)

    def submit(self):
        if self.id not in self.withdrawn:
            code = self.rng.choice([RIGHT, REVERSED, ZERO])
            is_allowed = not self.hw.is_closed and len(self.hw.work_of(self.id)) < 3
            sent = code + "#" * len(self.hw.attempts)  # The same files twice are one attempt.
            assert bool(self.site.submit(self.id, sent, self.hw.name)) == is_allowed
            self.hw.attempts += [(self.id, code)] * is_allowed

    def regroup(self, changes, page=None):
        chosen = {each.name: bool(page) and self.rng.random() < 0.5 for each in self.all}
        if page:
            self.teacher.answer(
                page, lambda q: "yes" if chosen[q.text.args["assignment"]] else "no"
            )
        if self.groups | changes != self.groups:
            self.groups |= changes
            for homework in self.all:
                homework.regroup(self.groups, chosen[homework.name])

    def upload(self):
        changes = {id: self.rng.choice(GROUPS) for id in self.rng.sample(sorted(self.groups), 3)}
        lines = "".join(f"{id.upper()},{group}\n" for id, group in changes.items())
        self.regroup(changes, self.teacher.upload_roster(f"id,group\n{lines}"))

    def edit(self):
        address, group = f"/people/{person(self.id).pk}/edit", self.rng.choice(GROUPS)
        if self.rng.random() < 0.5:
            self.names[self.id] += " II"
            self.teacher.act(address, name=self.names[self.id])
        else:
            self.regroup({self.id: group}, self.teacher.post(address, group=group))

    def add(self):
        id, self.count = f"s{self.count}", self.count + 1
        self.groups[id], self.names[id] = "", f"Name {id}"
        for homework in self.all:
            homework.teams[id] = id
        self.teacher.upload_roster(f"id,name\n{id},Name {id}\n")

    def change_file(self):
        if self.id in self.file and (group := self.rng.choice(GROUPS)) != self.file[self.id]:
            self.file[self.id] = group
            self.site.roster = self.roster()
            self.site.restart()
            self.regroup({self.id: group})

    def use_groups(self):
        self.teacher.act(f"/assignments/{self.hw.name}/regroup")
        self.hw.regroup(self.groups, True)

    def extend(self):
        address, time = (
            f"{page_of(self.id, self.hw.name)}/extension",
            self.rng.choice([-40, *PENALTY]),
        )
        self.teacher.answer(
            self.teacher.post(address, **{"due": hours(time)} if time else {"remove": ""})
        )
        if time is None:
            self.hw.extensions.pop(self.id, None)
        elif time in PENALTY:
            self.hw.extensions[self.id] = time

    def override(self):
        typed, whole = self.rng.choice(["3", "+1", None]), self.rng.choice(["yes", "no"])
        fields = {"points": typed, "reason": "Appeal"} if typed else {"remove": ""}
        page = self.teacher.post(f"{page_of(self.id, self.hw.name)}/override", **fields)
        self.teacher.answer(page, lambda _: whole)
        for id in self.hw.partners(self.id) if whole == "yes" else [self.id]:
            self.hw.overrides[id] = typed and (typed, self.hw.worth)

    def rejudge(self):
        self.hw.worth, self.hw.counts = self.rng.choice([8, 12]), self.rng.choice(["best", "last"])
        self.hw.write()
        if self.rng.random() < 0.5:
            self.site.restart()
        else:
            self.teacher.act(f"/assignments/{self.hw.name}/rejudge")

    def close(self):
        fields = {"undo": ""} if self.hw.is_closed else {}
        self.teacher.act(f"/assignments/{self.hw.name}/close", **fields)
        self.hw.is_closed = not self.hw.is_closed

    def withdraw(self):
        fields = {} if self.id in self.withdrawn else {"withdraw": ""}
        self.teacher.act(f"/people/{person(self.id).pk}/access", **fields)
        self.withdrawn ^= {self.id}

    def merge_or_delete(self):
        """Only somebody who works alone is merged here."""
        if len(self.groups) < 5:
            return
        gone, kept = self.id, self.rng.choice(sorted(set(self.groups) - {self.id}))
        if self.groups[gone] or any(each.teams[gone] != gone for each in self.all):
            kept = None
            self.teacher.act(f"/people/{person(gone).pk}/delete")
        else:
            self.teacher.act(f"/people/{person(kept).pk}/merge", other=gone)
        del self.groups[gone]
        for each in self.all:
            del each.teams[gone]
            attempts = [(kept if id == gone else id, code) for id, code in each.attempts]
            each.attempts = [attempt for attempt in attempts if attempt[0]]
            each.overrides[kept] = each.overrides.get(kept) or each.overrides.get(gone)
            if times := [each.extensions[id] for id in (kept, gone) if id in each.extensions]:
                each.extensions[kept] = max(times)

    def back_up(self):
        state = self.state()
        storage.back_up(self.folder / "backup")
        self.teacher.act(f"{page_of(self.id, self.hw.name)}/override", points="1", reason="Undone")
        storage.restore(self.folder / "backup")
        HistoryEntry.objects.latest("pk").delete()  # It says that a backup was restored.
        assert self.state() == state
        self.teacher = self.site.user("t")

    def state(self):
        tables = Person, Mark, HistoryEntry, GradeChange
        return [list(table.objects.order_by("pk").values()) for table in tables]

    def site_points(self):
        return {row[:2]: row[2] for row in Mark.objects.values_list("served", "person", "points")}

    def check_record(self, before, entries, is_staffs):
        chains = defaultdict(list)
        for move in GradeChange.objects.order_by("pk"):
            chains[move.served_id, move.person_id].append(move)
        new_entries = list(HistoryEntry.objects.order_by("pk").values_list("pk", flat=True))[
            entries:
        ]
        assert len(new_entries) <= is_staffs
        for key, points in self.site_points().items():
            chain = chains[key]
            assert all(first.after == second.before for first, second in pairwise(chain))
            assert (chain[-1].after if chain else None) == points
            if before.get(key) != points:
                assert chain[-1].entry_id == (new_entries[0] if is_staffs else None)
                assert str(chain[-1].why)

    def check_grades(self, homework):
        address, ids = f"/assignments/{homework.name}", set(self.groups) - self.withdrawn
        shown = {
            row["person__shown_id"]: row
            for row in self.teacher.get(f"{address}/class").context["page"]
        }
        table = self.teacher.table(f"{address}/grades.csv")
        export = "Student,ID,SIS User ID,SIS Login ID,Section\n" + "".join(
            f"{self.names[id]},9{id[1:]},{id},{id},S\n" for id in self.groups
        )
        filled = self.teacher.post(f"{address}/gradebook", file=upload("c.csv", export)).context[
            "filled"
        ]
        sheet = self.teacher.table(f"{address}/gradebook.csv", "ID")
        sheet = {f"s{number[1:]}": float(row["Gain"]) for number, row in sheet.items() if number}
        assert sorted([*sheet, *(each.id for each, _ in filled.left_out)]) == sorted(self.groups)

        download, out = self.folder / "hand-ins.zip", self.folder / f"out-{homework.name}"
        download.write_bytes(self.teacher.get(f"{address}/hand-ins.zip").getvalue())
        (out / "results.json").unlink(missing_ok=True)  # Its outcomes are kept, for speed.
        done = judge("grade", homework.folder, download, "--out", out)
        elsewhere = rows(out / "grades.csv", "id") if ids else {}
        assert set(shown) == set(table) == set(elsewhere) == ids, done.stderr

        for id in ids:
            grade, is_absent = (
                homework.grade(id),
                not (homework.work_of(id) or homework.overrides.get(id)),
            )
            cell = "0" if is_absent else "" if grade is None else f"{grade:g}"
            assert (table[id]["student"], elsewhere[id]["points"]) == (self.names[id], cell)
            if shown[id]["is_final"]:
                assert (shown[id]["points"], sheet.get(id), table[id]["points"]) == (
                    grade,
                    grade,
                    cell,
                )
            else:
                assert homework.hidden and not homework.is_closed
                assert (sheet.get(id), table[id]["points"]) == (None, "")


@pytest.mark.parametrize("seed", range(TERMS))
def test_the_site_follows_the_model_through_a_term(tmp_path, seed):
    Term(tmp_path, seed).play()
