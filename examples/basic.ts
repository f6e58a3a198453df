// A goal and some files go in, and a report comes out.
import { createSuperPlanner } from "superplanner";

const [goal = "Which carrier was late most often?", ...given] = process.argv.slice(2);
const inputs = given.length ? given : ["examples/demo/shipments.csv", "examples/demo/delivery-terms.md"];

const planner = createSuperPlanner({ maxTokens: 300_000 });
const result = await planner.invoke({ goal, inputs });

console.log(result.report);
for (const { code, message } of result.warnings) console.error(`${code}: ${message}`);
if (result.status !== "done") process.exitCode = 1;
