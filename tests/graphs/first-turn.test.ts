import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tell } from "../../graphs/index.js";
import { verifyRun } from "../../src/evidence/verify.js";
import { finish, giveUp, hang, planOf, say, spec, together, updateOf, use } from "../support/endpoint.js";
import { codes, harness, statuses } from "../support/harness.js";
import { scratch } from "../support/run.js";

const [FERRY, PIER] = ["The ferry carries 320 passengers.", "Boats leave from pier 14."];
const FILES = { "ferry.txt": FERRY, "quay.txt": PIER, "fares.csv": "fare\n4\n8\n" };
const GOAL = "How many passengers does the ferry carry?";
const answer = (summary, quote) => finish(summary, { findings: [{ claim: "Fact", quote }] });
const CARRIES = answer("It carries 320 passengers [1].", FERRY);
const LEAVES = answer("It leaves from pier 14 [1].", PIER);
const FIND = use("file_find", { queries: ["pier"] });

async function asking(script, settings) {
  const made = await harness(script, settings, FILES);
  const request = { goal: GOAL, inputs: Object.keys(FILES).map((name) => join(made.dir, name)) };
  const names = () => made.model.requests.map(({ name }) => name);
  return { ...made, request, names, start: (call) => made.run(request, call) };
}

test("a question that its own words settle costs an answer and a check, and has evidence", async () => {
  const { start, names, model } = await asking({ plan: [CARRIES] });
  const result = await start();
  expect(names()).toEqual(["plan", "check"]);
  expect(model.of("plan")[0].text).toContain(FERRY);
  expect(model.of("plan")[0].text).not.toContain(PIER);
  expect(result).toMatchObject({ status: "done", evidence: [{ id: "main.1", origin: "inputs/ferry.txt" }] });
  expect(result.warnings).toEqual([{ code: "unread-input", message: expect.stringContaining("fares.csv") }]);
  expect(result.report).toMatch(/^It carries 320 passengers \[1\]\./);
  expect((await verifyRun(result.dir)).problems).toEqual([]);
});

test("the step goes on with the planner's conversation, unchanged", async () => {
  const { start, names, model } = await asking({ plan: [FIND], main: [LEAVES] });
  expect(await start()).toMatchObject({ status: "done", warnings: [], steps: [{ kind: "file", task: GOAL }] });
  expect(names()).toEqual(["plan", "main", "check"]);
  const [first, second] = model.requests.map(({ body }) => body);
  expect([second.tools, second.messages.slice(0, 2)]).toEqual([first.tools, first.messages]);
  expect(model.results("main")[0]).toContain(PIER);
});

test("the planner's code runs in a code step, after the user's leave where that is wanted", async () => {
  const code = "print('mean fare', sum(map(int, open('inputs/fares.csv').read().split()[1:])) / 2)";
  const script = { plan: [use("shell_python", { code })], main: [answer("The mean fare is 6 [1].", "mean fare 6.0")] };
  const { start, resume, names } = await asking(script, { review: ["commands"] });
  const [question] = (await start()).questions;
  expect(question.text).toContain(code);
  const result = await resume({ [question.id]: "approve" });
  expect(result).toMatchObject({ status: "done", steps: [{ kind: "code" }], evidence: [{ kind: "computed" }] });
  expect(names()).toEqual(["plan", "main", "check"]);
});

test("the planner's quote is checked like any other", async () => {
  const { start, model } = await asking({
    plan: [answer("It has a bar [1].", "The ferry has a bar.")],
    main: [CARRIES],
  });
  expect((await start()).evidence.map(({ quote }) => quote)).toEqual([FERRY]);
  expect(model.results("main")[0]).toMatch(/not accepted/);
});

test.for([
  ["ends with no finding", finish("It carries 320."), /only for an answer with findings/],
  ["gives up unseen", giveUp("No idea."), /only for an answer with findings/],
  ["is cut", { ...CARRIES, finish: "length" }, /length limit/],
  ["calls another tool too", together(use("file_write", { path: "a", content: "" }), CARRIES), /not yours to call/],
])("a reply that %s begins no step", async ([, reply, told]) => {
  const { start, model } = await asking({ plan: [reply, planOf(spec("a"))] });
  expect(statuses(await start())).toEqual({ a: "done" });
  expect(model.of("plan")[1].body.messages.at(-1).content).toMatch(told);
});

test("a second attempt is an ordinary one, with the kind's own prompt and tools", async () => {
  const { start, model } = await asking({ plan: [FIND], main: [giveUp("It needs a picture."), CARRIES] });
  expect((await start()).status).toBe("done");
  expect(model.of("main")[1].text).toMatch(/^You are the file sub planner.*It needs a picture/s);
  expect(model.of("main")[1].tools).toContain("image_ask");
});

