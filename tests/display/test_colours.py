"""The agents' colours, as readers with each kind of colour blindness see them."""

from itertools import combinations

import numpy as np
import pytest

from pdel.display.boards import COLOURS

# The simulations of Machado, Oliveira and Fernandes (2009) at full severity, on linear RGB.
SIGHTS = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    parts = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(parts > 0.04045, ((parts + 0.055) / 1.055) ** 2.4, parts / 12.92)


def lab(light):
    x, y, z = np.cbrt(XYZ @ light.clip(0, 1) / XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("sight", SIGHTS)
def test_any_two_are_far_apart(sight):
    seen = {colour: lab(np.array(SIGHTS[sight]) @ linear(colour)) for colour in COLOURS}
    for a, b in combinations(COLOURS, 2):
        assert np.linalg.norm(seen[a] - seen[b]) > 18, (a, b)  # about 2 is just noticeable


def test_each_has_the_contrast_that_text_needs_on_white():
    assert all(1.05 / (XYZ[1] @ linear(colour) + 0.05) >= 4.5 for colour in COLOURS)
