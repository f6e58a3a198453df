import { join } from "node:path";
import { ChatAnthropic } from "@langchain/anthropic";
import { ChatBedrockConverse } from "@langchain/aws";
import { ChatGoogleGenerativeAI } from "@langchain/google-genai";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createSuperPlanner } from "../../../graphs/index.js";
import { ask } from "../../../src/model/ask.js";
import { finish, KEY, say, use } from "../../support/endpoint.js";
import { scratch, testRun } from "../../support/run.js";
import { requestOf } from "../support.js";
import { anthropicApi } from "./anthropic.js";
import { bedrockApi } from "./bedrock.js";
import { geminiApi } from "./gemini.js";
import { openAiApi } from "./openai.js";
import { FILES, sendEvents, wholeRun } from "./rules.js";

/** Each gives a stand-in, and the options that lead to it. */
const ROUTES = {
  async "OpenAI's key alone"(script) {
    const api = await openAiApi(script);
    return { api, env: { ...api.env, OPENAI_API_KEY: KEY } };
  },
  async "Anthropic's key alone"(script) {
    const api = await anthropicApi(script);
    return { api, env: { ANTHROPIC_BASE_URL: api.url, ANTHROPIC_API_KEY: KEY } };
  },
  async "a host's ChatAnthropic"(script) {
    const api = await anthropicApi(script);
    return {
      api,
      model: new ChatAnthropic({ model: "claude-sonnet-5-5", apiKey: KEY, anthropicApiUrl: api.url, maxRetries: 0 }),
    };
  },
  async "a host's ChatBedrockConverse"(script) {
    const api = await bedrockApi(script);
    vi.stubEnv("AWS_ENDPOINT_URL", api.url);
    onTestFinished(() => void vi.unstubAllEnvs());
    const credentials = { accessKeyId: "test", secretAccessKey: KEY };
    const fields = {
      model: "us.anthropic.claude-sonnet-5-5",
      region: "us-east-1",
      credentials,
      clientOptions: { maxAttempts: 1 },
    };
    return { api, model: new ChatBedrockConverse(fields) };
  },
  async "a host's ChatGoogleGenerativeAI"(script) {
    const api = await geminiApi(script);
    return {
      api,
      model: new ChatGoogleGenerativeAI({ model: "gemini-3.5-flash", apiKey: KEY, baseUrl: api.url, maxRetries: 0 }),
    };
  },
};
const SIGNING = Object.keys(ROUTES).slice(0, 4);

async function runOn(route, settings = {}, config = {}, script = wholeRun()) {
  const { api, env = {}, model } = await ROUTES[route](script);
  const dir = scratch(FILES);
  const events = [];
  const { PATH, HOME } = process.env;
  const options = {
    env: { PATH, HOME, ...env },
    model,
    runsDir: join(dir, "runs"),
    offline: true,
    price: ["2/10/0.2"],
  };
  const graph = createSuperPlanner({ ...options, ...settings, onEvent: (event) => events.push(event) });
  const result = await graph.invoke(
    { goal: "How many does the ferry carry?", inputs: [join(dir, "ferry.txt")] },
    config,
  );
  const total = (field) => api.requests.reduce((sum, { usage }) => sum + usage[field], 0);
  return { api, result, events, total, of: (name) => api.requests.filter((request) => request.name === name) };
}

async function asking(route, replies, settings = {}) {
  const bodies = [];
  const { env, model } = await ROUTES[route]((_, body) => bodies.push(body) && replies[bodies.length - 1]);
  const run = testRun({ env, chatModel: model, settings: { retryFor: 0.05, ...settings } });
  return { run, bodies, ask: (more) => ask(run, requestOf(more)) };
}

test.each(Object.keys(ROUTES))(
  "with %s, no request of a run is refused, and its bill is the provider's",
  async (route) => {
    const { api, result, total } = await runOn(route);
    expect([result.status, api.refusals, result.warnings]).toEqual(["done", [], []]);
    expect(result.report).toMatch(/^It carries 320 passengers/);
    const [input, read, write, output] = ["input", "read", "write", "output"].map(total);
    expect(result.usage).toMatchObject({ calls: 19, inputTokens: input, cachedTokens: read, outputTokens: output });
    expect(result.usage.cost * 1e6).toBeCloseTo(2 * (input - read - write) + 0.2 * read + 2.5 * write + 10 * output, 2);
  },
);

