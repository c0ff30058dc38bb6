"""Reads the training data, and turns it into lessons."""
