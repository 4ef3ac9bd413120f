"""The notes server on the official Python SDK: stdio, or Streamable HTTP with --port N."""

import argparse
import asyncio
import functools
import itertools
import sys
from typing import Annotated

from mcp.server.lowlevel import NotificationOptions
from mcp.server.mcpserver import (
    AcceptedElicitation,
    Context,
    Elicit,
    ElicitationResult,
    MCPServer,
    Resolve,
)
from mcp.server.mcpserver.exceptions import ResourceNotFoundError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

READ_ONLY = ToolAnnotations(read_only_hint=True)


class Note(BaseModel):
    id: str
    title: str
    body: str


class Confirmation(BaseModel):
    confirm: bool


server = MCPServer("notes", version="1.0.0", log_level="WARNING")
notes: dict[str, Note] = {}
ids = itertools.count(1)

# MCPServer has no setting that declares listChanged in the legacy handshake.
lowlevel = server._lowlevel_server
lowlevel.create_initialization_options = functools.partial(
    lowlevel.create_initialization_options, NotificationOptions(prompts_changed=True)
)


@server.tool(annotations=READ_ONLY)
def add(a: float, b: float) -> dict[str, float]:
    """Add two numbers"""
    return {"total": a + b}


@server.tool()
def create_note(title: str, body: str = "") -> dict[str, str]:
    """Save a note"""
    note = Note(id=str(next(ids)), title=title, body=body)
    notes[note.id] = note
    return {"id": note.id}


@server.tool(annotations=READ_ONLY)
def list_notes() -> dict[str, list[Note]]:
    """List the saved notes"""
    return {"notes": list(notes.values())}


def ask_to_delete(id: str) -> Elicit[Confirmation]:
    # The SDK asks in the way of whichever era the client speaks.
    return Elicit(f"Delete note {id}?", Confirmation)


@server.tool()
def delete_note(
    id: str, answer: Annotated[ElicitationResult[Confirmation], Resolve(ask_to_delete)]
) -> dict[str, bool]:
    """Delete a note, once the user confirms"""
    confirmed = isinstance(answer, AcceptedElicitation) and answer.data.confirm
    return {"deleted": confirmed and notes.pop(id, None) is not None}


@server.tool(annotations=READ_ONLY)
async def count(to: Annotated[int, Field(ge=0, le=100)], ctx: Context) -> dict[str, int]:
    """Count up to a number, reporting progress"""
    for progress in range(1, to + 1):
        await ctx.report_progress(progress, to)
    return {"counted": to}


@server.tool(annotations=READ_ONLY)
async def sleep(seconds: Annotated[float, Field(ge=0, le=600)]) -> dict[str, float]:
    """Do nothing for a while, unless cancelled"""
    try:
        await asyncio.sleep(seconds)
    except asyncio.CancelledError:
        print("sleep was cancelled", file=sys.stderr, flush=True)
        raise
    return {"slept": seconds}


@server.tool()
async def save_prompt(name: str, text: str, ctx: Context) -> str:
    """Offer a text as a prompt from now on"""
    if any(prompt.name == name for prompt in await server.list_prompts()):
        server.remove_prompt(name)
    server.prompt(name)(lambda: text)
    # The first reaches modern subscribers, the second a legacy caller.
    await ctx.notify_prompts_changed()
    if ctx.protocol_version < "2026-07-28":
        await ctx.session.send_prompt_list_changed()
    return "saved"


@server.resource("notes://about", mime_type="text/plain")
def about() -> str:
    return "Notes are kept in memory."


@server.resource("note://{id}", name="note", mime_type="application/json")
def read_note(id: str) -> str:
    if id not in notes:
        raise ResourceNotFoundError(f"Resource not found: note://{id}")
    return notes[id].model_dump_json()


@server.prompt()
def summarize(topic: str) -> str:
    """Ask for a summary of the notes on a topic"""
    return f"Summarize my notes on {topic}."


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int)
    port = parser.parse_args().port
    if port is None:
        server.run()
    else:
        server.run("streamable-http", host="127.0.0.1", port=port)
