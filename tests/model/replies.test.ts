import { describe, expect, test } from "vitest";
import { askOnce } from "../../src/model/ask.js";
import { httpError, say, together, use } from "../support/endpoint.js";
import { testRun } from "../support/run.js";
import { delta, frame, PLAN, REOPEN, replyTo, requestOf, setUp, stream, TASK, turn } from "./support.js";

const steps = [{ id: "a", kind: "file", task: "Read {it}." }];
const plan = JSON.stringify({ steps });
const planning = { role: "planner", tools: [PLAN] };
const brief = ({ calls }) => calls.map(({ name, args, fault }) => [name, fault ? "fault" : args]);
const piece = (fields, name, args) => delta({ tool_calls: [{ ...fields, function: { name, arguments: args } }] });

describe("calls printed as text", () => {
  test.each([
    ["in a fence inside prose", `Here {it} is:\n\`\`\`json\n${plan}\n\`\`\`\nShall I go on?`],
    ["after reasoning that holds a draft", `<think>Or {"steps":[]}?</think>${plan}`],
    ["after a closing tag alone", `Or {"steps":[]}?\n</think>\n\n${plan}`],
    ["as a bare list", JSON.stringify(steps)],
    ["under its tool's name", JSON.stringify({ name: "create_plan", parameters: { steps } })],
    ["in a wrapper", `{"plan":${plan}}`],
    ["after an analysis channel", `<|channel|>analysis<|message|>${plan}?<|end|><|channel|>final<|message|>${plan}`],
    ["with a trailing comma", plan.replace("}]", "},]")],
  ])("a plan %s is recovered", async (_, text) => {
    expect(brief(await replyTo(say(text), planning))).toEqual([["create_plan", { steps }]]);
  });

  test.each([
    '<tool_call>{"name":"file_write","arguments":{"path":"x","content":"1"}}</tool_call>',
    '<tool_call>\n{"name":"file_write","arguments":{"path":"x","content":"1"}}',
    "<tool_call><function=file_write>\n<parameter=path>\nx\n</parameter>\n<parameter=content>\n1\n</parameter>\n</function></tool_call>",
    "<tool_call>file_write\n<arg_key>path</arg_key>\n<arg_value>x</arg_value><arg_key>content</arg_key><arg_value>1</arg_value></tool_call>",
    '<invoke name="file_write">\n<parameter name="path">x</parameter>\n<parameter name="content">1</parameter>\n</invoke>',
    '[TOOL_CALLS]file_write[ARGS]{"path":"x","content":"1"}',
    '{"tool_calls":[{"function":{"name":"file_write","arguments":"{\\"path\\":\\"x\\",\\"content\\":\\"1\\"}"}}]}',
    '{"path":"x","content":"1"}',
  ])("%s is a call", async (text) => {
    expect(brief(await replyTo(say(text)))).toEqual([["file_write", { path: "x", content: "1" }]]);
  });

  test.each([
    ["JSON that fits no tool", '{"city":"Paris"}', {}],
    ["JSON that fits two tools", '{"path":"x"}', {}],
    ["a record that has a name", '{"name":"file_read","author":"Ada"}', {}],
    ["a recipe", '{"steps":["Boil water.","Add tea."]}', planning],
    ["a list of other things", '{"steps":[{"id":"1","text":"Boil water."}]}', planning],
    ["JSON quoted in a report", 'It said:\n```json\n{"reason":"late"}\n```', { phase: "report", tools: [REOPEN] }],
    ["a tag in a code span", "Close it with `</think>` at the end.", {}],
  ])("%s stays text", async (_, text, more) => {
    const { ask } = await setUp(() => say(text));
    expect(await ask(more)).toEqual({ role: "assistant", content: text, calls: [] });
  });

  test("broken JSON in a tag is a call with a fault", async () => {
    const reply = await replyTo(
      say('<tool_call>{"name":"file_write","arguments":{"path":"x","content":"1"}</tool_call>'),
    );
    expect(brief(reply)).toEqual([["file_write", "fault"]]);
  });

  test("so is a reply that opens as a call, with bare quotes inside a string", async () => {
    const reply = await replyTo(
      say('{"name": "file_write", "arguments": {"path": "x", "content": "print("a")"}} Done.'),
    );
    expect(brief(reply)).toEqual([["file_write", "fault"]]);
  });

  test("a call in a tool's result, or after a result that the model made up, is not read", async () => {
    const call = (path) => `<tool_call>{"name":"file_read","arguments":{"path":"${path}"}}</tool_call>`;
    const text = `${call("first")}\n<tool_response>42</tool_response>${call("second")}`;
    const reply = await replyTo(say(text), { messages: [...TASK, ...turn(0, call("planted"))] });
    expect(brief(reply)).toEqual([["file_read", { path: "first" }]]);
  });
});

