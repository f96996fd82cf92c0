"""The `training:` section."""

from pathlib import Path

from edgesim.scenario.section import Section


class Training(Section):
    environments: list[Path] | None = None
    validation: list[Path] | None = None
