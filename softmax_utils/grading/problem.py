"""The error that the command shows without a traceback."""


class Problem(Exception):
    """Something that the instructor must mend. As a rule, it comes before anything has changed."""

    outcome = "Nothing was changed."
