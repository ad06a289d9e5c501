"""Layer 3: a class's grades, in nbgrader's gradebook."""
