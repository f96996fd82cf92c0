"""A trace file's text, plain or gzipped, within the limits."""

import gzip
import hashlib
import io
import zlib
from pathlib import Path
from typing import BinaryIO

from edgesim.errors import InputError
from edgesim.scenario import limits
from edgesim.scenario.names import closest, printable
from edgesim.workload.formats.sheet import TraceFile

BLOCK_BYTES = 1 << 22
_CUT_IT = "Cut it down first, for example with head."


def read_file(path: Path, place: str) -> tuple[TraceFile, str]:
    """Its text, and the SHA-256 of its bytes. `place` says where the scenario names it."""
    name = printable(str(path))
    try:
        if not path.is_file():
            near = closest(path.name, [file.name for file in path.parent.glob("*") if file.is_file()])
            hint = f"Did you mean {printable(near)}?" if near else "Paths in a scenario are relative to its file."
            raise InputError(f"{place}: there is no file {name}. {hint}")
        with path.open("rb") as file:
            is_gzipped = file.peek(2).startswith(b"\x1f\x8b")
            if path.stat().st_size > limits.TRACE_BYTES:
                raise InputError(f"{place}: {name} is over the limit of {limits.TRACE_BYTES:,} bytes. {_CUT_IT}")
            content = _within_limits(gzip.GzipFile(fileobj=file) if is_gzipped else file, f"{place}: {name}")
            file.seek(0)
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{place}: {name} is cut short or damaged ({error}). Fetch it again.") from None
    except OSError as error:
        raise InputError(f"{place}: {name} cannot be read ({error.strerror}). Check the path.") from None
    if not content.isascii():
        content = content.decode("utf-8-sig", errors="replace").encode()
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return TraceFile(str(path), content if content.endswith(b"\n") else content + b"\n"), sha256


def _within_limits(stream: BinaryIO | gzip.GzipFile, subject: str) -> bytes:
    content, lines = io.BytesIO(), 0
    while block := stream.read(BLOCK_BYTES):
        if b"\0" in block:
            hint = "Save a workbook or UTF-16 text as CSV in UTF-8, and unpack an archive."
            raise InputError(f"{subject} is not UTF-8 text. {hint}")
        line_ends = block.count(b"\n") or block.count(b"\r")
        if not line_ends and len(block) == BLOCK_BYTES:
            raise InputError(f"{subject} has a line of over {BLOCK_BYTES:,} bytes. Check that it is a trace.")
        lines += line_ends
        content.write(block)
        if content.tell() > limits.TRACE_BYTES or lines > limits.TASKS:
            most = f"{limits.TASKS:,} rows" if lines > limits.TASKS else f"{limits.TRACE_BYTES:,} bytes"
            raise InputError(f"{subject} is over the limit of {most}. {_CUT_IT}")
    return content.getvalue()
