"""Layer 2: find, restore, run and report on one submission."""
