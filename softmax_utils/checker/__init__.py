"""Run an answer, compare it with the solution, diagnose it, report and remember."""
