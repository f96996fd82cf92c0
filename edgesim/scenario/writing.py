"""A scenario as YAML."""

import io
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

from edgesim.scenario.schema import Scenario
from edgesim.scenario.section import plain
from edgesim.scenario.yaml_text import plain_scalar


class _Representer(SafeRepresenter):
    def represent_text(self, text: str) -> Any:
        """In quotes wherever it could be read as anything else, or as other text."""
        is_clear = plain_scalar(text) == text and text.isprintable() and text != "<<" and ",0" not in text
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=None if is_clear else '"')

    def represent_other(self, value: object) -> Any:
        """What only Python can give. A class or function is written as `module:name`."""
        name = getattr(value, "__qualname__", None)
        return self.represent_text(f"{value.__module__}:{name}" if name else repr(value))

    def ignore_aliases(self, data: object) -> bool:
        return True


_Representer.yaml_representers = {
    kind: SafeRepresenter.yaml_representers[kind] for kind in (dict, list, bool, int, float, type(None))
}
_Representer.add_representer(str, _Representer.represent_text)
_Representer.add_representer(None, _Representer.represent_other)


def scenario_yaml(scenario: Scenario) -> str:
    """With the defaults filled in. Loading it gives the same scenario."""
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.Representer, yaml.width, yaml.default_flow_style = _Representer, 1 << 16, None
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(plain(scenario, defaults=True), text)
    return text.getvalue()
