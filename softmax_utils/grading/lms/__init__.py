"""Layer 4: zips and sheets from Canvas and Moodle, and what goes back to them."""
