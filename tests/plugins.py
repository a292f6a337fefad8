"""Plug-in packages made on the spot: a module and the metadata that pip would write beside it."""

import sys
from itertools import count
from textwrap import dedent

_numbers = count()


def install(directory, monkeypatch, code, **sections):
    """`sections` maps `sources` or `actions` to {type: the class's name}. Gives the module's name."""
    module = f"plug_in_{next(_numbers)}"
    site = directory / module
    metadata = site / f"{module}-1.0.dist-info"
    metadata.mkdir(parents=True)
    (site / f"{module}.py").write_text(dedent(code))
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(
        "".join(
            f"[ambient.{section}]\n" + "".join(f"{name} = {module}:{kind}\n" for name, kind in kinds.items())
            for section, kinds in sections.items()
        )
    )
    monkeypatch.setattr(sys, "path", [str(site), *sys.path])
    return module
