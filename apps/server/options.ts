import { z } from "zod";
import { count, workerOptions } from "../worker/options.js";

/** Like a setting, each is a flag and a variable: `maxRuns` is `--max-runs` and `SUPERPLANNER_MAX_RUNS`. */
export const serveOptions = z.object({
  port: z.coerce.number().int().min(0).max(65_535).default(4747).describe("The port; 0 takes a free one"),
  host: z.string().min(1).default("127.0.0.1").describe("The address to listen on"),
  publicUrl: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("Where users reach this server, if by a name or through a proxy"),
  maxRuns: workerOptions.shape.maxRuns,
  maxQueue: count.default(1000).describe("Unfinished runs, past which new ones get a 429"),
  maxRate: count.default(1200).describe("Runs started or resumed a minute, past which they get a 429"),
  maxStreams: count.default(1000).describe("Open event streams, past which new ones get a 429"),
  maxUpload: z.coerce.number().positive().default(200).describe("Megabytes of files in one request"),
  maxFiles: count.default(1000).describe("Files in one request"),
});

export type ServeOptions = z.infer<typeof serveOptions>;
