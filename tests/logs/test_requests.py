"""A task's text is what the user asked for, and its answers are all the tools that were called."""

import json

import pytest
from logs.exported_runs import DAY, START, iso, lines, otlp, pairs
from logs.readings import FIX, tasks

from overwinter.logs.cases import CaseColumns, read_cases


def claude(*said, session="s1", start=START, tool="Edit"):
    """A session in which the user says each of these, and then a tool is called."""

    def entry(each):
        extra = each if isinstance(each, dict) else {"content": each}
        role = extra.get("role", "user")
        message = {"role": role, "content": extra["content"]}
        flags = {key: value for key, value in extra.items() if key not in message}
        return {
            "type": role,
            "sessionId": session,
            "isSidechain": False,
            "message": message,
        } | flags

    reply = {"role": "assistant", "content": [{"type": "tool_use", "name": tool}]}
    return [entry(each) | {"timestamp": iso(start + n)} for n, each in enumerate((*said, reply))]


def codex(*said, meta=None, start=START, tool="shell"):
    """A text is a message to the model, and a dict is an event."""

    def item(each):
        if isinstance(each, dict):
            return "event_msg", each
        texts = [each] if isinstance(each, str) else each
        content = [{"type": "input_text", "text": text} for text in texts]
        return "response_item", {"type": "message", "role": "user", "content": content}

    call = "response_item", {"type": "custom_tool_call", "name": tool, "call_id": "c"}
    items = [("session_meta", meta or {"id": "s1"}), *map(item, said), call]
    return [
        {"timestamp": iso(start + n), "type": kind, "payload": payload}
        for n, (kind, payload) in enumerate(items)
    ]


def element(name, text="x"):
    return f"<{name}>\n{text}\n</{name.split()[0]}>"


def command(name, arguments=""):
    return f"<command-name>{name}</command-name>\n<command-args>{arguments}</command-args>"


INJECTED = [
    *map(element, ("environment_context", "user_instructions", "skill", "user_shell_command")),
    *map(element, ("turn_aborted", "subagent_notification", 'hook_prompt hook_run_id="1"')),
    *map(element, ("system-reminder", "ide_opened_file", "ide_selection", "task-notification")),
    *map(element, ("local-command-caveat", "bash-input", "session-start-hook")),
    element("bash-stdout") + element("bash-stderr"),
    "# AGENTS.md instructions for /app\n\n" + element("INSTRUCTIONS", "# Style\nUse <b>tabs</b>."),
    "[Request interrupted by user for tool use]",
    "This session is being continued from a previous conversation that ran out of context.",
]


@pytest.mark.parametrize("injected", [*INJECTED, element("next_release_s_context")])
def test_what_an_agent_injects_is_not_the_request(saved, injected):
    blocks = [{"type": "text", "text": text} for text in (injected, FIX, injected)]
    for session in (claude(injected, FIX), claude(blocks), codex(injected, FIX, "Thanks")):
        assert [text for text, _ in tasks(saved(lines(session)))] == [FIX]


@pytest.mark.parametrize("injected", INJECTED)
def test_nor_is_it_in_a_proxy_s_log(saved, injected):
    messages = [{"role": "user", "content": text} for text in (injected, FIX, injected)]
    reply = {"content": [{"type": "tool_use", "name": "Edit"}]}
    span = {"gen_ai.input.messages": messages, "gen_ai.output.messages": [reply]}
    for export in (
        {"request": {"messages": messages}, "response": reply},
        otlp([("a", START, span)]),
    ):
        assert tasks(saved(json.dumps(export))) == [(FIX, "Edit")]


REMINDER = element("system-reminder")
TYPED = {"type": "user_message", "message": FIX}
TYPED_LATELY = {"type": "UserMessage", "content": [{"type": "text", "text": FIX}]}


@pytest.mark.parametrize(
    ("session", "text"),
    [
        (claude(f"{REMINDER}\n{FIX}\n\n{REMINDER}\n{REMINDER}"), FIX),
        (claude(f"Is <system-reminder> ours?\n{REMINDER}"), "Is <system-reminder> ours?"),
        (claude({"content": "Summary", "isCompactSummary": True}, FIX), FIX),
        (claude({"content": "Explore", "isSidechain": True}, FIX), FIX),
        (claude(command("/model", "opus"), element("local-command-stdout"), FIX), FIX),
        (claude(command("/model", "opus"), FIX), FIX),
        (claude(command("/fix", "the date"), {"content": "You", "isMeta": True}), "/fix the date"),
        (claude(command("/init")), "/init"),
        (claude(command("/init"), {"role": "assistant", "content": "Done"}, FIX), FIX),
        (claude("Why is <system-reminder> shown?", FIX), "Why is <system-reminder> shown?"),
        (claude("<task>Add a <b>flag</b></task>", FIX), "<task>Add a <b>flag</b></task>"),
        (claude("<my-card>a</my-card> is blank", FIX), "<my-card>a</my-card> is blank"),
        (claude("<bug_report>No date</bug_report>"), "<bug_report>No date</bug_report>"),
        (codex("Something new that is put first", FIX, TYPED), FIX),
        (codex("Something new", {"type": "item_completed", "item": TYPED_LATELY}), FIX),
        (codex(["<image name=[Image #1]>", "</image>", FIX]), FIX),
        (codex(f"# Context from my IDE setup:\n\n## Tabs\n\n## My request for Codex:\n{FIX}"), FIX),
        ([each["payload"] for each in codex(INJECTED[0], FIX)], FIX),  # as early releases wrote it
    ],
)
def test_the_request_is_what_the_user_typed(saved, session, text):
    for content in (lines(session), json.dumps(session)):
        assert [found for found, _ in tasks(saved(content))] == [text]


