"""The OpenAPI document of the calls under /dakera."""

import json
from typing import Any

from fastapi.openapi.utils import get_openapi

from memorist.models.version import VERSION
from memorist.server.dakera import CODES, PREFIX
from memorist.server.dakera.routes import router

_ERROR = {
    "type": "object",
    "required": ["error", "code", "details"],
    "properties": {
        "error": {"type": "string", "description": "What was wrong."},
        "code": {"enum": list(CODES.values())},
        "details": {"type": "string", "description": "Memorist's own code for the error."},
    },
}


def document() -> dict[str, Any]:
    spec = get_openapi(
        title="Memorist for Dakera's clients",
        version=VERSION,
        description="Dakera's calls for agents' memories and sessions, as Memorist answers them. Any other is a 501.",
        routes=router.routes,
        servers=[{"url": f"http://127.0.0.1:8420{PREFIX}"}],
        license_info={"name": "Apache-2.0", "identifier": "Apache-2.0"},
        separate_input_output_schemas=False,
    )
    components = spec["components"]
    del components["schemas"]["HTTPValidationError"], components["schemas"]["ValidationError"]
    components["schemas"]["Error"] = _ERROR
    body = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    components["responses"] = {"Error": {"description": "A refusal or a failure.", "content": body}}
    components["securitySchemes"] = {
        "key": {"type": "http", "scheme": "bearer"},
        "header": {"type": "apiKey", "in": "header", "name": "X-API-Key"},
    }
    for path, operations in spec["paths"].items():
        for operation in operations.values():
            operation["summary"] = operation["summary"].capitalize()
            operation["security"] = [{"key": []}, {"header": []}, {}] if path.startswith("/v1") else []
            operation["responses"].pop("422", None)
            operation["responses"]["default"] = {"$ref": "#/components/responses/Error"}
    return spec


if __name__ == "__main__":
    print(json.dumps(document(), indent=2))