describe.each(SIGNING)("with %s", (route) => {
  test("each turn reads the one before from the cache, and another step reads what the kind shares", async () => {
    const { of } = await runOn(route);
    const turns = of("a").map(({ usage }) => usage);
    const misses = turns.flatMap(({ read }, at) => (at > 0 && read !== turns[at - 1].input ? at : []));
    // The sixth turn follows the finished subtask.
    expect(misses).toEqual([5]);
    expect(of("b")[0].usage.read).toBeGreaterThan(turns[0].input * 0.8);
  });

  test("all thinking goes back, but for that which followed a finished subtask's turns", async () => {
    const { api, of } = await runOn(route);
    const thoughts = of("a").map((request) => request.thoughts);
    expect(thoughts.flatMap((count, at) => (at > 0 && count <= thoughts[at - 1] ? at : []))).toEqual([5]);
    expect(thoughts[5]).toBe(thoughts[2]);
    expect([of("plan")[1].thoughts > 0, of("report")[1].thoughts > 0, api.dropped ?? 0]).toEqual([true, true, 0]);
  });

  test("a step that the planner began reads its turn from the cache, and keeps its thinking", async () => {
    const findings = [{ claim: "Ferry", quote: FILES["ferry.txt"] }];
    const replies = [
      { name: "plan", ...use("file_read", { path: "inputs/ferry.txt" }) },
      { name: "main", ...finish("It carries 320 passengers [1].", { findings }) },
      { name: "check", ...use("judge_claims", { verdicts: [{ id: 1, verdict: "supported" }] }) },
    ];
    const { api, result } = await runOn(route, {}, {}, () => replies.shift());
    const [plan, step] = api.requests;
    expect([result.status, result.warnings, api.refusals, api.dropped ?? 0]).toEqual(["done", [], [], 0]);
    expect([step.usage.read, step.thoughts > 0]).toEqual([plan.usage.input, true]);
  });

  test("a full window is rewritten seldom, and no thinking is then refused or dropped", async () => {
    const { api, result, events } = await runOn(route, { contextWindow: 7000, modelProfile: "standard" });
    expect([result.status, api.refusals, api.dropped ?? 0]).toEqual(["done", [], 0]);
    expect(events.filter(({ type }) => type === "rewrite").length).toSatisfy((count) => count >= 1 && count <= 3);
    const last = api.requests.filter(({ name }) => name === "a").slice(-2);
    expect(Math.max(...last.map(({ thoughts }) => thoughts))).toBeGreaterThan(0);
  });
});

describe("at OpenAI", () => {
  const route = "OpenAI's key alone";

  test("commentary goes back with its phase, and is no part of the report's draft", async () => {
    const { of, events } = await runOn(route);
    const phases = (request) => request.body.input.flatMap(({ phase }) => phase ?? []);
    expect(phases(of("report")[1])).toEqual(["commentary", "final_answer"]);
    expect(phases(of("a").at(-1))).toHaveLength(9);
    expect(JSON.stringify(events.filter(({ type }) => type === "report-text"))).not.toContain("Working");
    expect(of("b")[0].body.prompt_cache_key).toBe(of("a")[0].body.prompt_cache_key);
  });

  test.each([
    [
      {
        type: "response.failed",
        response: { status: "failed", error: { code: "cyber_policy", message: "Not allowed." } },
      },
    ],
    [{ type: "error", code: "invalid_prompt", message: "Your prompt was flagged." }],
    [
      {
        type: "response.incomplete",
        response: { status: "incomplete", incomplete_details: { reason: "content_filter" } },
      },
    ],
    [{ type: "response.completed", response: { output: [{ type: "message", content: [{ refusal: "I cannot." }] }] } }],
  ])("a content refusal is not retried: %j", async (event) => {
    const { ask, bodies } = await asking(route, [{ events: [event] }]);
    await expect(ask()).rejects.toMatchObject({ name: "Refused" });
    expect(bodies).toHaveLength(1);
  });

  test("an older model is served without the breakpoint and the sealed reasoning that it refuses", async () => {
    const refusal = (message, param) => ({ status: 400, error: { message, param } });
    const { ask, bodies } = await asking(route, [
      refusal("prompt_cache_breakpoint is not supported on this model"),
      refusal("Encrypted content is not supported with this model.", "include"),
      say("Ok."),
    ]);
    expect((await ask()).content).toBe("Ok.");
    expect(JSON.stringify(bodies[2])).not.toMatch(/breakpoint|encrypted/);
  });
});

