"""What a new study starts from: a commented scenario, its JSON Schema and an example policy."""

from edgesim.starter.editor_schema import json_schema
from edgesim.starter.folder import init

__all__ = ["init", "json_schema"]
