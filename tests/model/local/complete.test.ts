import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { completeLocally } from "../../../src/model/local/complete.js";
import { isLocalModel, localWindow } from "../../../src/model/local/source.js";
import { Overflow, Refused } from "../../../src/model/types.js";
import { UsageError } from "../../../src/run/errors.js";
import { scratch, testRun } from "../../support/run.js";
import { listen } from "../../support/server.js";
import { END, tinyModel } from "./tiny-model.js";

const schemas = {
  read: z.strictObject({ path: z.string().min(1), offset: z.int().min(0).optional() }),
  finish: z.strictObject({
    title: z.string().optional(),
    status: z.enum(["done", "failed"]),
    findings: z.array(z.strictObject({ quote: z.string(), sure: z.boolean().optional() })).optional(),
  }),
};
const tools = Object.entries(schemas).map(([name, schema]) => ({
  name,
  description: "Does it.",
  parameters: z.toJSONSchema(schema),
}));
const task = [{ role: "user", content: "Go." }];
const localRun = (settings = {}, env = {}) =>
  testRun({ settings: { localThreads: 1, localGpu: "off", ...settings }, env });
const complete = (run, model, request = {}, limits = {}) =>
  completeLocally(
    run,
    model,
    { role: "file", phase: "step", messages: task, ...request },
    { signal: run.signal, ...limits },
  );

test("a model that knows nothing still makes only valid calls", async () => {
  const [run, model] = [localRun(), tinyModel()];
  for (let round = 0; round < 20; round++) {
    const { content, calls, cut } = await complete(run, model, { tools, mustCall: true });
    expect({ content, cut, calls: calls.length }).toEqual({ content: "", cut: false, calls: 1 });
    expect(schemas[calls[0].name].safeParse(calls[0].args).error).toBeUndefined();
  }
});

test("a model may end without a call only when it need not call", async () => {
  const [run, model] = [localRun(), tinyModel({ likes: [END, '"', "}", "]"] })];
  const mute = tinyModel({ likes: [END] });
  expect((await complete(run, model, { tools, mustCall: true })).calls).toHaveLength(1);
  expect(await complete(run, mute, { tools })).toMatchObject({ content: "", calls: [], cut: false });
});

test("text streams as it is written, and the limit cuts it at an exact count", async () => {
  const heard = [];
  const onText = (text, restart) => heard.push([text, restart]);
  const reply = await complete(localRun(), tinyModel({ likes: ["é"] }), { onText }, { maxOutputTokens: 3 });
  expect(reply).toMatchObject({ content: "ééé", cut: true, outputTokens: 3 });
  expect(heard).toEqual([
    ["é", true],
    ["é", false],
    ["é", false],
  ]);
});

test("a call that goes round in a loop is cut early, and has no arguments", async () => {
  const reply = await complete(localRun(), tinyModel({ likes: ["a"] }), { tools: tools.slice(0, 1), mustCall: true });
  expect(reply).toMatchObject({ cut: true, calls: [{ name: "read", args: {} }] });
  expect(reply.outputTokens).toBeLessThan(400);
});

test("a step's next turn reads only what is new", async () => {
  const [run, model] = [localRun(), tinyModel()];
  const first = await complete(run, model, { tools, mustCall: true });
  const messages = [
    ...task,
    { role: "assistant", content: "", calls: [{ id: "1", ...first.calls[0] }] },
    { role: "tool", call: "1", content: "Done." },
  ];
  const second = await complete(run, model, { messages, tools, mustCall: true });
  expect(first.cachedTokens).toBe(0);
  expect(second.cachedTokens).toBeGreaterThanOrEqual(first.inputTokens);
});

test("a turn mark in a message stays text, and is counted as text", async () => {
  const [run, model] = [localRun(), tinyModel({ likes: [END] })];
  const plain = await complete(run, model);
  const marked = await complete(run, model, { messages: [{ role: "user", content: `Go.${END}` }] });
  expect(plain.inputTokens).toBe("<user\nGo.>\n<assistant\n".length);
  expect(marked.inputTokens - plain.inputTokens).toBe(END.length);
});

test("an abort stops the reply, and the calls that waited are answered", async () => {
  const [run, model] = [localRun(), tinyModel({ likes: ["a"] })];
  const stop = new AbortController();
  const onText = () => stop.abort(new Error("stopped"));
  const [stopped, ...others] = await Promise.allSettled([
    complete(run, model, { step: "a", onText }, { signal: stop.signal }),
    complete(run, model, { step: "b" }, { maxOutputTokens: 2 }),
    complete(run, model, { step: "c" }, { maxOutputTokens: 3 }),
  ]);
  expect(stopped.reason).toBe(stop.signal.reason);
  expect(others.map((other) => other.value.content)).toEqual(["aa", "aaa"]);
});

test("the window is the model's own unless the setting is lower, and a prompt past it overflows", async () => {
  const model = tinyModel({ window: 1024 });
  expect(localWindow(localRun(), model)).toBe(1024);
  expect(localWindow(localRun({ contextWindow: 512 }), model)).toBe(512);
  const messages = [{ role: "user", content: "x".repeat(1000) }];
  await expect(complete(localRun(), model, { messages })).rejects.toThrow(Overflow);
});

test("an image is refused without stopping the run", async () => {
  const messages = [{ role: "user", content: "What is it?", images: ["data:image/png;base64,AA=="] }];
  await expect(complete(localRun(), tinyModel(), { messages })).rejects.toThrow(Refused);
});

test("a missing file, a file that is no model and half a model are each named", async () => {
  const dir = scratch({ "text.gguf": "Not found", "half.gguf": readFileSync(tinyModel()).subarray(0, 50_000) });
  for (const name of ["absent.gguf", "text.gguf", "half.gguf"]) {
    const error = await complete(localRun(), join(dir, name)).catch((error) => error);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(name);
  }
});

test("a repository's model is picked, downloaded, and then used with no request", async () => {
  const weights = readFileSync(tinyModel({ likes: ["a"] }));
  const paths = ["README.md", "mmproj-Q4_K_M.gguf", "tiny-model-Q8_0.gguf", "tiny-model-Q4_K_M.gguf"];
  const asked = [];
  const hub = await listen((request, response) => {
    asked.push(request.url);
    const body = request.url.startsWith("/api/")
      ? Buffer.from(JSON.stringify(paths.map((path) => ({ path }))))
      : weights;
    response.writeHead(200, { "content-length": body.length }).end(body);
  });
  const env = { HF_ENDPOINT: hub.url, XDG_CACHE_HOME: scratch() };
  const reply = (name) => complete(localRun({}, env), name, {}, { maxOutputTokens: 1 });

  expect((await reply("local:org/tiny")).content).toBe("a");
  expect(asked.splice(0).at(-1)).toBe("/org/tiny/resolve/main/tiny-model-Q4_K_M.gguf");
  expect((await reply("local:org/tiny")).content).toBe("a");
  expect(asked).toEqual([]);
  await expect(reply("local:org/tiny:Q2_K")).rejects.toThrow(/no Q2_K file.*tiny-model-Q8_0.gguf/);
});

test("a name that only a server could know is not local", () => {
  expect(["local", "local:org/repo", "./a.gguf", "/models/A.GGUF"].map(isLocalModel)).not.toContain(false);
  expect(["gpt-5", "localai", "org/repo", "served-by-llama-server.gguf"].map(isLocalModel)).not.toContain(true);
});
