"""Every error that the API can give. The reference's Errors page is generated from this catalogue."""

from enum import Enum

from pydantic import JsonValue

from memorist.models.base import Reply, omitted

ERRORS_PAGE = "/reference/errors/"


class Cause(Enum):
    """A kind of error: its status, its title, and what to do about it."""

    MALFORMED_JSON = (
        400,
        "The body is not JSON",
        "Send one JSON object, encoded as UTF-8. `NaN` and `Infinity` are not JSON. "
        "The detail gives the line and column where reading stopped.",
    )
    INVALID_TEXT = (
        400,
        "The text is not valid Unicode",
        "The request holds bytes that are not UTF-8, half of a surrogate pair, or a NUL character. "
        "This often comes from cutting a string in the middle of an emoji.",
    )
    INVALID_ID = (
        400,
        "An id is empty or too long",
        "An id that you choose is any text of 1 to 512 bytes. An empty one usually means an unset variable.",
    )
    EMPTY_CONTENT = (400, "There is nothing to store", "Send at least one text that is not blank.")
    ONE_INPUT_TYPE = (
        400,
        "The input needs exactly one type",
        "Put one of `string`, `conversation` and `pre_extracted` under `input`. "
        "Send a request for each if you have several.",
    )
    UNKNOWN_RETRIEVAL_TYPE = (400, "Unknown retrieval type", "Use `hybrid`, `vector`, `bm25` or `fetch`.")
    MISSING_SCOPE = (
        400,
        "The request does not say whose data it means",
        "Give the `user_id`, `conversation_id` or property that the detail names. "
        "`GET /v1/groups` shows what each topic is scoped by.",
    )
    UNKNOWN_PROPERTY = (
        400,
        "No topic is scoped by this property",
        "Properties are scopes that a topic declares; only `conversation_id` is always accepted. "
        "Keep other data about a memory in its `metadata`.",
    )
    CONFLICTING_FIELDS = (
        400,
        "The fields do not go together",
        "Each field is valid alone, but not in this combination. The detail says which to change.",
    )
    INVALID_FILTER = (
        400,
        "The filter is not valid",
        "Test a field of `metadata` with a plain value, or with `any_of`, `none_of`, `exists` or a range. "
        "The bounds of a range are all numbers, or all times with a zone.",
    )
    FUTURE_FACT = (
        400,
        "`valid_from` or `created_at` is in the future",
        "A memory holds what is true by now. Put the new value when it takes effect, or store the plan "
        "as a memory of its own with an `event_time`.",
    )
    INVALID_CURSOR = (400, "The cursor is not valid", "Pass back a `next_cursor` exactly as you got it.")
    UNAUTHENTICATED = (
        401,
        "The key is missing or wrong",
        "Send `Authorization: Bearer <key>` with a key from `memorist keys create`, or the server's "
        "`MEMORIST_ADMIN_KEY`. The Python clients read it from `MEMORIST_API_KEY`.",
    )
    LOCAL_ONLY = (
        403,
        "A server without a key answers local callers only",
        "The request came through a proxy, from another site's page, or by a name other than "
        "`localhost` or a loopback address. To allow that, create a key or set `MEMORIST_ADMIN_KEY`.",
    )
    OUT_OF_BOUNDS = (
        403,
        "The key does not allow that",
        "It is read-only, or bound to one user. The detail says which bound was met. Use a key with wider rights.",
    )
    ROUTE_NOT_FOUND = (
        404,
        "No such route",
        "Routes begin with `/v1` and have no trailing slash. A client's base URL leaves `/v1` out.",
    )
    MEMORY_NOT_FOUND = (
        404,
        "No such memory",
        "It was deleted, erased or has expired, or it belongs to another user or group.",
    )
    VERSION_NOT_FOUND = (404, "No such version", "The memory's history lists its versions.")
    MESSAGE_NOT_FOUND = (
        404,
        "No such message",
        "`message_ids` names messages in the log of this user's conversation. Append them first. "
        "If one has been erased, write the memory again without what it said.",
    )
    SESSION_NOT_FOUND = (404, "No such session", "This Dakera session was never started here, or has been erased.")
    RUN_NOT_FOUND = (404, "No such run", "The id is wrong, or the run was erased or is past its retention.")
    METHOD_NOT_ALLOWED = (405, "Wrong method for this route", "The `Allow` header lists those that it takes.")
    VERSION_CONFLICT = (
        409,
        "The memory is at another version",
        "It changed since you read it. Read it again, redo your change, and send the new `expected_version`.",
    )
    SEQUENCE_CONFLICT = (
        409,
        "The conversation ends at another message",
        "Another writer appended first. Replay what is new, then append with the new `expected_last_sequence`.",
    )
    MESSAGE_CONFLICT = (
        409,
        "Another message has this id",
        "A message id may be repeated only with the same message. Give the new message an id of its own.",
    )
    IDEMPOTENCY_CONFLICT = (
        409,
        "The idempotency key belongs to another request",
        "Use a key for one request and its retries only.",
    )
    GROUP_IN_USE = (
        409,
        "The change would strand stored data",
        "Memories or unfinished runs depend on what you removed or changed. "
        "Flush buffers and retry or discard failed runs first, or make a new group.",
    )
    RUN_NOT_FAILED = (
        409,
        "The run has not failed",
        "Only a `failed` run can be retried or discarded. Read its status.",
    )
    GONE = (
        410,
        "What this request stored has been removed",
        "This is a retry of a write that succeeded, and its result was then deleted or erased. "
        "It was not stored again. To store it anew, use a new idempotency key.",
    )
    TOO_LARGE = (
        413,
        "The request is past a limit",
        "Split it into smaller ones. The detail names the limit. Text is refused, never cut.",
    )
    NOT_JSON = (415, "The body must be JSON", "Send the header `Content-Type: application/json`.")
    INVALID_REQUEST = (
        422,
        "The request does not fit the schema",
        "A field is missing, unknown, of the wrong type or out of range. `errors` lists each with its place.",
    )
    UNKNOWN_GROUP = (422, "No such group", "Names are case-sensitive. `GET /v1/groups` lists them.")
    UNKNOWN_TOPIC = (422, "No such topic", "Names are case-sensitive. The detail lists the group's topics.")
    NO_ENTRY_STEP = (
        422,
        "The pipeline does not take this input",
        "Send a type of input that the group has an extract step for, or add that step.",
    )
    INVALID_GROUP = (
        422,
        "The group's definition is not valid",
        "The detail names the topic or step to mend.",
    )
    NO_EMBEDDER = (
        422,
        "This server has no embedder",
        "It runs with `MEMORIST_EMBEDDER=none`. Search by `bm25` or `hybrid`, or restart it with an embedder.",
    )
    BACKLOG_FULL = (
        429,
        "Too many runs are queued",
        "Retry after the seconds that `Retry-After` gives. If it lasts, start more workers, or mend the model server.",
    )
    INTERNAL = (
        500,
        "The server has a fault",
        "The server's log has the traceback. A write is safe to retry with the same idempotency key.",
    )
    NOT_OFFERED = (
        501,
        "Memorist does not offer this call of Dakera's",
        "Only Dakera's calls for agents' memories and sessions are translated, and attachments are not.",
    )
    MODEL_FAILED = (
        502,
        "The language model failed",
        "The detail says how. Only a dry run gets this error: a real run retries, and then ends as `failed`.",
    )
    STORAGE_UNAVAILABLE = (
        503,
        "The database cannot be used",
        "It is down, or locked by another program, or its disk is full or failing. Mend that, then retry.",
    )
    STOPPING = (
        503,
        "The server is stopping",
        "A write may or may not have been made. Retry with the same `Idempotency-Key`.",
    )
    EMBEDDER_FAILED = (503, "The embedder failed", "Nothing was stored. See the server's log, then retry.")

    def __init__(self, status: int, title: str, advice: str) -> None:
        self.status = status
        self.title = title
        self.advice = advice

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")


class FieldError(Reply):
    """One fault in a request."""

    message: str
    """What is wrong."""
    location: str
    """Where, such as `body.items[0].content`."""
    value: JsonValue = omitted()
    """The value that was sent, if it is short."""


class ProblemDetails(Reply):
    """The body of every error, after RFC 9457."""

    type: str
    """The address of this error's entry in the docs, relative to the server."""
    code: str
    """A stable name for this kind of error."""
    title: str
    """The kind of error, in words."""
    status: int
    """The HTTP status."""
    detail: str
    """What was wrong with this request."""
    errors: list[FieldError] | None = omitted()
    """The faults, field by field, where the request failed validation."""


class Problem(Exception):
    """A refusal or failure that the server reports to its caller."""

    def __init__(self, cause: Cause, detail: str, errors: list[FieldError] | None = None) -> None:
        super().__init__(detail)
        self.cause = cause
        self.detail = detail
        self.errors = errors

    def body(self) -> ProblemDetails:
        return ProblemDetails(
            type=f"{ERRORS_PAGE}#{self.cause.code}",
            code=self.cause.code,
            title=self.cause.title,
            status=self.cause.status,
            detail=self.detail,
            errors=self.errors,
        )
