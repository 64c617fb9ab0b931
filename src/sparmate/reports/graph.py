"""A directed graph as SVG, in layers from the top down."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from sparmate.reports import page as html

_WIDTH = 980  # pixels; a graph whose layers need more is scaled down to fit
_NARROWEST, _WIDEST, _HEIGHT = 205, 300, 42  # of a box
_GAP, _STEP = 22, 78  # between the boxes of a layer, and from one layer's top to the next
_MARGIN = 4
_LETTER = 6.0  # the mean width of a character of small text, in a wide font
_DETOUR = 60  # how far an edge that doesn't go down swings out


class Node(NamedTuple):
    title: str
    facts: str  # beside the title
    about: str  # under it
    share: float  # from 0 to 1: shown as a figure, and by the depth of its colour
    link: str  # "" draws it as empty


class Edge(NamedTuple):
    source: str
    target: str
    label: str  # shown on pointing at it
    share: float  # from 0 to 1: how thick it is


class _Box(NamedTuple):
    x: float  # its middle
    y: float  # its top
    width: float


def draw_graph(nodes: Mapping[str, Node], edges: Sequence[Edge]) -> html.Html:
    """The first node is the root."""
    layers = _layers(list(nodes), edges)
    width = max(_WIDTH, max(map(len, layers)) * (_NARROWEST + _GAP))
    boxes = {}
    for depth, layer in enumerate(layers):
        pitch = min(_WIDEST + _GAP, width // len(layer))
        for place, name in enumerate(layer):
            x = width / 2 + (place - (len(layer) - 1) / 2) * pitch
            boxes[name] = _Box(x, _MARGIN + depth * _STEP, pitch - _GAP)
    return html.render(
        "graph.html",
        width=width,
        height=(len(layers) - 1) * _STEP + _HEIGHT + 2 * _MARGIN,
        box_height=_HEIGHT,
        nodes=[(node, boxes[name], *_fitted(node, boxes[name])) for name, node in nodes.items()],
        edges=[
            (edge, _path(boxes[edge.source], boxes[edge.target]))
            for edge in sorted(edges, key=lambda edge: edge.share)
        ],
    )


def _fitted(node: Node, box: _Box) -> tuple[str, str, str]:
    """The title and the line under it, cut to fit, and the share."""
    letters = int((box.width - 16) / _LETTER)
    share = html.share(node.share) if node.share else ""
    return html.shorten(node.title, letters // 3), html.shorten(node.about, letters), share


def _layers(names: list[str], edges: Sequence[Edge]) -> list[list[str]]:
    """Layers by distance from the root. A node sits under the middle of its parents, so few edges cross."""
    parents = defaultdict(list)
    for edge in edges:
        parents[edge.target].append(edge.source)
    layers, left = [names[:1]], names[1:]
    while left:
        above = {name: place for place, name in enumerate(layers[-1])}
        places = {name: [above[one] for one in parents[name] if one in above] for name in left}
        layer = sorted((name for name in left if places[name]), key=lambda name: fmean(places[name]))
        layers.append(layer or left[:1])
        left = [name for name in left if name not in layers[-1]]
    return layers


def _path(source: _Box, target: _Box) -> str:
    if target.y > source.y:
        room = min(source.width, target.width) / 3
        lean = max(-room, min(room, (target.x - source.x) / 3))  # spreads the ends along the boxes
        x0, y0, x1, y1 = source.x + lean, source.y + _HEIGHT, target.x - lean, target.y
        bends = x0, (y0 + y1) / 2, x1, (y0 + y1) / 2
    else:
        x0, y0 = source.x + source.width / 2, source.y + _HEIGHT * 0.7
        x1, y1 = target.x + target.width / 2, target.y + _HEIGHT * 0.3
        bends = x0 + _DETOUR, y0, x1 + _DETOUR, y1
    return "M{:.0f},{:.0f} C{:.0f},{:.0f} {:.0f},{:.0f} {:.0f},{:.0f}".format(x0, y0, *bends, x1, y1)
