"""Fits the numbers of `sensetally.sense_model.calibration` on the tuning sets."""
