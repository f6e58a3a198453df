// Follows a run through its typed events. Ctrl-C cancels it; give the id that it prints to go on.
import { createSuperPlanner } from "superplanner";

const [resume] = process.argv.slice(2);
const inputs = ["examples/demo/shipments.csv", "examples/demo/delivery-terms.md"];
const input = resume ? { launch: { resume } } : { goal: "Which carrier was late most often?", inputs };

const stop = new AbortController();
process.once("SIGINT", () => stop.abort());

const stream = await createSuperPlanner().stream(input, { streamMode: ["custom", "values"], signal: stop.signal });
let [id, report] = ["", ""];
try {
  for await (const [mode, chunk] of stream) {
    if (mode === "values") report = chunk.report;
    else if (chunk.type === "run-start") id = chunk.run;
    else if (chunk.type === "plan") console.error(`${chunk.title}: ${chunk.steps.length} steps`);
    else if (chunk.type === "tool-start") console.error(`[${chunk.step}] ${chunk.tool}`);
    else if (chunk.type === "step-end") console.error(`[${chunk.step}] ${chunk.status}`);
    else if (chunk.type === "run-end") console.error(`The run is ${chunk.status}.`);
  }
  console.log(report);
} catch (error) {
  if (!stop.signal.aborted) throw error;
  console.error(`Cancelled. Finished work is kept in run ${id}`);
}
