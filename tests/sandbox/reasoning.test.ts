import fc from "fast-check";
import { expect, test } from "vitest";
import { ToolError } from "../../src/run/errors.js";
import { Evaluator } from "../../src/sandbox/calculator/evaluate.js";
import { reasoningCalculate } from "../../tools/reasoning/calculate.js";
import { reasoningThink } from "../../tools/reasoning/think.js";
import { httpError, say, scriptedEndpoint } from "../support/endpoint.js";
import { testRun, testStep } from "../support/run.js";
import { sourcesOf } from "./support.js";

const evaluator = new Evaluator();

test.each([
  ["2^2000 + 1", String(2n ** 2000n + 1n)],
  ["0.1 + 0.2", "0.3"],
  ["1/3 * 3", "1"],
  ["1e-30 + 1", "1.000000000000000000000000000001"],
  ["-1/8 + 0xff - 255", "-0.125"],
  ["[round(1250, -2), cbrt(-27/8), 2**10]", "[1300, -1.5, 1024]"],
  ["25!", "15511210043330985984000000"],
  ["combinations(100, 50)", "100891344545564193334812497256"],
  ["sqrt(10^100 / 4) / 8^(2/3)", `125${"0".repeat(47)}`],
  ["[round(2.675, 2), round(-2.5), mod(7^500, 13)]", `[2.68, -3, ${7n ** 500n % 13n}]`],
  ["isPrime(2^127 - 1)", "true"],
  ["1 + 10^-300 == 1", "false"],
  ["rate = 5%; 1000 * (1 + rate)^3", "1157.625"],
  ["f(x) = x^2; sum(map(1:10, f))", "385"],
  ["inv([1, 2; 3, 4])^2", "[[5.5, -2.5], [-3.75, 1.75]]"],
  ["1 lb to kg", "0.45359237 kg"],
  ["212 degF to degC", "100 degC"],
  ['date("2024-03-01") - date("2024-02-01")', "29 days"],
  ['date("2024-01-31") + 1 month', "2024-02-29"],
  ['date("2024-02-29") - 1 year', "2023-02-28"],
  ['date("2026-01-01T23:00-05:00") + 90 minutes', "2026-01-02T05:30:00Z"],
  ['weekday(date("2000-01-01") + 2 days)', "Monday"],
])("%s is exact", (expression, value) => {
  expect(evaluator.evaluate(expression)).toEqual({ value });
});

test.each([
  ["2/3", "2/3 ≈ 0.66666666666666666667"],
  ["-1 / (3 * 10^250)", "-3.33333333333333333333e-251"],
  ["sqrt(2)", "1.41421356237309504880168872421"],
  ["floor(2^0.5 * 10^20)", "141421356237309504880"],
  ["x = pi; pi = 3; x", "3.14159265358979323846264338328"],
  ["floor(ln(8) / ln(2))", "3"],
  ["sin(pi)", "0"],
  ["(1 + 1e-60) - cos(0)", "1e-60"],
  ["5 km to mile", "3.1068559611867 mile"],
  ["erf(1)", "0.84270079294971"],
  ["(1 + 2i)^2", "-3 + 4i"],
  ["2^(10^9)", "4.61297600116906939311611922104e+301029995"],
])("%s is said to be rounded", (expression, value) => {
  expect(evaluator.evaluate(expression)).toEqual({ value, note: expect.stringContaining("rounded") });
});

test.each([
  ["1 / 0", "divides by zero"],
  ["log(0)", "infinite"],
  ["2026-03-01 - 2026-01-01", "write a date as"],
  ['date("2026-02-30")', "is no date"],
  ["2 kg + 3 m", "Units do not match"],
  ["revenue * 2", "Undefined symbol revenue"],
  ["x = 2;", "semicolon"],
  ["5 * 2 = 10", "it is an equation"],
  ["2 * x = 80", "it is an equation"],
  ["mod(3^(10^8), 1000003)", "too large"],
  ["import({ pi: 3 }, { override: true })", "not available"],
  ['run = evaluate; run("1")', "not available"],
  ["sum(1,200, 3,400)", "a comma parts two numbers"],
  ["max(1,000)", "a comma parts two numbers"],
  ['createUnit("knot")', "not available"],
  ['cos.constructor("return 1")', "methods cannot"],
])("%s is refused with the cause", (expression, cause) => {
  expect(() => evaluator.evaluate(expression)).toThrow(cause);
});

test("arithmetic on long whole numbers agrees with BigInt", () => {
  const agrees = (a, b, c) => evaluator.evaluate(`(${a}) * (${b}) - (${c})`).value === String(a * b - c);
  fc.assert(fc.property(fc.bigInt(), fc.bigInt(), fc.bigInt(), agrees), { seed: 1 });
});

test("calculations at the same time each get their own answer, as a computed source", async () => {
  const step = testStep();
  const results = await Promise.all(
    ["x = 6; x * 7", "1/4"].map((expression) => reasoningCalculate.call({ expression }, step)),
  );
  expect(results).toEqual(["x = 6; x * 7 = 42", "1/4 = 0.25"]);
  expect(sourcesOf(step.run)[1]).toMatchObject({ kind: "computed", origin: "1/4", text: "1/4 = 0.25" });
  await expect(reasoningCalculate.call({ expression: "x" }, step)).rejects.toThrow("Undefined symbol x");
});

test.each([
  ["f(n) = n < 1 ? 1 : f(n - 1) + f(n - 1); f(23)", 1, "timed out"],
  ["size(zeros(9000, 9000))", 60, "256 MB"],
])("the calculator goes on after %s passes a limit", async (expression, calculateTimeout, cause) => {
  const step = testStep(testRun({ settings: { calculateTimeout } }));
  await expect(reasoningCalculate.call({ expression }, step)).rejects.toThrow(cause);
  const next = testStep(testRun({ shared: step.run.shared }));
  expect(await reasoningCalculate.call({ expression: "1 + 1" }, next)).toBe("1 + 1 = 2");
});

test("a thought is a lead and no source, and a refusal is the tool's error", async () => {
  const endpoint = await scriptedEndpoint({ tool: [say("It is 7."), httpError(400, "Against the policy.")] });
  const step = testStep(testRun({ env: endpoint.env, settings: { model: "scripted" } }));
  expect(await reasoningThink.call({ problem: "How many?" }, step)).toMatch(/^It is 7\.\n.*not a source/);
  expect(endpoint.requests[0]).toMatchObject({ step: "a", text: expect.stringContaining("How many?"), tools: [] });
  expect(sourcesOf(step.run)).toEqual([]);
  await expect(reasoningThink.call({ problem: "And now?" }, step)).rejects.toThrow(ToolError);
});
