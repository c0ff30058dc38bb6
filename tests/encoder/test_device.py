import pytest

import sensetally
from sensetally.errors import ResourceError

TEXTS = ["The Bank raised its rates.", "We fished from the muddy bank, and watched a crane wade."]


def test_pytorch_gives_what_onnx_runtime_does(dictionary):
    ours, theirs = (
        sensetally.tag_text(TEXTS, inventory=dictionary, device=one) for one in (None, "cpu")
    )
    assert [(t.lemma, t.start, t.sense) for t in ours] == [
        (t.lemma, t.start, t.sense) for t in theirs
    ]
    for one, other in zip(ours, theirs, strict=True):
        assert one.probabilities == pytest.approx(other.probabilities, abs=0.05)


def test_a_device_that_is_not_there_is_named(dictionary):
    with pytest.raises(ResourceError, match="abacus"):
        sensetally.tag_text("A dog.", inventory=dictionary, device="abacus")