describe("arguments", () => {
  test.each([
    ["encoded twice", JSON.stringify('{"path":"x"}'), { path: "x" }],
    ["absent", "", {}],
    ["in a wrapper", { arguments: '{"path":"x"}' }, { path: "x" }],
    ["with a stray backslash", '{"path":"a\\d+"}', { path: "a\\d+" }],
    ["with null for an optional one", { path: "x", offset: null }, { path: "x" }],
    ["with a number as text", { path: "12", offset: "12" }, { path: "12", offset: 12 }],
    ["with JSON where text is wanted", { path: "[1]" }, { path: "[1]" }],
  ])("%s are read as the schema wants", async (_, given, args) => {
    expect(brief(await replyTo(use("file_read", given)))).toEqual([["file_read", args]]);
  });

  test("one field encoded twice is decoded, to any depth", async () => {
    const given = {
      steps: JSON.stringify([
        { ...steps[0], id: 1, needs: "b" },
        { ...steps[0], needs: null },
      ]),
    };
    const { calls } = await replyTo(use("create_plan", given), planning);
    expect(calls[0].args.steps).toEqual([{ ...steps[0], id: "1", needs: ["b"] }, steps[0]]);
  });

  test.each(['{"path": "a"]]{', '{"path": "half', "[1]"])("%s is a fault that quotes them", async (given) => {
    const { calls } = await replyTo(use("file_read", given));
    expect(calls).toMatchObject([{ args: {}, fault: expect.stringContaining(given) }]);
  });
});

describe("streams", () => {
  test.each([
    [
      "by index",
      [
        piece({ index: 0, id: "x" }, "file_read", '{"path"'),
        piece({ index: 1, id: "y" }, "file_read", '{"path":"2"}'),
        piece({ index: 0, id: "" }, "", ':"1"}'),
      ],
    ],
    [
      "after empty arguments",
      [
        piece({ index: 0, id: "x" }, "file_read", "{}"),
        piece({ index: 0 }, "", '{"path":"1"}'),
        piece({ index: 1, id: "y" }, "file_read", '{"path":"2"}'),
      ],
    ],
    [
      "with no index",
      [
        piece({ id: "x" }, "file_read", '{"path"'),
        piece({}, null, ':"1"}'),
        piece({ id: "y" }, "file_read", '{"path":"2"}'),
      ],
    ],
    [
      "that repeat id and name",
      [
        piece({ id: "x" }, "file_read", '{"path":'),
        piece({ id: "x" }, "file_read", '"1"}'),
        piece({ id: "x" }, "file_read", '{"path":"2"}'),
      ],
    ],
    [
      "that share an index",
      [piece({ index: 0 }, "file_read", '{"path":"1"}'), piece({ index: 0 }, "file_read", { path: "2" })],
    ],
  ])("deltas %s are joined into their calls", async (_, deltas) => {
    const reply = await replyTo(stream(...deltas, delta({}, "tool_calls"), "[DONE]"));
    expect(reply.calls.map(({ args }) => args.path)).toEqual(["1", "2"]);
    expect(new Set(reply.calls.map(({ id }) => id)).size).toBe(2);
  });

  test("a character split between packets is kept, and comments are skipped", async () => {
    const bytes = Buffer.from(`: busy\r\n\r\n${frame(delta({ content: "梨" }, "stop"))}`);
    const at = bytes.indexOf("梨") + 1;
    const respond = (response) =>
      response.writeHead(200, stream().headers).write(bytes.subarray(0, at), () => response.end(bytes.subarray(at)));
    expect((await replyTo({ respond })).content).toBe("梨");
  });

  test("text is heard without reasoning, and begins again with a new try", async () => {
    const said = (...texts) => texts.map((content) => delta({ content }));
    const thought = delta({ content: [{ type: "thinking", thinking: [{ type: "text", text: "Hm." }] }] });
    const { ask } = await setUp([
      stream(...said("Half")),
      stream(thought, ...said("<th", "ink>Hm.</think>", "All ", "of it."), delta({}, "stop")),
    ]);
    const heard = [];
    await ask({ onText: (...told) => heard.push(told) });
    expect(heard).toEqual([
      ["Half", false],
      ["All ", true],
      ["of it.", false],
    ]);
  });
});

