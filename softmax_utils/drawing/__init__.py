"""`marks` are drawings as data, `pictures` paints them, and `sliders` makes them move."""
