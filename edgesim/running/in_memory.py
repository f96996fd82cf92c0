"""The rows of a study that writes no files. Nothing is joined or labelled until it is asked for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from edgesim.metrics.details import DETAILS
from edgesim.running.csv_files import ColumnTypes, column_types, common_types
from edgesim.running.layout import DETAILS_PREFIX
from edgesim.running.plan import Batch, Plan
from edgesim.running.records import NO_TASKS, Record, Timings


class Piece(NamedTuple):
    """Rows of one table: `lengths[i]` of them, in turn, of the run at `positions[i]`."""

    table: pa.Table
    positions: list[int]
    lengths: list[int]


class Collected(NamedTuple):
    pieces: dict[str, list[Piece]]
    undescribed: list[Record]
    """Runs whose details can wait until a figure needs them."""
    timing: Counter[str]


def collect(stays_here: bool, records: Iterable[Record]) -> Collected:
    collected = Collected(defaultdict(list), [], Counter())
    for record in records:
        collected.timing.update(record.timing)
        # The table of tasks holds on to the outcome's columns in any case.
        if record.detailed and record.keeps_tasks and stays_here:
            collected.undescribed.append(record)
        else:
            _add(collected.pieces, record.slot.position, record.details())
        _add(collected.pieces, record.slot.position, record.tables())
        del record  # Its memory is wanted for the next run.
    for name in ("runs", "nodes"):  # An Arrow column of one row takes as much memory as one of a hundred.
        joined = _join(collected.pieces[name])
        collected.pieces[name] = [joined._replace(table=joined.table.combine_chunks())]
    return collected


def _add(pieces: dict[str, list[Piece]], position: int, tables: dict[str, pa.Table]) -> None:
    for name, table in tables.items():
        pieces[name].append(Piece(table, [position], [table.num_rows]))


class RowsInMemory:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._pieces: dict[str, list[Piece]] = defaultdict(list)
        self._undescribed: list[Record] = []
        self.timings: Timings = defaultdict(Counter)

    def add(self, batch: Batch, collected: Collected) -> None:
        self.timings[batch.slots[0].policy].update(collected.timing)
        self._undescribed += collected.undescribed
        for name, more in collected.pieces.items():
            self._pieces[name] += more

    @property
    def names(self) -> list[str]:
        return ["tasks", "nodes", "runs", *(DETAILS_PREFIX + name for name in DETAILS)]

    def table(self, name: str) -> pa.Table:
        while self._undescribed and name.startswith(DETAILS_PREFIX):
            record = self._undescribed.pop()
            _add(self._pieces, record.slot.position, record.details())
        pieces = sorted(self._pieces.get(name, []), key=lambda piece: piece.positions[0]) or [Piece(NO_TASKS, [0], [0])]
        types: ColumnTypes = {}
        for piece in pieces:
            types = common_types(types, column_types(piece.table.schema))
        schema = pa.schema(types.items())
        table, positions, lengths = _join([piece._replace(table=piece.table.cast(schema)) for piece in pieces])
        run_of_row = np.repeat(positions, lengths)
        if positions != sorted(positions):
            order = np.argsort(run_of_row, kind="stable")
            table, run_of_row = table.take(order), run_of_row[order]
        leading = self._plan.leading(name, run_of_row)
        return pa.table([*leading.columns, *table.columns], [*leading.column_names, *table.column_names])


def _join(pieces: list[Piece]) -> Piece:
    return Piece(
        pa.concat_tables(piece.table for piece in pieces),
        [position for piece in pieces for position in piece.positions],
        [length for piece in pieces for length in piece.lengths],
    )
