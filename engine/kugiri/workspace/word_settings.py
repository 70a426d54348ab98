"""The settings of words and of their classes, as one form and one set of options."""

from dataclasses import dataclass

from kugiri.classes.settings import ClassSettings
from kugiri.segmentation.settings import SegmentationSettings
from kugiri.settings import setting


@dataclass(frozen=True, kw_only=True)
class WordSettings(ClassSettings, SegmentationSettings):
    classes: int = setting(
        20, "Classes", "How many word classes to learn; 0 learns none.", minimum=0, maximum=200, advanced=True
    )
