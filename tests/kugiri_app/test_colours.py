"""Colours as seen with protanopia, deuteranopia and tritanopia, by Machado, Oliveira and Fernandes (2009)."""

import itertools

import numpy as np
import pytest

from kugiri.figures.canvas import TINT_OPACITY
from kugiri_app.theme import DARK, LIGHT

SIGHTS = {
    "normal": np.eye(3),
    "protanopia": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deuteranopia": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
    "tritanopia": [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])

each_theme = pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])


def rgb(*colours):
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255


def linear(colours):
    return np.where(colours <= 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4)


def least_difference(colours, sight):
    """Return the CIE 1976 distance between the closest two. About 2.3 is just noticeable."""
    xyz = np.clip(linear(colours) @ np.transpose(SIGHTS[sight]), 0, 1) @ TO_XYZ.T / TO_XYZ.sum(axis=1)
    roots = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    lab = roots @ np.transpose([[0, 116, 0], [500, -500, 0], [0, 200, -200]])
    return min(np.linalg.norm(first - second) for first, second in itertools.combinations(lab, 2))


def tiles(inks):
    return TINT_OPACITY * rgb(*inks.tints) + (1 - TINT_OPACITY) * rgb(inks.paper)


def test_the_simulation_confuses_red_with_green():
    pair = rgb("#c83c28", "#5a8228")
    assert least_difference(pair, "normal") > 60 > 10 > least_difference(pair, "deuteranopia")


@each_theme
@pytest.mark.parametrize("sight", SIGHTS)
def test_series_classes_and_marks_stay_apart(theme, sight):
    assert least_difference(rgb(*theme.inks.hues), sight) > 15
    assert least_difference(tiles(theme.inks), sight) > 10
    assert least_difference(rgb(theme.extra, theme.missed), sight) > 30
    assert least_difference(rgb(theme.inks.accent, theme.inks.contrary), sight) > 30


@each_theme
def test_text_is_readable_on_every_class(theme):
    lights = linear(np.vstack([rgb(theme.text), tiles(theme.inks)])) @ TO_XYZ[1] + 0.05
    assert np.maximum(lights[0] / lights[1:], lights[1:] / lights[0]).min() > 4  # WCAG's contrast ratio
