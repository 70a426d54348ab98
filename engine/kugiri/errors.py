"""The errors that a user can meet."""

from kugiri.messages import _


class InputError(Exception):
    """Something the user gave cannot be used. The message names the file, the place and the mend.

    The template goes into the catalogue, so it is a literal and its values are named fields.
    """

    def __init__(self, template: str, /, **fields: object) -> None:
        super().__init__(template)
        self.template = template
        self.fields = fields

    def __str__(self) -> str:
        return _(self.template).format(**self.fields)


class Cancelled(Exception):
    """The monitor of a job was cancelled."""
