// A typed object beside the report. Its figures are checked against the evidence too.
import { createSuperPlanner } from "superplanner";
import { z } from "zod";

const planner = createSuperPlanner({
  schema: z.object({ carrier: z.string(), lateShipments: z.number().int() }),
});

const { data, warnings } = await planner.invoke({
  goal: "Which carrier was late most often, and how many times?",
  inputs: ["examples/demo/shipments.csv", "examples/demo/delivery-terms.md"],
});

if (!data) throw new Error(warnings.map(({ message }) => message).join("\n"));
console.log(`${data.carrier} was late ${data.lateShipments} times.`);
