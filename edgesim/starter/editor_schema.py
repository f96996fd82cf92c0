"""The JSON Schema of a scenario file, with the short forms that the loader writes out."""

from typing import Any

from edgesim.scenario.policy_names import installed_policies
from edgesim.scenario.schema import Scenario


def json_schema() -> dict[str, Any]:
    """For editors. It knows each key and its range, but only `validate` knows which go together."""
    schema = Scenario.model_json_schema()
    sections, keys = schema["$defs"], schema["properties"]
    policy = {"type": "string", "examples": sorted(installed_policies())}
    del sections["PolicyEntry"]["required"]
    for name, short_form in (("PolicyEntry", policy), ("PolicyChoice", policy), ("Trace", {"type": "string"})):
        if "use" in sections[name]["properties"]:
            sections[name]["properties"]["use"] |= policy
        sections[name] = {"anyOf": [short_form, sections[name]]}
    keys["policies"]["type"] = ["array", "string"]
    values = {"type": "array", "minItems": 1}
    cases = {"type": "object", "minProperties": 1, "additionalProperties": {"type": ["object", "null"]}}
    keys["sweep"]["additionalProperties"] = {"anyOf": [values, cases]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "edgesim scenario"}
