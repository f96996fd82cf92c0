"""The rows of a study that writes no files. Nothing is joined or labelled until it is asked for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from edgesim.running.batches import NO_TASKS, Record, Timings
from edgesim.running.csv_files import ColumnTypes, column_types, common_types
from edgesim.running.plan import Batch, Plan


class Piece(NamedTuple):
    """Rows of one table: `lengths[i]` of them, in turn, of the run at `positions[i]`."""

    table: pa.Table
    positions: list[int]
    lengths: list[int]


def collect(records: Iterable[Record]) -> tuple[dict[str, list[Piece]], Counter[str]]:
    pieces: dict[str, list[Piece]] = defaultdict(list)
    timing: Counter[str] = Counter()
    for record in records:
        timing.update(record.timing)
        for name, table in record.tables.items():
            pieces[name].append(Piece(table, [record.slot.position], [table.num_rows]))
    for name in ("runs", "nodes"):  # An Arrow column of one row takes as much memory as one of a hundred.
        joined = _join(pieces[name])
        pieces[name] = [joined._replace(table=joined.table.combine_chunks())]
    return pieces, timing


class RowsInMemory:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._pieces: dict[str, list[Piece]] = defaultdict(list)
        self.timings: Timings = defaultdict(Counter)

    def add(self, batch: Batch, collected: tuple[dict[str, list[Piece]], Counter[str]]) -> None:
        pieces, timing = collected
        self.timings[batch.slots[0].policy].update(timing)
        for name, more in pieces.items():
            self._pieces[name] += more

    @property
    def names(self) -> list[str]:
        return sorted(self._pieces)

    def table(self, name: str) -> pa.Table:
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
