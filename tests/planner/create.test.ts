import { join } from "node:path";
import { expect, test } from "vitest";
import { finish, giveUp, KEY, planOf, say, spec, updateOf, use } from "../support/endpoint.js";
import { codes, harness, statuses } from "../support/harness.js";

test("a simple goal is answered in one call", async () => {
  const { run, model, read } = await harness({ plan: say("Hello there.") });
  expect(await run()).toMatchObject({ status: "done", steps: [], report: expect.stringContaining("Hello there.") });
  expect(model.requests).toHaveLength(1);
  expect(read("report.md")).toContain("Hello there.");
});

test("a direct answer to a goal with inputs is challenged once, and marked as unchecked", async () => {
  const { run, model, dir } = await harness({ plan: [say("It is fine."), say("It is fine.")] }, {}, { "a.txt": "x" });
  const result = await run({ inputs: [join(dir, "a.txt")] });
  expect(model.of("plan")[1].text).toMatch(/no step has read the user's files/);
  expect(result.report).toMatch(/unchecked/);
});

test.each([
  "Here is the plan:\n```xml\n<create_plan><step><id>a</id></step></create_plan>\n```",
  "I will now call create_plan with one step.",
])("a plan that is only talked of is no answer: %j", async (talk) => {
  const { run, model } = await harness({ plan: [say(talk), planOf(spec("a"))] });
  expect(statuses(await run())).toEqual({ a: "done" });
  expect(model.of("plan")[1].text).toContain("no usable call");
});

test("a plan of n one-turn steps costs n + 2 calls, and leaves its files and no key", async () => {
  const { run, model, read } = await harness({ plan: planOf(spec("a"), spec("b", "reasoning", ["a"])) });
  const result = await run();
  expect(model.requests.map(({ name }) => name)).toEqual(["plan", "a", "b", "report"]);
  expect(model.of("b")[0].text).toContain("Result of a.");
  expect(JSON.parse(read("run.json"))).toEqual(result);
  expect(result.usage.inputTokens + result.usage.outputTokens).toBe(model.billed);
  expect(read("plan.md")).toMatch(/\*\*b\*\* \(reasoning, done\)/);
  expect(read("knowledge.md")).toContain("Result of b.");
  for (const file of ["start.json", "events.jsonl", "checkpoints.sqlite"]) expect(read(file)).not.toContain(KEY);
});

test("an input file named in needs costs no second call", async () => {
  const plan = [planOf(spec("a", "file", ["a.txt"]), spec("b", "file", ["inputs/a.txt", "a"]))];
  const { run, dir } = await harness({ plan }, {}, { "a.txt": "x" });
  expect((await run({ inputs: [join(dir, "a.txt")] })).steps).toMatchObject([{ needs: [] }, { needs: ["a"] }]);
});

test("a small window is offered fewer fields, and words in each are not taken for a glob", async () => {
  const plan = [planOf(spec("a", "file", [], { each: "every carrier" }))];
  const { run, model } = await harness({ plan }, { contextWindow: 8192 });
  expect(statuses(await run())).toEqual({ a: "done" });
  expect(JSON.stringify(model.of("plan")[0].body)).not.toMatch(/toolkits/i);
});

test("an invalid plan goes back with the reason, three times at most", async () => {
  const plan = [
    planOf(spec("hen", "file", ["egg"]), spec("egg", "file", ["hen"])),
    planOf(spec("a", "file", ["ghost"])),
    planOf(spec("../a")),
    planOf(spec("a", "cook")),
  ];
  const { run, model } = await harness({ plan });
  const result = await run();
  const told = model.of("plan").map(({ body }) => body.messages.at(-1).content);
  expect(told.slice(1)).toEqual(
    [/hen → egg → hen/, /"ghost"/, /needs an id/].map((text) => expect.stringMatching(text)),
  );
  expect(result).toMatchObject({ status: "failed", report: expect.stringMatching(/cook/) });
});

test("the planner's and the writer's language is the goal's, unless one is set", async () => {
  const { run, model } = await harness({ plan: planOf(spec("a")) });
  await run();
  await run({ id: "s" }, { settings: { language: "Portuguese" } });
  for (const phase of ["plan", "report"]) {
    expect(model.of(phase).map(({ text }) => text.includes("Portuguese"))).toEqual([false, true]);
  }
});

test("a failing step is tried again with its lesson, then blocked, and spares the other branches", async () => {
  const { run, model, calls } = await harness({
    plan: planOf(spec("tides"), spec("b"), spec("c", "file", ["tides"])),
    tides: giveUp("The gauge is offline."),
  });
  const result = await run();
  expect(calls("tides", "c", "update")).toEqual([3, 0, 1]);
  expect(model.of("tides")[1].text).toContain("The gauge is offline.");
  expect(statuses(result)).toEqual({ tides: "blocked", b: "done", c: "dropped" });
  expect(result.status).toBe("partial");
  expect(result.report).toMatch(/tides.*blocked.*gauge/);
});

test("a step that says trying again is useless is tried once, and a run with nothing done has failed", async () => {
  const { run, calls } = await harness({ plan: planOf(spec("a")), a: [giveUp("No such year.", { retry: false })] });
  expect(await run()).toMatchObject({ status: "failed", report: expect.stringContaining("No such year.") });
  expect(calls("report")).toEqual([0]);
});

test("a replacement takes a blocked step's dependents, in one continuing conversation", async () => {
  const after = spec("c", "file", ["b"]);
  const { run, model, calls } = await harness(
    {
      plan: planOf(spec("a"), spec("b", "file", ["a"]), after),
      update: [
        updateOf(spec("second", "file", ["a"], { replaces: "b" }), after),
        updateOf(spec("third", "file", ["a"], { replaces: "second" }), after),
      ],
      b: giveUp("First dead end."),
      second: giveUp("Second dead end."),
    },
    { attempts: 1 },
  );
  const result = await run();
  expect(statuses(result)).toEqual({ a: "done", b: "dropped", c: "done", second: "dropped", third: "done" });
  expect(result.status).toBe("done");
  expect(calls("a")).toEqual([1]);
  expect(model.of("c")[0].text).toContain("Result of third.");
  expect(model.of("update")[1].text).toMatch(/First dead end\.[\s\S]*Second dead end\./);
});

test("a step and the writer can each ask for more work", async () => {
  const { run, model } = await harness({
    plan: planOf(spec("a")),
    update: [updateOf(spec("b")), updateOf(spec("c"))],
    a: finish("Half.", { replan: "There is a second ledger." }),
    report: [use("reopen_plan", { reason: "The totals are missing." }), say("Complete.")],
  });
  expect(statuses(await run())).toEqual({ a: "done", b: "done", c: "done" });
  expect(model.of("update")[0].text).toContain("second ledger");
  expect(model.of("update")[1].text).toContain("totals are missing");
});

test("a planner that never stops replanning gets 20 updates", async () => {
  const { run, calls } = await harness(
    {
      plan: planOf(spec("s0")),
      update: (_, n) => updateOf(spec(`s${n + 1}`, "file", [], { replaces: `s${n}` })),
      step: giveUp("No luck."),
    },
    { attempts: 1 },
  );
  const result = await run();
  expect([result.status, ...calls("update")]).toEqual(["failed", 20]);
  expect(codes(result)).toContain("no-update");
});

test("an update that cannot be had leaves the plan as it is", async () => {
  const { run } = await harness(
    { plan: planOf(spec("a"), spec("b")), a: giveUp("No."), update: say("I would rather not.") },
    { attempts: 1, concurrency: 1 },
  );
  const result = await run();
  expect([result.status, statuses(result)]).toEqual(["partial", { a: "blocked", b: "done" }]);
  expect(codes(result)).toContain("no-update");
});

test("a failed step that the planner never replaces keeps the run from being done", async () => {
  const { run } = await harness(
    { plan: planOf(spec("a")), a: giveUp("No."), update: updateOf(spec("other")) },
    { attempts: 1 },
  );
  const result = await run();
  expect([result.status, statuses(result)]).toEqual(["partial", { a: "blocked", other: "done" }]);
});

test("--mode react runs one sub planner with no plan", async () => {
  const { run, model } = await harness({}, { mode: "react", kind: "reasoning" });
  expect((await run({ goal: "Add them up." })).steps).toMatchObject([{ kind: "reasoning", task: "Add them up." }]);
  expect(model.requests.map(({ phase }) => phase)).toEqual(["step", "report"]);
});

test("each revision is kept with its reason, and the hook hears it before it runs", async () => {
  const heard = [];
  const { run, model, read } = await harness(
    { plan: planOf(spec("a")), a: finish("Half.", { replan: "More." }), update: updateOf(spec("b")) },
    { onPlanChange: ({ revision }) => heard.push([revision, model.requests.at(-1).name]) },
  );
  await run();
  expect(heard).toEqual([
    [1, "plan"],
    [2, "update"],
  ]);
  expect(JSON.parse(read("plans/2.json")).reason).toContain("More.");
});

test("a very long goal reaches the planner as its start and its end, and a step whole", async () => {
  const goal = `Read this. ${"Some pasted words. ".repeat(10_000)}Who wrote it?`;
  const { run, model } = await harness({ plan: planOf(spec("a")) });
  await run({ goal });
  expect(model.of("plan")[0].tokens).toBeLessThan(32_000);
  expect(model.of("plan")[0].text).toMatch(/Read this\..*Who wrote it\?/s);
  expect(model.of("a")[0].text).toContain(goal);
});

test("a cap that is reached before any step is the only trouble that the report names", async () => {
  const { run } = await harness({}, { maxTokens: 100 });
  const result = await run({ plan: { steps: [spec("a")] } });
  expect(new Set(codes(result))).toEqual(new Set(["budget", "unfinished-step", "no-evidence"]));
});

test("a model given for a misspelt role is warned of", async () => {
  const { run } = await harness({ plan: say("Hello.") }, { roleModel: ["writter=large", "code=large"] });
  expect((await run()).warnings).toEqual([{ code: "unknown-role", message: expect.stringMatching(/writter.*writer/) }]);
});

test("of many inputs, a step is told those that its task names, a few more, and how to find the rest", async () => {
  const files = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`docs/note-${n + 10}.md`, "Text."]));
  const step = spec("a", "file", [], { task: "Compare note-57.md with the others." });
  const { run, model, dir } = await harness({ plan: planOf(step) }, {}, files);
  await run({ inputs: [join(dir, "docs")] });
  const { text } = model.of("a")[0];
  expect(text.match(/(?<=inputs\/docs\/note-)\d+/g)).toEqual(["57", "10", "11", "12"]);
  expect(text).toMatch(/46 more.*file_search/);
});

