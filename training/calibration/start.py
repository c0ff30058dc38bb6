"""The calibration that a model has until its own is fitted."""

from sensetally.sense_model.calibration import Calibration, Prior
from sensetally.tally.manifest import ShareCalibration

_SHARES = ShareCalibration(feedback=0.1, is_checked=True, sharpness=1.5, order_trust=1.0)
START = Calibration(
    scale=20.0,
    examples=0.5,
    related=0.5,
    tag_prior=Prior(0.5, 0.5, 0.5),
    share_prior=Prior(0.4, 0.5, 0.5),
    twin_cosine=0.95,
    shares=_SHARES,
    bare_shares=_SHARES,
    ratings=(0, 0, 0, 0, 0, 0),
    similarity=(0, 0, 0),
    similarity_without_senses=(0, 0),
    words=(1, 0.5, 0, -1, 0),
    expressions=(0, 0.5, 0.1, 0, 0, 0, 0),
)
