import PQueue from "p-queue";
import { z } from "zod";
import { askOnce, promptBudget } from "../model/ask.js";
import { openReplay, type Replay } from "../model/replay/replay.js";
import { parametersOf } from "../model/spec.js";
import { estimateTokens } from "../model/tokens.js";
import { type ModelRequest, Overflow, Refused } from "../model/types.js";
import { CapReached, isDiskFull, Pause, UsageError } from "../run/errors.js";
import { shorten } from "../run/output.js";
import type { Evidence } from "../run/result.js";
import type { Run } from "../run/run.js";
import { DISK_FULL } from "../run/spare-space.js";
import { passagesFor } from "./checker-passages.js";
import { allGoals } from "./goals.js";
import { keyOf, openVerdicts, type Statement, verdictEntrySchema, verdictSchema } from "./verdicts.js";

const CHECKER = "checker";
const TOOL = "judge_claims";
/** A model judges more carefully with less before it, and batches run side by side. */
const [BATCH_CLAIMS, BATCH_TOKENS] = [40, 16_000];

const entrySchema = z.object({ id: z.coerce.number(), verdict: verdictSchema, reason: z.string().nullish() });
const toolSchema = z.object({
  verdicts: z.array(z.object({ id: z.int(), verdict: verdictSchema, reason: z.string().optional() })),
});

/**
 * Has a model judge each statement that has no verdict yet, and stores the verdicts. Those without a citation are
 * judged against the `report`, and the grids' values among its evidence. It throws only what stops the run; any other
 * failure leaves them unjudged.
 */
export async function judge(run: Run, statements: Statement[], report: string, evidence: Evidence[]): Promise<void> {
  const verdicts = run.use(openVerdicts);
  const fresh = statements.filter(({ key }) => !verdicts.has(key) && !verdicts.asked.has(key));
  const open = [...new Map(fresh.map((statement) => [statement.key, statement])).values()];
  if (!open.length) return;
  for (const { key } of open) verdicts.asked.add(key);
  run.emit({ type: "phase", phase: "check" });
  const replay = run.use(openReplay);
  if (replay) return takeStoredVerdicts(run, replay, open);
  const batches = new Batches(
    run,
    statements,
    report,
    evidence.filter(({ column }) => column),
  );
  const queue = new PQueue({ concurrency: run.settings.concurrency });
  const ends = await Promise.allSettled(
    batches.of(open).map((batch) => queue.add(() => judgeBatch(run, batches, batch))),
  );
  const stopped = ends.find((end) => end.status === "rejected");
  if (stopped) throw stopped.reason;
}

/** A stored verdict goes by its key, and so only to the same words on the same evidence. */
function takeStoredVerdicts(run: Run, replay: Replay, statements: Statement[]): void {
  replay.assertOnCourse();
  const verdicts = run.use(openVerdicts);
  const stored = new Map(
    z
      .array(verdictEntrySchema)
      .parse(replay.recording.verdicts)
      .map((one) => [one.key, one]),
  );
  for (const { key, text, claim } of statements) {
    const verdict = stored.get(
      keyOf(
        text,
        claim.cited.map((entry) => replay.asRecorded(entry)),
      ),
    );
    if (verdict) verdicts.add({ ...verdict, key });
    else if (replay.recording.judgedAll)
      throw replay.depart(`no verdict is stored for “${shorten(text, 130)}” with the sources that it now cites.`);
    else verdicts.failure = new Error("The replayed run holds no verdict.");
  }
}

/** What a reply leaves out is asked for once more, and a batch that is too large is asked for in halves. */
async function judgeBatch(run: Run, batches: Batches, batch: Statement[], isRetry = false): Promise<void> {
  const verdicts = run.use(openVerdicts);
  if (verdicts.failure instanceof Pause || verdicts.failure instanceof UsageError) return;
  try {
    const { calls } = await askOnce(run, batches.requestFor(batch, isRetry));
    const given = calls.flatMap(({ name, args, fault }) =>
      name === TOOL && !fault && Array.isArray(args.verdicts) ? args.verdicts : [],
    );
    for (const { id, verdict, reason } of given.flatMap((entry) => entrySchema.safeParse(entry).data ?? [])) {
      const statement = batch[id - 1];
      if (statement)
        verdicts.add({
          key: statement.key,
          verdict,
          reason: reason || undefined,
          cited: statement.claim.cited.length > 0,
        });
    }
    const left = batch.filter(({ key }) => !verdicts.has(key));
    if (left.length && !isRetry) await judgeBatch(run, batches, left, true);
  } catch (error) {
    const half = Math.ceil(batch.length / 2);
    if (
      (error instanceof Overflow || error instanceof CapReached) &&
      batch.length > 1 &&
      !(verdicts.failure instanceof CapReached)
    ) {
      for (const part of [batch.slice(0, half), batch.slice(half)]) await judgeBatch(run, batches, part, isRetry);
      return;
    }
    const isOwn = [Refused, CapReached, Pause, UsageError].some((kind) => error instanceof kind);
    if (!(error instanceof Error) || !isOwn || run.signal.aborted || isDiskFull(error) || error.message === DISK_FULL)
      throw error;
    verdicts.failure = error;
  }
}

