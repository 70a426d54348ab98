"""Paints dots and hairlines straight into an image, with no call to Python or Qt for each.

An image is a row of 0xffRRGGBB words for each line of pixels. `ratio` is its pixels to one of the scene's.
"""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from kugiri.arrays import Array, Floats
from kugiri.embeddings.disk import Places
from kugiri.embeddings.map_scene import DOT_OPACITY, Scene
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel

Pixels = NDArray[np.uint32]

_GLOW_CELL, _GLOW_BLURS = 10, 3


def paint_lines(image: Pixels, ratio: float, scene: Scene, colours: Array) -> None:
    for corners, items, opacities in itertools.chain(scene.tiles(), scene.threads()):
        _paint_lines(image, ratio, corners, colours[items], opacities)


def paint_dots(image: Pixels, ratio: float, scene: Scene, colours: Array) -> None:
    _paint_dots(image, ratio, scene.in_sight, scene.spots, scene.radii, colours, DOT_OPACITY)


def glow(scene: Scene, colours: Array, strength: float) -> tuple[Array, int]:
    """Return a coarse, blurred image of where each colour is dense, and the side of its pixels.

    Its pixels are rows of blue, green, red and opacity, premultiplied.
    """
    items, rows, columns = scene.in_sight, int(scene.height) // _GLOW_CELL + 1, int(scene.width) // _GLOW_CELL + 1
    cloud = np.zeros((rows + 3, columns + 3, 4), np.float32)
    _gather(cloud, items, scene.spots, scene.radii, colours)
    for _blur in range(_GLOW_BLURS):
        cloud[1:-1] += (cloud[2:] + cloud[:-2]) * 0.9
        cloud[:, 1:-1] += (cloud[:, 2:] + cloud[:, :-2]) * 0.9
    cloud = cloud[1:-2, 1:-2] / 2.8 ** (2 * _GLOW_BLURS)
    opacities = strength * np.sqrt(cloud[..., 3] / (cloud[..., 3] + 255 * 25))
    if scene.map.hyperbolic:
        middles = (np.arange(columns) + 0.5 + 1j * (np.arange(rows)[:, None] + 0.5)) * _GLOW_CELL
        depths = scene.radius - np.abs(middles - scene.pixels(np.zeros(1, complex)))
        opacities *= np.clip(depths / _GLOW_CELL, 0, 1)
    return (cloud * (255 * opacities / (cloud[..., 3] + 1e-3))[..., None]).astype(np.uint8), _GLOW_CELL


@kernel
def _gather(cloud: Floats, items: Array, spots: Places, radii: Floats, colours: Array) -> None:
    """Share each dot's area among the four cells around it, so that the glow moves smoothly."""
    for item in items:
        x, y = spots[item].real / _GLOW_CELL + 0.5, spots[item].imag / _GLOW_CELL + 0.5
        for row in range(int(y), int(y) + 2):
            for column in range(int(x), int(x) + 2):
                share = (1 - abs(row - y)) * (1 - abs(column - x)) * radii[item] ** 2
                for channel in range(4):
                    cloud[row, column, channel] += share * ((colours[item] | 0xFF000000) >> 8 * channel & 0xFF)


@inline
def _blend(image: Pixels, row: int, column: int, colour: int, opacity: float) -> None:
    """Mix red and blue in one product, and green in another."""
    new, old = int(opacity * 256), wide(image[unsigned(row), unsigned(column)])
    red_blue = ((colour & 0xFF00FF) * new + (old & 0xFF00FF) * (256 - new) + 0x800080) & 0xFF00FF00
    green = ((colour & 0xFF00) * new + (old & 0xFF00) * (256 - new) + 0x8000) & 0xFF0000
    image[unsigned(row), unsigned(column)] = 0xFF000000 | (red_blue | green) >> 8


@kernel
def _paint_dots(
    image: Pixels, ratio: float, items: Array, spots: Places, radii: Floats, colours: Array, opacity: float
) -> None:
    """Paint the items from last to first, with edges that are soft over one pixel."""
    height, width = image.shape
    for place in range(len(items) - 1, -1, -1):
        item = items[place]
        x, y, reach = spots[item].real * ratio - 0.5, spots[item].imag * ratio - 0.5, radii[item] * ratio + 0.5
        softness = 1 / max(2 * reach - 1, 1)
        for row in range(max(math.ceil(y - reach), 0), min(int(y + reach) + 1, height)):
            for column in range(max(math.ceil(x - reach), 0), min(int(x + reach) + 1, width)):
                cover = (reach * reach - (column - x) ** 2 - (row - y) ** 2) * softness
                _blend(image, row, column, colours[item], min(max(cover, 0.0), 1.0) * opacity)


@kernel
def _paint_lines(image: Pixels, ratio: float, corners: Places, colours: Array, opacities: Floats) -> None:
    """Paint each row of corners as a line one pixel wide (Wu 1991)."""
    for line in range(len(corners)):
        for corner in range(1, corners.shape[1]):
            start, end = corners[line, corner - 1] * ratio - (0.5 + 0.5j), corners[line, corner] * ratio - (0.5 + 0.5j)
            steep = abs(end.imag - start.imag) > abs(end.real - start.real)
            if steep:
                start, end = complex(start.imag, start.real), complex(end.imag, end.real)
            length, breadth = image.shape[0 if steep else 1], image.shape[1 if steep else 0]
            if start.real == end.real or max(start.imag, end.imag) < 0 or min(start.imag, end.imag) > breadth:
                continue
            slope = (end.imag - start.imag) / (end.real - start.real)
            opacity = min(opacities[line] * math.sqrt((1 + slope * slope) * ratio), 1.0)
            first, stop = math.ceil(min(start.real, end.real)), math.ceil(max(start.real, end.real))
            for along in range(max(first, 0), min(stop, length)):
                across = start.imag + slope * (along - start.real)
                if 0 <= across < breadth - 1:
                    near = int(across)
                    row, column, share = along if steep else near, near if steep else along, across - near
                    _blend(image, row, column, colours[line], opacity * (1 - share))
                    _blend(image, row + 1 - steep, column + steep, colours[line], opacity * share)
