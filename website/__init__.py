"""The course's site. scripts/build_site.py builds it."""
