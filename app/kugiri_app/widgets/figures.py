"""Turns a drawing into the bytes of a PNG or an SVG file."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize
from PySide6.QtGui import QImage, QImageWriter, QPaintDevice
from PySide6.QtSvg import QSvgGenerator

from kugiri.messages import N_

PICTURE_KINDS = {".png": N_("PNG image"), ".svg": N_("SVG drawing")}
PNG_SCALE = 3

Drawing = Callable[[QPaintDevice], object]


def as_png(draw: Drawing, size: QSize) -> bytes:
    image, buffer = QImage(size * PNG_SCALE, QImage.Format.Format_RGB32), QBuffer()
    image.setDevicePixelRatio(PNG_SCALE)
    draw(image)
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def as_svg(draw: Drawing, size: QSize, title: str, dots_per_inch: int) -> bytes:
    drawing, buffer = QSvgGenerator(), QBuffer()
    drawing.setOutputDevice(buffer)
    drawing.setTitle(title)
    drawing.setDescription("")
    drawing.setSize(size)
    drawing.setViewBox(QRect(QPoint(), size))
    drawing.setResolution(dots_per_inch)  # Without the screen's, text and axes come out at another scale.
    draw(drawing)
    return bytes(buffer.data().data())
