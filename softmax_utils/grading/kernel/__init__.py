"""Layer 1: what runs inside a student's kernel."""
