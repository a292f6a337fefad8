"""Which fields a template reads, as far as its text shows."""

from collections.abc import Iterator, Mapping
from typing import Any

from jinja2 import Environment, nodes

from bot.config.templates import names_in, texts_in

Path = tuple[str, ...]


def paths_in(data: Any) -> list[Path]:
    """Such as ("item", "user", "login"). A loop's variable stands for its list, and an index is left out."""
    trees = (Environment().parse(text) for text in texts_in(data) if names_in(text))
    return list(dict.fromkeys(path for tree in trees for path in _paths(tree, {})))


def _paths(node: nodes.Node, loops: Mapping[str, Path]) -> Iterator[Path]:
    if path := _path(node, loops):
        yield path
        return
    if isinstance(node, nodes.For) and isinstance(node.target, nodes.Name):
        yield from _paths(node.iter, loops)
        loops = {**loops, node.target.name: _path(node.iter, loops)}
    for child in node.iter_child_nodes():
        is_method = isinstance(node, nodes.Call) and child is node.node and isinstance(child, nodes.Getattr)
        yield from _paths(child.node if is_method else child, loops)  # type: ignore[attr-defined]


def _path(node: nodes.Node, loops: Mapping[str, Path]) -> Path:
    """Empty for what is no plain path."""
    match node:
        case nodes.Name(name=name):
            return loops.get(name, (name,))
        case nodes.Getattr(node=parent, attr=step) | nodes.Getitem(node=parent, arg=nodes.Const(value=str() as step)):
            return (*start, step) if (start := _path(parent, loops)) else ()
        case nodes.Getitem(node=parent, arg=nodes.Const() | nodes.Slice()):
            return _path(parent, loops)
    return ()
