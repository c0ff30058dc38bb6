"""Chooses a method."""

from sensetally.methods.context import ContextMethod
from sensetally.methods.protocol import Method
from sensetally.methods.topics.method import TopicMethod
from sensetally.tally.manifest import Settings


def method_of(settings: Settings) -> Method:
    return (
        TopicMethod(settings.topics)
        if settings.topics
        else ContextMethod(use_order=settings.use_order)
    )
