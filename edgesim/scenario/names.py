"""Names end up in CSV files, spreadsheets and terminals, and must stay text there."""

import difflib
import re
from collections.abc import Iterable
from functools import lru_cache

from edgesim.scenario import limits

READ_AS_MISSING = frozenset(
    {
        "",
        "#N/A",
        "#N/A N/A",
        "#NA",
        "1.#IND",
        "1.#QNAN",
        "<NA>",
        "N/A",
        "NA",
        "NULL",
        "NaN",
        "None",
        "n/a",
        "nan",
        "null",
    }
)
"""By a plain `pandas.read_csv`, quoted or not. Its other markers start with a minus sign."""
FORMULA_STARTS = "-+=@"
UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffd]"


def text_problem(text: str) -> str | None:
    if "\ufffd" in text or any("\ud800" <= character <= "\udfff" for character in text):
        return f"{shown(text)} is not UTF-8 text. Save the file as UTF-8."
    if re.search(UNPRINTABLE, text):
        return f"{shown(text)} has a control character. Remove it."
    if not text.strip():
        return "the name is empty. Give it one."
    if len(text) > limits.NAME_LENGTH:
        return f"a name of {len(text):,} characters is over the limit of {limits.NAME_LENGTH}. Shorten it."
    return None


@lru_cache(maxsize=4096)  # Every sweep point has the same names.
def name_problem(name: str) -> str | None:
    """Why a name cannot go into a result file, if it cannot."""
    if problem := text_problem(name):
        return problem
    if name.strip() in READ_AS_MISSING:
        return f"pandas would read the name {name!r} in the results as a missing value. Choose another."
    if (first := name.strip()[0]) in FORMULA_STARTS:
        return f"a spreadsheet would take {shown(name)} for a formula. Choose a name that does not start with {first}."
    return None


def spelling(text: str) -> str:
    """What is left of a name when case, spaces and punctuation do not count."""
    return re.sub(r"[\W_]", "", text).casefold()


def closest(name: str, known: Iterable[str]) -> str | None:
    by_spelling = {spelling(one): one for one in known}
    typed = spelling(name[: limits.NAME_LENGTH])
    close = sorted((one for one in by_spelling if len(typed) > 2 and one.startswith(typed)), key=len)
    close = close or difflib.get_close_matches(typed, by_spelling, n=1, cutoff=0.65)
    return by_spelling[close[0]] if close else None


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the closest of the known names, or else lists them."""
    known = list(known)
    if match := closest(name, known):
        return f"Did you mean {printable(match)}?"
    return f"Choose from: {listed(known)}." if known else "There is none."


def listed(names: list[str], most: int = 16) -> str:
    return ", ".join(map(printable, names[:most])) + (", ..." if len(names) > most else "")


def printable(text: str) -> str:
    """Text that is safe to print, and short."""
    text = text if len(text) <= 2 * limits.NAME_LENGTH else f"{text[: limits.NAME_LENGTH]}..."
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def shown(value: object) -> str:
    """A value as a message quotes it."""
    if isinstance(value, dict | list | tuple):
        return "a mapping" if isinstance(value, dict) else f"a list of {len(value)}"
    if value is None or isinstance(value, bool):
        return {None: "nothing", True: "true", False: "false"}[value]
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