test.each([
  [16_384, { parallel_tool_calls: false }, 5],
  [16_385, { tool_choice: "required" }, 6],
])("with a window of %i, a step is sent %j and a search shows %i passages", async (contextWindow, rules, shown) => {
  const files = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`docs/${n}.md`, `Mill ${n} grinds rye.`]));
  const a = [use("file_search", { query: "rye" }), finish()];
  const { run, model, dir } = await harness({ plan: planOf(spec("a")), a }, { contextWindow }, files);
  await run({ inputs: [join(dir, "docs")] });
  const { tool_choice, parallel_tool_calls } = model.of("a")[0].body;
  expect({ tool_choice, parallel_tool_calls }).toEqual(rules);
  expect(model.results("a")[0].match(/grinds rye/g)).toHaveLength(shown);
});

test("a small planner whose printed plan is half right is told the fault, and held to the schema", async () => {
  const half = say('{"steps": [{"id": "a", "kind": "file", "task": "Read."}, {"needs": ["x"]}]}');
  const { run, model } = await harness({ plan: [half, planOf(spec("a"))] }, { contextWindow: 16_384 });
  expect(statuses(await run())).toEqual({ a: "done" });
  expect(model.of("plan").map(({ body }) => "response_format" in body)).toEqual([false, true]);
  expect(model.of("plan")[1].text).toContain("steps.1.task");
});

test.each([
  [16_384, /80 words at most.*language of the goal\.$/s],
  [128_000, /900 words at most.*language of the goal\.$/s],
])("a writer with a window of %i is last told %s", async (contextWindow, told) => {
  const { run, model } = await harness({ plan: planOf(spec("a")) }, { contextWindow });
  await run();
  expect(model.of("report")[0].text).toMatch(told);
});

test("a small writer's faults are marked, and it is not asked to mend them", async () => {
  const script = { plan: planOf(spec("a")), report: [say("There are 731 mills.")] };
  const { run, model } = await harness(script, { contextWindow: 16_384 });
  expect((await run()).report).toMatch(/^There are 731.*\[unverified]/);
  expect(model.of("report")).toHaveLength(1);
});
