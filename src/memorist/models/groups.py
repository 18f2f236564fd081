"""Groups: topics, and the pipeline that fills them."""

from typing import Annotated, Any, Self

from pydantic import Field, StrictBool, model_validator

from memorist.models import limits
from memorist.models.base import Reply, Request
from memorist.models.fields import Content, Name, refusal
from memorist.models.problems import Cause
from memorist.models.scopes import CONVERSATION_ID

DEFAULT_GROUP = "default"


class Scoping(Request):
    """What keeps a topic's memories apart. With neither field set, the whole project shares them."""

    user_scoped: StrictBool = True
    """Whether each user has memories of their own."""
    scope_properties: Annotated[list[Name], Field(max_length=limits.TOPICS)] = []
    """Properties, such as `conversation_id`, whose values each have memories of their own."""


class Topic(Request):
    """A kind of memory. A plain dict with the same keys does as well."""

    topic_name: Name
    """Its name, unique in the group."""
    description: Content
    """What belongs in it. This steers extraction."""
    scoping: Scoping = Field(default_factory=Scoping)
    """Default: by user."""
    is_bounded: StrictBool = False
    """Whether it holds one memory per scope, rewritten in place."""


def is_summary(topic: Topic) -> bool:
    """Whether the topic holds the summary of each conversation."""
    return topic.is_bounded and CONVERSATION_ID in topic.scoping.scope_properties


class Step(Request):
    """A step of a pipeline. A plain dict with the same keys does as well."""

    id: Name
    """Its name, unique in the pipeline."""
    type: str
    """What it does, such as `ExtractFromString` or `Commit`."""
    config: dict[str, Any] = {}
    """Settings, for the types that have any."""
    next: Annotated[list[Name], Field(max_length=limits.STEPS)] = []
    """The steps that get its output."""


class Pipeline(Request):
    """The graph of steps that turns input into memories."""

    steps: Annotated[list[Step], Field(min_length=1, max_length=limits.STEPS)]
    """The steps. Each type of input enters at its own extract step."""


class GroupRequest(Request):
    """Either `template` with its `options`, or `topics` with their `pipeline`."""

    template: str | None = None
    """`personalization` or `continual_learning`."""
    options: dict[str, StrictBool] | None = None
    """`personalization` has one: `conversation_summary`."""
    topics: Annotated[list[Topic], Field(min_length=1, max_length=limits.TOPICS)] | None = None
    """The topics, in the shape that `GET /v1/groups` returns."""
    pipeline: Pipeline | None = None
    """Default: extract from any input, merge with what is stored, commit."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        by_template = self.template is not None and self.topics is None and self.pipeline is None
        by_topics = self.topics is not None and self.template is None and self.options is None
        if not (by_template or by_topics):
            raise refusal(Cause.INVALID_GROUP, "Give either template (and options) or topics (and pipeline)")
        return self


class Group(Reply):
    """A named set of topics with one pipeline."""

    group_id: str
    """Its UUID."""
    name: str
    """Its name."""
    topics: list[Topic]
    """Its topics."""
    scoping: Scoping
    """What an add must name: the scopes of all its topics together."""
    pipeline: Pipeline
    """Its pipeline."""


class GroupList(Reply):
    groups: list[Group]
    """In order of name."""
