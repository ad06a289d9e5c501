"""The error that the command shows without a traceback."""


class Problem(Exception):
    """Something that the instructor must mend. It is raised before anything has changed."""