/** Builds the checker's requests. They hold the report's words and its sources', and nothing that a step said. */
class Batches {
  readonly #passages = new Map<Evidence, string>();
  /** The evidence of each paragraph, for its sentences that cite none themselves. */
  readonly #near = new Map<object, Evidence[]>();
  readonly #tokens: number;

  constructor(
    private readonly run: Run,
    private readonly all: Statement[],
    private readonly report: string,
    private readonly cells: Evidence[],
  ) {
    for (const { claim } of all)
      this.#near.set(claim.block, [...(this.#near.get(claim.block) ?? []), ...claim.cited].slice(0, 12));
    this.#tokens = Math.min(BATCH_TOKENS, promptBudget(run, CHECKER) * 0.6);
    const cited = all.flatMap(({ claim }) => claim.cited);
    for (const [entry, text] of passagesFor(run, cited, this.#tokens / 2)) this.#passages.set(entry, asText(text));
  }

  of(statements: Statement[]): Statement[][] {
    const batches: Statement[][] = [];
    // Even batches, since each one that holds an uncited claim repeats the report.
    const size = Math.ceil(statements.length / Math.ceil(statements.length / BATCH_CLAIMS));
    let [shown, tokens] = [new Set<string>(), Infinity];
    for (const statement of statements) {
      const passages = [...new Set(this.#evidenceOf(statement).map((entry) => this.#passageOf(entry)))];
      const cost = (): number => estimateTokens([statement.text, ...passages.filter((one) => !shown.has(one))].join());
      if (tokens + cost() > this.#tokens || batches.at(-1)?.length === size) {
        [shown, tokens] = [new Set(), 0];
        batches.push([]);
      }
      tokens += cost();
      for (const passage of passages) shown.add(passage);
      batches.at(-1)?.push(statement);
    }
    return batches;
  }

  requestFor(batch: Statement[], isRetry: boolean): ModelRequest {
    const { prompts, goal, folder, started } = this.run;
    const evidence = batch.flatMap((statement) => this.#evidenceOf(statement));
    const passages = [...new Set(evidence.map((entry) => this.#passageOf(entry)))];
    const name = (entry: Evidence): string => `P${passages.indexOf(this.#passageOf(entry)) + 1}`;
    // Characters stand in for tokens here, at a rate that errs low.
    const each = Math.floor((2 * this.#tokens) / Math.max(1, batch.length === 1 ? passages.length : 1));
    const isWhole =
      batch.length === this.all.length &&
      this.report.length < 1.5 * batch.reduce((sum, { text }) => sum + text.length, 200);
    const brief = prompts.render("check#brief", {
      goal: asText(shorten(allGoals(folder, goal), 1500)),
      date: started.slice(0, 10),
      report: isWhole ? "" : asText(this.#around(batch)),
      cells: batch.some(({ claim }) => !claim.cited.length) ? asText(this.#gridValues()) : "",
      passages: passages.map((text, at) => ({ id: `P${at + 1}`, text: text.slice(0, each) })),
      claims: batch.map(({ text, claim, unprinted }, at) => ({
        id: at + 1,
        text: asText(text),
        cites: [...new Set(claim.cited.map(name))].join(", "),
        unprinted: asText([...new Set(unprinted)].join("; ")),
      })),
      isRetry,
    });
    const messages: ModelRequest["messages"] = [
      { role: "system", content: prompts.render("check") },
      { role: "user", content: brief },
    ];
    const tool = { name: TOOL, description: prompts.render("check#tool"), parameters: parametersOf(toolSchema) };
    return { role: CHECKER, phase: "check", messages, tools: [tool], mustCall: true, strict: isRetry };
  }

  /** As much of the report as there is room for, around these statements. Those that all cite need little of it. */
  #around(batch: Statement[]): string {
    const room = Math.floor(
      batch.some(({ claim }) => !claim.cited.length) ? this.#tokens * 1.5 : Math.min(this.#tokens, 2000),
    );
    const at = Math.max(0, this.report.indexOf(batch[0]?.claim.words.trim().slice(0, 20) ?? ""));
    const start = Math.max(0, Math.min(at - room / 3, this.report.length - room));
    return `${start ? "…" : ""}${this.report.slice(start, start + room)}${start + room < this.report.length ? "…" : ""}`;
  }

  /** The report names a grid's file, and its reader sees the values there. */
  #gridValues(): string {
    const rows = new Map<string | undefined, string>();
    for (const { item, column, value } of this.cells) rows.set(item, `${rows.get(item) ?? item} | ${column}: ${value}`);
    const all = [...rows.values()].join("\n");
    return all.length > this.#tokens / 2 ? `${all.slice(0, all.lastIndexOf("\n", this.#tokens / 2) + 1)}…` : all;
  }

  #evidenceOf({ claim }: Statement): Evidence[] {
    return claim.cited.length ? claim.cited : (this.#near.get(claim.block) ?? []);
  }

  #passageOf(entry: Evidence): string {
    return this.#passages.get(entry) ?? asText(entry.quote);
  }
}

/** No source or report can close a tag of the request, or open one. */
function asText(text: string): string {
  return text.replace(/<(?=\s*[/\p{L}])/gu, "‹");
}
