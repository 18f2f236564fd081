"""The official MCP client, over HTTP."""

from contextlib import asynccontextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


@asynccontextmanager
async def mcp_client(url, key=None, *, app=None, **options):
    """With `app`, the requests go to it in this process."""
    headers, transport = {"Authorization": f"Bearer {key}"} if key else {}, app and httpx2.ASGITransport(app)
    async with (
        httpx2.AsyncClient(headers=headers, transport=transport, trust_env=False, timeout=30) as http,
        Client(streamable_http_client(url, http_client=http), **options) as session,
    ):
        yield session
