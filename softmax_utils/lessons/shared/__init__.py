"""What several lessons have in common."""