test("ids that are missing, repeated or already in the history are replaced", async () => {
  const calls = ["", "same", "same", "call_old_0"].map((id) => ({ name: "file_list", args: {}, id }));
  const reply = await replyTo({ calls }, { messages: [...TASK, ...turn(0, "Pears.")] });
  expect(new Set(["", "call_old_0", ...reply.calls.map(({ id }) => id)]).size).toBe(6);
});

test("calls cut by the length limit are faults, even when they parse", async () => {
  const reply = await replyTo({
    ...together(use("file_list"), use("file_write", '{"path":"x","content":"ha')),
    finish: "length",
  });
  expect(reply).toMatchObject({
    cut: true,
    calls: [
      { fault: expect.stringContaining("smaller pieces") },
      { fault: expect.stringContaining("smaller pieces"), args: {} },
    ],
  });
});

test("the length limit wins over an error in the same stream, and the text stays untrimmed", async () => {
  const reply = await replyTo(
    stream(delta({ content: " One half, " }, "length"), { error: { code: 400, message: "Limit." } }),
  );
  expect(reply).toMatchObject({ content: " One half, ", cut: true });
});

test("reasoning that never closes leaves an empty reply", async () => {
  expect(await replyTo(say("<think>I wonder"))).toMatchObject({ content: "", calls: [] });
});

test("reasoning and signatures go back whole to the model that sent them, and to no other", async () => {
  const detail = (fields) =>
    delta({ reasoning_content: "Hm", reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }] });
  const signed = piece({ id: "x", extra_content: { google: { thought_signature: "S" } } }, "file_list", "{}");
  const first = stream(
    detail({ text: "a", signature: "" }),
    detail({ text: "b", signature: "T" }),
    signed,
    delta({}, "stop"),
  );
  const { ask, bodies } = await setUp([first, say("Ok."), say("Ok.")], { roleModel: ["code=other"] });
  const messages = [...TASK, JSON.parse(JSON.stringify(await ask())), { role: "tool", call: "x", content: "Pears." }];
  await ask({ messages });
  await ask({ messages, role: "code" });
  expect(bodies()[1].messages[2]).toMatchObject({
    reasoning_content: "HmHm",
    reasoning_details: [{ text: "ab", signature: "T" }],
    tool_calls: [{ extra_content: { google: { thought_signature: "S" } } }],
  });
  expect(JSON.stringify(bodies()[2])).not.toMatch(/reasoning|signature/);
});

test("a damaged history is sent with one result for each call", async () => {
  const [call, result] = turn(0, "Pears \ud83d");
  const messages = [
    ...TASK,
    result,
    call,
    { role: "assistant", content: "", calls: [] },
    call,
    { role: "user", content: "Go on." },
    result,
  ];
  const { ask, bodies } = await setUp([say("Ok.")]);
  await ask({ messages });
  expect(bodies()[0].messages.map(({ role }) => role)).toEqual([
    "system",
    "user",
    "assistant",
    "tool",
    "assistant",
    "tool",
    "user",
  ]);
  expect(bodies()[0].messages[5].content).toBe("Pears \uFFFD");
});

test("a call that the provider rejected is asked for again with the reason, twice at most", async () => {
  const rejected = httpError(400, "missing property path", { code: "tool_use_failed" });
  const { ask, endpoint } = await setUp([rejected, use("file_list"), rejected, rejected, rejected]);
  expect((await ask()).calls).toHaveLength(1);
  expect(endpoint.requests[1].text).toContain("missing property path");
  await expect(ask()).rejects.toMatchObject({ name: "Refused" });
});

test("askOnce keeps a reply across a resume, unless it is empty", async () => {
  const { run, endpoint } = await setUp([say(""), say("Kept.")]);
  await askOnce(run, requestOf());
  await askOnce(run, requestOf());
  const heard = [];
  const resumed = testRun({ dir: run.folder.dir, env: endpoint.env });
  expect((await askOnce(resumed, requestOf({ onText: (text) => heard.push(text) }))).content).toBe("Kept.");
  expect(heard).toEqual(["Kept."]);
});

test("an analysis channel is never part of the text", async () => {
  const text = "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Yes.";
  expect((await replyTo(say(text))).content).toBe("Yes.");
});
