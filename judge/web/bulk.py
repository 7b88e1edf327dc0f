"""Writing thousands of rows at once. Django's own ways would hold the write lock for seconds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BinaryField, Model, TextField
from django.db.models.functions import Cast

from judge.web.models import RecordField

T = TypeVar("T")
Values = Mapping[str, Any]
_ROWS_AT_ONCE = 100
_BYTES_AT_ONCE = 1 << 20


def update_rows(model: type[Model], rows: Iterable[tuple[Values, Values]]) -> None:
    """Each row is the values that find it, and its new values. A foreign key is a number."""
    by_shape = defaultdict(list)
    for found_by, new in rows:
        by_shape[tuple(new), tuple(found_by)].append([*new.values(), *found_by.values()])
    for (changed, keys), values in by_shape.items():
        new_values = ", ".join(f'"{field.column}" = %s' for field in _fields(model, changed))
        condition = " AND ".join(f'"{field.column}" = %s' for field in _fields(model, keys))
        sql = f"UPDATE {model._meta.db_table} SET {new_values} WHERE {condition}"
        _execute(sql, _prepared(_fields(model, [*changed, *keys]), values))


def insert_rows(model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """The fields that are not named get their defaults."""
    named = _fields(model, names)
    others = [f for f in model._meta.concrete_fields if f not in named and not f.primary_key]
    [defaults] = _prepared(others, [[field.get_default() for field in others]])
    _execute(_insert(model, [*named, *others]), [row + defaults for row in _prepared(named, rows)])


def copy_rows(model: type[Model], source: str, target: str) -> None:
    """From one database to another."""
    fields = model._meta.concrete_fields
    # A record stays text, since reading it and writing it again would take most of the time.
    read = [Cast(f.name, TextField()) if isinstance(f, RecordField) else f.attname for f in fields]
    plain = [TextField() if isinstance(field, RecordField) else field for field in fields]
    has_files = any(isinstance(field, BinaryField) for field in fields)
    rows = model._default_manager.using(source).values_list(*read)
    for batch in in_batches(rows.iterator(1 if has_files else _ROWS_AT_ONCE), _bytes_in):
        _execute(_insert(model, fields), _prepared(plain, batch, target), target)


def in_batches(rows: Iterable[T], bytes_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Many small rows at a time, or one large one."""
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += bytes_of(row)
        if len(batch) == _ROWS_AT_ONCE or size > _BYTES_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _bytes_in(row: Sequence[Any]) -> int:
    return sum(len(value) for value in row if isinstance(value, bytes | memoryview))


def _fields(model: type[Model], names: Sequence[str]) -> list[Any]:
    return [model._meta.get_field(name) for name in names]


def _insert(model: type[Model], fields: Sequence[Any]) -> str:
    columns = ", ".join(f'"{field.column}"' for field in fields)
    places = ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({places})"


def _prepared(
    fields: Sequence[Any], rows: Iterable[Sequence[Any]], alias: str = DEFAULT_DB_ALIAS
) -> list[list[Any]]:
    connection = connections[alias]
    return [
        [f.get_db_prep_save(value, connection) for f, value in zip(fields, row, strict=True)]
        for row in rows
    ]


def _execute(sql: str, rows: list[list[Any]], alias: str = DEFAULT_DB_ALIAS) -> None:
    if rows:
        with connections[alias].cursor() as cursor:
            cursor.executemany(sql, rows)
