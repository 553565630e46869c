"""What goes wrong through no fault of this package."""


class WorkbookError(Exception):
    """A mistake in use, or in the set-up. Its message is all that the user needs."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return [str(self)]
