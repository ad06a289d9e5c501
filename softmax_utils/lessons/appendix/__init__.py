"""The appendix: the methods in `train`."""
