import { existsSync, readdirSync } from "node:fs";
import { basename } from "node:path";
import { INHERITED_FILE } from "../evidence/goals.js";
import { hashesOf } from "../evidence/manifest.js";
import { readVerdicts } from "../evidence/verdicts.js";
import { isLocalModel } from "../model/local/source.js";
import { EXCHANGES } from "../model/replay/exchanges.js";
import { LocalNames } from "../model/replay/portable.js";
import { type Exchange, RECORDING, type Recording, saidSchema } from "../model/replay/recording.js";
import { outcomeIn, stepsIn, turnsIn } from "../model/replay/turns.js";
import type { Reply } from "../model/types.js";
import { freshSpec, readRevisions } from "../plan/history.js";
import { findReportParts } from "../report/export/parts.js";
import type { Layer } from "../run/config.js";
import { UsageError } from "../run/errors.js";
import type { RunEvent } from "../run/events.js";
import { sha256 } from "../run/files.js";
import { type FolderReader, RunFolder } from "../run/folder.js";
import { instructionsIn } from "../run/from-user.js";
import { messagesIn } from "../run/inbox.js";
import { filesUnder } from "../run/inputs.js";
import { Questions } from "../run/questions.js";
import { readStart } from "../run/start.js";
import { readResult } from "../run/store.js";
import { SKILLS } from "../run/workspace.js";

/** The settings that shape a run's course. None widens what a tool may do, since a recording may be a stranger's. */
const COURSE = [
  ...["mode", "kind", "depth", "schedule", "replan", "summarize", "review", "concurrency", "maxTurns", "attempts"],
  ...["planDepth", "promptTokens", "contextWindow", "modelProfile", "checkClaims", "language"],
];

export function courseOf(settings: Layer): Layer {
  return Object.fromEntries(Object.entries(settings).filter(([name]) => COURSE.includes(name)));
}

/** Cuts a stored run down to what a replay needs. */
export async function recordingOf(folder: FolderReader): Promise<Recording> {
  const { id, usage, warnings } = readResult(folder);
  if (messagesIn(folder).length)
    throw new UsageError(`Run ${id} was given messages as it worked, so it has no replay.`);
  const { goal, started, today, settings } = readStart(folder);
  const events = folder.readLog<RunEvent>("events.jsonl");
  const names = new LocalNames(
    folder,
    events.flatMap((event) => (event.type === "run-start" ? event.dir : [])),
  );
  const parts = findReportParts(folder);
  const verdicts = [...readVerdicts(folder).values()];
  const evidence = stepsIn(folder).flatMap((step) => outcomeIn(folder, step)?.evidence ?? []);
  const outputs = evidence.flatMap(({ id, kind, quote, stored }) =>
    kind === "computed" ? [[`${id} ${quote}`, stored]] : [],
  );
  const models = [...(folder.readJson<Recording>(RECORDING)?.models ?? []), ...Object.keys(usage.byModel ?? {})];
  const isEmbedded = isLocalModel(String(settings.model)) && settings.contextWindow === undefined;
  const exchanges = folder.readLog<Exchange>(EXCHANGES);
  return names.hide<Recording>({
    format: 1,
    run: id,
    models: models.map((name) => basename(name)),
    started: today ?? started,
    goal,
    given: await givenTo(folder),
    settings: { ...(isEmbedded && { modelProfile: "small" }), ...courseOf(settings) },
    answers: Object.fromEntries(new Questions({ folder: new RunFolder(folder.dir), emit: () => {} }).answers),
    ...stepsOf(folder, events, names),
    exchanges: [
      ...exchanges,
      ...impliedExchanges(folder).filter(({ phase }) => !exchanges.some((one) => one.phase === phase)),
    ],
    verdicts,
    outputs: Object.fromEntries(outputs),
    judgedAll: verdicts.length > 0 && !warnings.some(({ code }) => code === "unchecked-claims"),
    prose: parts?.prose,
  });
}

/** Hashes of what a run's replies rest on, besides its goal and its tools' results. */
export async function givenTo(folder: FolderReader): Promise<Record<string, string>> {
  const { plan, schema } = readStart(folder);
  const earlier = folder.readJson<{ text?: string; report: string }>(INHERITED_FILE);
  const texts = {
    "the text of the standing instructions": instructionsIn(folder),
    "the plan file": plan && [plan.text, plan.set ?? []],
    "the schema": schema,
    "the report that it follows": earlier && new LocalNames(folder).hide(earlier.text ?? earlier.report),
  };
  const files = ["inputs", SKILLS].flatMap((path) => filesUnder(folder.path("workspace"), path));
  const hashes = Object.entries(texts).flatMap(([name, text]) => (text ? [[name, sha256(JSON.stringify(text))]] : []));
  return { ...(await hashesOf(folder, files)), ...Object.fromEntries(hashes) };
}

function stepsOf(folder: FolderReader, events: RunEvent[], names: LocalNames): Pick<Recording, "steps" | "ends"> {
  const ends: string[] = [];
  const endsBefore = new Map<string, number>();
  for (const event of events) {
    if (event.type === "tool-start") endsBefore.set(`${event.step} ${event.call}`, ends.length);
    if (event.type !== "step-end") continue;
    endsBefore.set(event.step, ends.length);
    ends.push(event.step);
  }
  const steps = stepsIn(folder).map((step) => {
    const turns = turnsIn(folder, step, names).map((turn, at, all) => {
      const call = "calls" in turn.said ? turn.said.calls[0]?.id : undefined;
      return { ...turn, after: endsBefore.get(at === all.length - 1 ? step : `${step} ${call}`) };
    });
    return [step, turns];
  });
  return { steps: Object.fromEntries(steps), ends };
}

/** The first release logged no replies outside the steps, and a rerun asks for no plan. Plans and drafts stand for them. */
function impliedExchanges(folder: FolderReader): Exchange[] {
  const [first, ...later] = readRevisions(folder);
  const text = (phase: string, content: string): Exchange => ({ phase, said: { content, calls: [] } });
  if (!first) {
    const answer = findReportParts(folder)?.body;
    // The planner is asked twice before it may answer without reading the inputs.
    return answer ? [text("plan", answer), text("plan", answer)] : [];
  }
  const call = { id: "plan", name: "create_plan", args: { ...freshSpec(first) } };
  const updates = later.flatMap(
    ({ turn = [] }) => turn.findLast((one): one is Reply => one.role === "assistant") ?? [],
  );
  const isOld = findReportParts(folder)?.prose === undefined;
  const kept = isOld && existsSync(folder.path("replies")) ? readdirSync(folder.path("replies")) : [];
  const drafts = kept.flatMap((name) =>
    name.startsWith("draft-") ? (folder.readJson<{ text?: string }>(`replies/${name}`)?.text ?? []) : [],
  );
  return [
    { phase: "plan", said: { content: "", calls: [call] } },
    ...updates.map((reply) => ({ phase: "update", said: saidSchema.parse(reply) })),
    // Of several drafts, nothing tells which was the last.
    ...(drafts.length === 1 ? drafts.map((draft) => text("report", draft)) : []),
  ];
}