test("a goal that proves larger is planned after all", async () => {
  const { start } = await asking({
    plan: [FIND],
    main: [giveUp("It has three parts.", { replan: "Split it." })],
    update: [updateOf(spec("b", "file", [], { replaces: "main" }))],
  });
  const result = await start();
  expect([result.status, statuses(result)]).toEqual(["done", { main: "dropped", b: "done" }]);
});

test("a step that takes its place does not play the planner's turn again", async () => {
  const { start, model } = await asking({
    plan: [FIND],
    main: [giveUp("No luck.", { replan: "Try again." })],
    update: [updateOf(spec("b", "file", [], { task: GOAL, replaces: "main" }))],
  });
  await start();
  expect([model.results("b"), model.of("b")[0].tools.includes("create_plan")]).toEqual([[], false]);
});

test("an answer that was written before the user's message is not used", async () => {
  const late = () => tell("r", "I mean in winter.", { runsDir: join(dir, "runs") }) ?? CARRIES;
  const update = [updateOf(spec("main", "file", [], { task: GOAL }))];
  const { start, model, dir } = await asking({ plan: [late], update, main: [finish("It is laid up.")] });
  expect((await start()).steps).toMatchObject([{ summary: "It is laid up." }]);
  expect(model.of("main")[0].text).toContain("I mean in winter.");
});

test("a step that began by reading is not done on a calculation that crashed", async () => {
  const crash = use("shell_python", { code: "print('total', 2 + 2)\nraise ValueError('n/a')" });
  const script = {
    plan: [use("file_read", { path: "inputs/fares.csv" })],
    main: [crash, answer("The total is 4 [1].", "total 4"), giveUp("A fare is no number.", { retry: false })],
  };
  const { start, model } = await asking(script);
  expect((await start()).status).toBe("failed");
  expect(model.results("main").at(-1)).toMatch(/last run failed/);
});

test("instructions that are given on a resume reach the step", async () => {
  const stop = new AbortController();
  const { start, resume, model } = await asking({ plan: [FIND], main: [() => stop.abort() ?? hang, LEAVES] });
  await start({ signal: stop.signal });
  const instructions = join(scratch({ "rules.txt": "Write as a sailor would." }), "rules.txt");
  expect((await resume(undefined, { settings: { instructions } })).status).toBe("done");
  expect(model.of("main")[1].text).toContain("Write as a sailor would.");
});

test("a resume repeats neither the planner's call nor its search", async () => {
  const stop = new AbortController();
  const { start, resume, names, events } = await asking({ plan: [FIND], main: [() => stop.abort() ?? hang, LEAVES] });
  expect((await start({ signal: stop.signal })).status).toBe("paused");
  expect((await resume()).status).toBe("done");
  expect(names()).toEqual(["plan", "main", "main", "check"]);
  expect(events.filter(({ type, tool }) => type === "tool-start" && tool === "file_find")).toHaveLength(1);
});

test("a rerun keeps the answer until an input changes, and then does not play it again", async () => {
  const changed = "The ferry carries 280 passengers.";
  const main = [use("file_read", { path: "inputs/ferry.txt" }), answer("It carries 280 passengers [1].", changed)];
  const { start, run, dir } = await asking({ plan: [CARRIES], main });
  await start();
  expect((await run({ rerun: "r", id: "same" })).steps).toMatchObject([{ reused: true }]);
  writeFileSync(join(dir, "ferry.txt"), changed);
  expect((await run({ rerun: "r", id: "changed" })).report).toMatch(/^It carries 280 passengers/);
});

test("such a run can be replayed", async () => {
  const { start, run, request, names } = await asking({ plan: [FIND], main: [LEAVES] });
  await start();
  const result = await run({ ...request, id: "again" }, { settings: { model: "replay:r" } });
  expect([result.status, codes(result), names().length]).toEqual(["done", ["replay"], 3]);
  expect(result.report).toContain("It leaves from pier 14 [1].");
});

test.for([
  ["a step has a model of its own", () => ({ roleModel: ["file=private"] })],
  ["the planner has one", () => ({ roleModel: ["planner=large"] })],
  ["the plan is reviewed", () => ({ review: ["plan"] })],
  ["prompts are overridden", () => ({ prompts: scratch({ "file.md": "Read with care." }) })],
  ["the run is deep", () => ({ depth: "deep" })],
  ["the model is small", () => ({ modelProfile: "small" })],
])("the planner only plans, and sees no passage, if %s", async ([, settings]) => {
  const { start, model } = await asking({ plan: [planOf(spec("a"))], report: say("Done.") }, settings());
  await start();
  expect(model.of("plan")[0].tools).toEqual(["create_plan"]);
  expect(model.of("plan")[0].text).not.toContain(FERRY);
});

test("a query on a table counts as a code step's run", async () => {
  const a = [use("file_query", { sql: "SELECT sum(fare) AS total FROM 'inputs/fares.csv'" }), finish("It is 12.")];
  const { start } = await asking({ plan: [planOf(spec("a", "code"))], a });
  expect(statuses(await start())).toEqual({ a: "done" });
});
