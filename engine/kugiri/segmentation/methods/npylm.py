"""NPYLM: word bigrams nested over spellings (Mochihashi, Yamada and Ueda 2009). It is PYHSMM with one class."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from kugiri.monitor import Monitor
from kugiri.segmentation.method import UNKNOWN, Estimate, Sample
from kugiri.segmentation.methods import pyhsmm
from kugiri.segmentation.settings import SegmentationSettings


def estimates(
    sample: Sample, settings: SegmentationSettings, generator: np.random.Generator, monitor: Monitor
) -> Iterator[Estimate]:
    """Yield each sweep."""
    untagged = sample._replace(known_tags=np.full_like(sample.known_tags, UNKNOWN))
    for estimate in pyhsmm.estimates(untagged, dataclasses.replace(settings, classes=1), generator, monitor):
        yield estimate._replace(classes=None)
