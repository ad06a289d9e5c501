"""What would give the assignments away. The students' copy of the course leaves it out."""
