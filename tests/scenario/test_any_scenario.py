"""Whatever is in a scenario, loading gives a scenario that can be saved, or an `InputError`."""

import contextlib

from hypothesis import given, settings
from hypothesis import strategies as st
from input_files import SEEDED, STUDY, load_text

from edgesim.errors import InputError
from edgesim.scenario.keys import ANY_NAME, ANY_POSITION, known_keys
from edgesim.scenario.loading import parse_overrides

NAMES = {"node_types": "small", "clusters": "edge", "workload": "job"}
KEYS = sorted(
    ".".join({ANY_NAME: NAMES.get(pattern[0]), ANY_POSITION: "0"}.get(step, step) for step in pattern)
    for pattern in known_keys()
    if len(pattern) < 5 and (pattern[0] != "training" or len(pattern) < 2)
)
keys = st.sampled_from([*KEYS, "policies.0", "policies.short.params.x", "sweep.seed", "sweep.case", "sweep.policies"])
words = st.sampled_from(
    ["small", "edge", "sjf", "uniform", "use", "name", "path", "nodes", "a.py:B", "1e3", "~x", "Null"]
)
scalars = st.none() | st.booleans() | st.integers(-1, 9) | st.integers() | st.floats() | words | st.text(max_size=5)
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words | keys, inner, max_size=3), max_leaves=5
)
fragments = st.sampled_from(
    [*" \t\n\r:-,[]{}#&*!|>?%'\"\\.0", "<<: ", "&a ", "*a", "---\n", "!!int ", '"\\U', "null", "1e999", "%YAML 1.7\n"]
)


def check(folder, text, overrides=None):
    try:
        scenario = load_text(folder, text, overrides)
    except InputError as error:
        lines = str(error).split("\n")
        assert all(line.isprintable() and line.startswith((str(folder), "--set", "...")) for line in lines), lines
    else:
        saved = scenario.to_yaml()
        assert load_text(folder, saved).to_yaml() == saved


@settings(max_examples=250, **SEEDED)
@given(overrides=st.dictionaries(keys, values, min_size=1, max_size=2), swept=st.booleans())
def test_any_value_at_any_key(tmp_path_factory, overrides, swept):
    changes = {"sweep": {key: [value] for key, value in overrides.items()}} if swept else overrides
    check(tmp_path_factory.getbasetemp(), STUDY, changes)


@settings(max_examples=250, **SEEDED)
@given(
    edits=st.lists(
        st.tuples(st.integers(0, len(STUDY)), st.integers(0, 9), fragments | st.text(max_size=2)), max_size=3
    )
)
def test_any_slip_of_the_keyboard(tmp_path_factory, edits):
    text = STUDY
    for start, length, typed in edits:
        text = text[:start] + typed + text[start + length :]
    check(tmp_path_factory.getbasetemp(), text)


@settings(max_examples=100, **SEEDED)
@given(text=st.text(max_size=8) | st.lists(fragments, max_size=6).map("".join))
def test_any_text_survives_as_a_parameter_and_is_safe_in_set(tmp_path_factory, text):
    folder = tmp_path_factory.getbasetemp()
    with contextlib.suppress(InputError):
        assert list(parse_overrides([f"seed={text}"])) == ["seed"]
    scenario = load_text(folder, STUDY, {"policies.short.params.x": f"a{text}"})
    assert load_text(folder, scenario.to_yaml()).policies[1].params == {"x": f"a{text}"}