describe("at Anthropic", () => {
  const route = "Anthropic's key alone";
  const inStream = (error) => ({ respond: (response) => sendEvents(response, [{ type: "error", error }]) });

  test("the default model is asked to think, with the run's headers, and a trace never holds the key", async () => {
    const heard = [];
    const callbacks = [{ awaitHandlers: true, handleChatModelStart: (...args) => heard.push(args) }];
    const { of } = await runOn(route, { reasoningEffort: "low" }, { callbacks });
    const [{ body, headers }] = of("a");
    expect(body).toMatchObject({
      model: "claude-opus-5-5",
      thinking: { type: "adaptive" },
      output_config: { effort: "low" },
    });
    expect(headers).toMatchObject({
      authorization: `Bearer ${KEY}`,
      "x-superplanner-phase": "step",
      "x-superplanner-step": "a",
    });
    expect([heard.length, JSON.stringify(heard).includes(KEY)]).toEqual([19, false]);
  });

  test("an older model is served without adaptive thinking, an effort or so high a bound", async () => {
    const refusal = (message) => ({ status: 400, error: { message } });
    const replies = [
      refusal("adaptive thinking is not supported on this model"),
      refusal("This model does not support the effort parameter."),
      refusal("max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens"),
      say("Ok."),
    ];
    const { ask, bodies } = await asking(route, replies, { reasoningEffort: "low" });
    expect((await ask()).content).toBe("Ok.");
    const { thinking, output_config, max_tokens } = bodies[3];
    expect([thinking, output_config, max_tokens]).toEqual([undefined, undefined, 8192]);
  });

  test.each([
    ["an overload", { status: 529, error: { type: "overloaded_error", message: "Overloaded" } }],
    ["an overload within a stream", inStream({ type: "overloaded_error", message: "Overloaded" })],
    ["a stream that ends early", { ...use("file_write", { path: "x", content: "Half" }), breaksAt: -4 }],
    [
      "a cut connection",
      { respond: (response) => response.writeHead(200).write("event: ping\n\n", () => response.destroy()) },
    ],
  ])("%s is waited out", async (_, trouble) => {
    const { ask } = await asking(route, [trouble, say("Whole.")]);
    expect(await ask()).toMatchObject({ content: "Whole.", calls: [] });
  });

  test.each([
    [
      401,
      { type: "authentication_error", message: `invalid x-api-key ${KEY}` },
      "UsageError",
      "[key]). Check ANTHROPIC_API_KEY",
    ],
    [404, { type: "not_found_error", message: "model: claude-opus-5-5" }, "UsageError", "--model"],
    [400, { message: "You have reached your specified API usage limits." }, "Pause", "spending limit"],
    [
      429,
      { type: "rate_limit_error", message: "No.", details: { error_code: "enforced_spend_limit_reached" } },
      "Pause",
      "spending limit",
    ],
  ])("%i with %j is a %s after one request", async (status, error, name, words) => {
    const { ask, bodies } = await asking(route, [{ status, error }]);
    await expect(ask()).rejects.toMatchObject({ name, message: expect.stringContaining(words) });
    expect(bodies).toHaveLength(1);
  });

  test("a key that an error within a stream repeats is hidden", async () => {
    const { ask } = await asking(route, [inStream({ type: "authentication_error", message: `Revoked: ${KEY}` })]);
    await expect(ask()).rejects.toMatchObject({
      name: "UsageError",
      message: expect.stringContaining("Revoked: [key]"),
    });
  });

  test("the window in its refusal is learned", async () => {
    const tooLong = { status: 400, error: { message: "prompt is too long: 9000 tokens > 8000 maximum" } };
    const { ask, run } = await asking(route, [tooLong, say("Ok.")]);
    await ask();
    expect(run.folder.read("windows.json")).toContain("8000");
  });
});

test.each([
  ["Anthropic's key alone", "max_tokens", "refusal"],
  ["a host's ChatBedrockConverse", "max_tokens", "guardrail_intervened"],
  ["a host's ChatGoogleGenerativeAI", "MAX_TOKENS", "PROHIBITED_CONTENT"],
])("with %s, a call cut by %s is not run, and %s is a refusal", async (route, length, declined) => {
  const { ask } = await asking(
    route,
    [
      { ...use("file_list"), finish: length },
      { ...say("Half"), finish: declined },
    ],
    { maxTokens: 100_000 },
  );
  expect((await ask()).calls[0].fault).toContain("length limit");
  await expect(ask()).rejects.toMatchObject({ name: "Refused" });
});

test("on Bedrock, throttling is waited out, and a model is served without a cache or two user turns in a row", async () => {
  const { ask, bodies } = await asking("a host's ChatBedrockConverse", [
    { status: 429, type: "ThrottlingException", message: "Too many tokens, please wait before trying again." },
    {
      status: 403,
      type: "AccessDeniedException",
      message: "You invoked an unsupported model or your request did not allow prompt caching.",
    },
    {
      status: 400,
      type: "ValidationException",
      message: "A conversation must alternate between user and assistant roles.",
    },
    say("Ok."),
  ]);
  const messages = [...requestOf().messages, { role: "user", content: "A hint." }];
  expect((await ask({ messages })).content).toBe("Ok.");
  expect([JSON.stringify(bodies[3]).includes("cachePoint"), bodies[3].messages.length]).toEqual([false, 1]);
});

test("Gemini takes a tool whose schema has keywords that it does not know", async () => {
  const properties = {
    count: { type: "integer", exclusiveMinimum: 0 },
    note: { type: ["string", "null"] },
    mode: { oneOf: [{ type: "string", const: "fast" }, { type: "null" }] },
    rows: { type: "array", items: { type: "object", propertyNames: { type: "string" } } },
  };
  const { ask } = await asking("a host's ChatGoogleGenerativeAI", [use("look_up", { count: 1 })]);
  const tools = [{ name: "look_up", description: "Looks up.", parameters: { type: "object", properties } }];
  expect((await ask({ tools })).calls).toMatchObject([{ name: "look_up", args: { count: 1 } }]);
});
