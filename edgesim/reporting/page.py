"""One HTML page that needs no other file and runs no script."""

import base64
from collections import defaultdict
from dataclasses import dataclass, field
from importlib import metadata, resources
from pathlib import Path
from typing import Any

import jinja2

from edgesim.reporting.figures.sheet import Chart
from edgesim.reporting.table import Table


@dataclass
class Page:
    title: str
    subtitle: str
    findings: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    sections: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))
    figure_files: dict[str, bytes] = field(default_factory=dict)

    def add_chart(self, heading: str, name: str, chart: Chart | None) -> None:
        """`name` becomes a file's, so it must not come from a user."""
        if chart is not None:
            self.figure_files |= {f"{name}.{suffix}": chart.sheet.encoded(suffix) for suffix in ("png", "pdf")}
            png = base64.b64encode(self.figure_files[f"{name}.png"]).decode()
            self.sections[heading].append({"png": png, "name": name, "caption": chart.caption})

    def add_table(self, heading: str, table: Table, folded: bool = False) -> None:
        self.sections[heading].append({"table": table, "folded": folded})

    def add_text(self, heading: str, text: str) -> None:
        self.sections[heading].append({"text": text})

    def write(self, folder: Path) -> list[Path]:
        template = jinja2.Template(
            resources.files(__package__).joinpath("page.html.jinja").read_text(encoding="utf-8"),
            autoescape=True,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        files = {folder / "figures" / name: content for name, content in self.figure_files.items()}
        files[folder / "report.html"] = template.render(page=self, version=metadata.version("edgesim")).encode()
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_name(f".{path.name}.partial")
            partial.write_bytes(content)
            partial.replace(path)
        return list(files)
