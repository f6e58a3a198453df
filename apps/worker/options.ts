import { z } from "zod";

export const count = z.coerce.number().int().min(1);

export const workerOptions = z.object({
  maxRuns: count.default(16).describe("Runs at once in this process; more wait their turn"),
  lease: z.coerce.number().min(1).default(30).describe("Seconds of a worker's silence after which its runs are taken"),
});

export type WorkerOptions = z.infer<typeof workerOptions>;