def test_a_sub_agent_adds_its_tools_to_the_session_that_started_it(tmp_path):
    spawned = {"id": "s3", "source": {"subagent": {"thread_spawn": {"parent_thread_id": "s2"}}}}
    sessions = [
        claude({"content": "Explore", "isSidechain": True}, start=START + 9, tool="Grep"),
        codex("Explore", TYPED, meta=spawned, start=START + DAY + 9, tool="view_image"),
        codex("Review it", meta={"id": "s4", "source": {"subagent": "review"}}),
        claude(FIX) + codex("Add a flag", meta={"id": "s2"}, start=START + DAY),
    ]
    for n, session in enumerate(sessions):
        (tmp_path / f"{n}.jsonl").write_text(lines(session))
    assert tasks(tmp_path) == [(FIX, "Edit, Grep"), ("Add a flag", "shell, view_image")]


@pytest.mark.parametrize(
    ("item", "tool"),
    [
        *(
            ({"type": f"{tool}_call"}, tool)
            for tool in (
                *("shell", "apply_patch", "local_shell", "image_generation"),
                "file_search",
                "computer",
                "code_interpreter",
                "tool_search",
            )
        ),
        *(
            ({"type": kind, "name": "find"}, "find")
            for kind in ("mcp_call", "custom_tool_call", "server_tool_call", "mcp_tool_use")
        ),
        ({"type": "server_tool_call", "server_tool_call": {"type": "web_search"}}, "web_search"),
    ],
)
def test_every_type_of_call_is_a_tool_and_nothing_else_is(saved, item, tool):
    others = ("reasoning", "mcp_list_tools", "mcp_approval_request", "server_tool_call_response")
    output = [*({"type": kind, "name": "no"} for kind in (*others, "shell_call_output")), item]
    span = {
        "gen_ai.prompt": FIX,
        "gen_ai.output.messages": [{"role": "assistant", "parts": output}],
    }
    for export in (
        {"request": {"input": FIX}, "response": {"output": output}},
        {"body": {"input": FIX}, "response": {"body": {"output": output}}},
        {"input": [{"role": "user", "content": FIX}], "output": output},
        otlp([("a", START, span)]),
    ):
        assert tasks(saved(json.dumps(export))) == [(FIX, tool)]


def test_a_response_to_the_results_of_calls_goes_on_with_its_run(saved):
    def exchange(name, tool, **request):
        return {"request": request, "response": {"id": name, "output": [{"type": f"{tool}_call"}]}}

    result = [{"type": "shell_call_output", "call_id": "c"}]
    log = [
        exchange("r1", "shell", input=FIX),
        exchange("r2", "apply_patch", input=result, previous_response_id="r1"),
        exchange("r3", "web_search", input="Thanks", previous_response_id="r2"),
    ]
    assert tasks(saved(lines(log))) == [(FIX, "shell, apply_patch"), ("Thanks", "web_search")]


def test_events_give_the_last_user_message_of_a_trace_s_first_span(saved):
    def event(span, time, name, body):
        log = {"traceId": "a", "spanId": span, "timeUnixNano": str((START + time) * 10**9)}
        log |= {"attributes": pairs({"event.name": name})}
        log |= {"body": {"kvlistValue": {"values": pairs(body)}}}
        return {"resourceLogs": [{"scopeLogs": [{"logRecords": [log]}]}]}

    def calls(tool):
        return {"tool_calls": [{"function": {"name": tool}}]}

    log = [
        event("2", 9, "gen_ai.user.message", {"content": "A prompt to a sub-agent"}),
        event("1", 0, "gen_ai.user.message", {"content": "Hello"}),
        event("1", 1, "gen_ai.assistant.message", calls("earlier")),
        event("1", 2, "gen_ai.user.message", {"content": FIX}),
        event("1", 3, "gen_ai.choice", {"message": calls("grep")}),
        event("0", -DAY, "app.started", {}),
    ]
    assert tasks(path := saved(lines(log))) == [(FIX, "grep")]
    assert read_cases(path, CaseColumns()).start.astype("M8[s]").astype(int) == START


@pytest.mark.parametrize("current", ["edited tool", None])
def test_only_the_branch_that_chatgpt_last_showed_counts(saved, current):
    def node(parent, time, role, parts=(), name=None, **more):
        message = {"author": {"role": role, "name": name}, "create_time": START + time}
        return {"parent": parent, "message": message | {"content": {"parts": parts}} | more}

    hidden = {"is_visually_hidden_from_conversation": True}
    cited = {"citations": [{"metadata": {"title": "A page", "text": "What it says"}}]}
    mapping = {
        "first": node("about", 1, "user", ["Fix the tset"]),
        "first call": node("first", 2, "assistant", recipient="python"),
        "edited tool": node("edited call", 5, "tool", name="web.run", metadata=cited),
        "thought": node("edited", 4, "tool", name="a8km123"),
        "edited call": node("thought", 4, "assistant", recipient="web"),
        "edited": node("about", 3, "user", [{"content_type": "image_asset_pointer"}, FIX]),
        "about": node("root", 0, "user", ["Be brief"], metadata=hidden),
        "root": {"parent": None, "message": None},
    }
    chat = {"title": "Dates", "create_time": START, "mapping": mapping, "current_node": current}
    assert tasks(saved(json.dumps([chat]))) == [(FIX, "web")]
    assert tasks(saved(json.dumps(chat | {"current_node": "first call"}))) == [
        ("Fix the tset", "python")
    ]
