"""Serves the benchmark's tools with FastMCP: typed functions, whose input
pydantic validates, and plain JSON responses over HTTP."""

import argparse
import socket
import sys
from typing import Annotated, Literal

import uvicorn
from fastmcp import FastMCP
from pydantic import BaseModel, Field


class Sort(BaseModel, extra="forbid"):
    field: Annotated[str, Field(min_length=1)]
    order: Literal["asc", "desc"]


class Filter(BaseModel, extra="forbid"):
    field: Annotated[str, Field(min_length=1, max_length=64)]
    op: Literal["eq", "ne", "lt", "gt", "contains"]
    value: Annotated[str, Field(max_length=256)]
    weight: Annotated[float, Field(ge=0, le=10)]
    negate: bool = False


class Record(BaseModel):
    number: int
    title: str
    summary: str
    score: float
    open: bool
    tags: list[str]


class Page(BaseModel):
    total: int
    records: list[Record]


TABLE = [
    Record(
        number=4100 + i,
        title=f"Uploads time out in region {i}",
        summary='The worker logs "deadline exceeded" and retries until its queue is full.',
        score=(997 - 13 * i) / 1000,
        open=i % 3 != 0,
        tags=["storage", "timeout", f"p{i % 4}"],
    )
    for i in range(40)
]

server = FastMCP("bench")


# The tools are async, as FastMCP would run plain functions on a pool of threads.
# Without output schemas, it does not spend time on checking results.
@server.tool(output_schema=None)
async def add(a: int, b: int) -> dict[str, int]:
    return {"result": a + b}


@server.tool(output_schema=None)
async def search(
    text: Annotated[str, Field(min_length=1, max_length=200)],
    project: Annotated[str, Field(pattern="^[a-z][a-z0-9-]*$")],
    limit: Annotated[int, Field(ge=1, le=100)],
    offset: Annotated[int, Field(ge=0)],
    sort: Sort,
    filters: Annotated[list[Filter], Field(max_length=20)],
    labels: dict[str, str],
) -> Page:
    total = len(text) + len(project) + len(sort.field) + len(sort.order)
    total += sum(len(f.field) + len(f.op) + len(f.value) + int(f.weight * 4) + f.negate for f in filters)
    total += sum(len(key) * len(value) for key, value in labels.items())
    return Page(total=total, records=TABLE[offset : offset + limit])


@server.tool(output_schema=None)
async def echo(text: str) -> str:
    return text


def serve_http(address: str) -> None:
    host, port = address.split(":")
    listener = socket.create_server((host, int(port)))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"listening on http://{host}:{listener.getsockname()[1]}/mcp", file=sys.stderr, flush=True)
    config = uvicorn.Config(server.http_app(json_response=True), log_level="warning", timeout_keep_alive=300)
    uvicorn.Server(config).run(sockets=[listener])


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--http", help="serve HTTP at this address")
    if address := parser.parse_args().http:
        serve_http(address)
    else:
        server.run(show_banner=False, log_level="CRITICAL")
