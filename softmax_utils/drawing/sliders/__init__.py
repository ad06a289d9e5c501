"""The explorer, its controls and its widget."""
