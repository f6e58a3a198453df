import { checkDraft } from "../evidence/check.js";
import { warningsOf } from "../evidence/draft/inspect.js";
import { type Span, spansWithin } from "../evidence/language.js";
import { Conversation } from "../model/conversation.js";
import { profileFor, promptsFor } from "../model/profile.js";
import { Overflow } from "../model/types.js";
import { CapReached } from "../run/errors.js";
import { sha256 } from "../run/files.js";
import { showMessages } from "../run/from-user.js";
import { shorten } from "../run/output.js";
import type { Evidence, Warning } from "../run/result.js";
import type { Run } from "../run/run.js";
import { paragraphs } from "../run/text.js";
import { knowledgeWithin } from "./knowledge.js";
import { statesLength } from "./length.js";
import { type Notes, noteOf, quoteLine, showNotes } from "./notes.js";
import { type Outline, outlineOf, sectionText } from "./outline.js";
import { previewTables } from "./previews.js";
import { sanitizeMarkdown } from "./sanitize.js";
import { tidied } from "./tidy.js";
import { clip, clipEach, sizeOf, takeWhole, WRITER, writerBudget } from "./token-budget.js";
import type { StepReport } from "./types.js";
import { briefBudget, hasTitleOf, revise, type WritingJob, type WrittenText, writeText } from "./writer.js";

const SECTIONS = { quick: 0, normal: 5, deep: 8 };
const SECTION_WORDS = { quick: 100, normal: 300, deep: 833 };
const TRIES = 4;
/** The most that the earlier report may take of the room that it shares with the notes. */
const EARLIER_SHARE = 0.7;

export interface DraftInput {
  steps: StepReport[];
  evidence: Evidence[];
  /** The limits of the run that code has found. */
  limits: Warning[];
  mayReopen: boolean;
  /** What the user told the run while it worked. */
  messages?: string[];
  /** The report as a plan's only step wrote it. The writer is then needed only to mend it. */
  drafted?: string;
  /** In a follow-up: the goal before it, and that report's text without marks. */
  earlier?: { goal: string; text: string };
}

interface Draft extends WrittenText {
  /** Why the writer saw only part of the notes. */
  capped?: string;
  /** It is a version of the earlier report, and no answer of its own. */
  revised?: boolean;
  /** The writer saw only the start of the earlier report. */
  sawPart?: boolean;
}

type Drafted = Draft | { reopen: string };

/** `task` is what the writer is told last, and `topic` says which quotes are needed most. */
type JobFor = (task: string, topic?: string, before?: string) => WritingJob;

/**
 * The writer's checked and repaired draft. It is stored, because its prompts shrink as the budget is spent: a resume
 * would otherwise pay again, and for a poorer draft.
 */
export async function draftReport(run: Run, input: DraftInput): Promise<Drafted> {
  const file = `replies/draft-${sha256(JSON.stringify([input, run.settings]))}.json`;
  const stored = run.folder.readJson<Drafted>(file);
  if (stored && "text" in stored) run.emit({ type: "report-text", text: stored.text, restart: true });
  if (stored) return stored;
  const drafted = await draftToFit(run, input);
  run.folder.writeJson(file, drafted);
  return drafted;
}

/** A request too large for the window or the budget is built again smaller. */
async function draftToFit(run: Run, input: DraftInput): Promise<Drafted> {
  for (let share = 1, tries = 1; ; tries++) {
    const tokenBudget = writerBudget(run);
    try {
      return await draftWithin(run, input, share);
    } catch (error) {
      if (tries === TRIES || !(error instanceof Overflow || error instanceof CapReached)) throw error;
      if (writerBudget(run) >= tokenBudget) share /= 2;
    }
  }
}

async function draftWithin(run: Run, input: DraftInput, share: number): Promise<Drafted> {
  const { steps, evidence, mayReopen, earlier } = input;
  const { depth } = run.settings;
  const sections = SECTIONS[depth];
  const { words, repairs } = profileFor(run, WRITER);
  const whole = promptsFor(run, WRITER).render("report#whole", { words: words[depth], stated: statesLength(run.goal) });
  const roomBeside = (task: string): number =>
    briefBudget(run, mayReopen) * share - sizeOf(renderBrief(run, input, task, share));
  const shown = earlier && clip(earlier.text, roomBeside(whole) * EARLIER_SHARE);
  const sawPart = shown !== earlier?.text;
  const orRevise = (task: string): string =>
    earlier
      ? run.prompts.render("report#revise", { goal: shorten(earlier.goal, 600), shown, sawPart, repairs, task })
      : task;
  const notesBudget = (): number => roomBeside(orRevise(whole));
  const tables = previewTables(run, steps, notesBudget() / 8);
  const known = await knowledgeWithin(run, steps, notesBudget() - sizeOf(tables));
  const notes = { ...known, blocks: [...known.blocks, ...tables] };
  const jobFor: JobFor = (asked, topic = "", before = "") => ({
    mayReopen: mayReopen && !before,
    before,
    earlier: before ? undefined : earlier?.text,
    conversation: new Conversation(run, ["report", input, asked, before]),
    brief: (tokens, draft) => {
      const task = before || draft ? asked : orRevise(asked);
      const tokenBudget = Math.min(tokens, briefBudget(run, mayReopen) * share);
      const text = showNotes(notes, tokenBudget - sizeOf(renderBrief(run, input, task, share)), topic + draft);
      return clip(renderBrief(run, input, task, share, text), tokens);
    },
  });
  if (input.drafted) {
    run.emit({ type: "report-text", text: input.drafted, restart: true });
    return repair(run, jobFor(run.prompts.render("report#drafted")), { text: input.drafted, cut: false }, evidence);
  }
  const fresh = evidence.filter(({ id }) => !id.includes(":")).map(({ id }) => id);
  // Writing by section costs many times more, so it is not tried when the budget is already short.
  const mayDivide = sections > 0 && share === 1 && !notes.capped && (!earlier || fresh.length > 0);
  const bySection = mayDivide && !quotesFit(notes, notesBudget());
  const task = bySection ? run.prompts.render("report#outline", { sections }) : whole;
  const job = jobFor(task, earlier && `${run.goal} ${fresh.join(" ")} `);
  const first = await writeText(run, job);
  if ("reopen" in first) return first;
  const { missed } = first;
  const revised = earlier && (missed !== undefined || hasTitleOf(earlier.text, first.text));
  const outline = bySection && !revised ? outlineOf(first.text, sections * 2) : undefined;
  if (!outline) return { ...(await repair(run, job, first, evidence)), capped: notes.capped, missed, revised, sawPart };
  const { text } = await repair(run, job, { text: outline.opening, cut: false }, evidence);
  return writeSections(run, { ...outline, opening: outlineOf(text, 1)?.opening ?? text }, jobFor, evidence);
}

/** One after another, so that the report streams in order. */
async function writeSections(run: Run, outline: Outline, jobFor: JobFor, evidence: Evidence[]): Promise<Drafted> {
  const parts = [outline.opening, ...outline.sections.map(({ plan }) => `## ${plan.trim()}`)];
  const shown = clipEach(parts, briefBudget(run, false) / 5).join("\n\n");
  const words = SECTION_WORDS[run.settings.depth];
  let [text, cut] = [outline.opening, false];
  for (const { heading, plan } of outline.sections) {
    const task = run.prompts.render("report#section", {
      outline: shown,
      heading,
      words,
      stated: statesLength(run.goal),
    });
    const job = jobFor(task, plan, `${text}\n\n## ${heading}\n\n`);
    const written = await writeText(run, job);
    if ("reopen" in written) return written;
    const fixed = await repair(run, job, { ...written, text: sectionText(written.text, heading) }, evidence);
    text = job.before + sectionText(fixed.text, heading);
    cut ||= fixed.cut;
  }
  return { text: text.trim(), cut };
}

function quotesFit(notes: Notes, tokens: number): boolean {
  const shown = showNotes(notes, tokens);
  return notes.evidence.every((entry) => shown.includes(quoteLine(entry)));
}

/** The goal and the list of problems each get a fixed share of the token budget, however long they are. */
function renderBrief(
  run: Run,
  { steps, evidence, limits, messages }: DraftInput,
  task: string,
  share: number,
  notes = "",
): string {
  const tokenBudget = briefBudget(run, true) * share;
  const failed = steps.filter(({ status, summary }) => status !== "done" && summary);
  const trouble = [
    ...limits.map(({ message }) => `- ${message}`),
    ...failed.map((step) => noteOf({ ...step, evidence: [] })),
  ];
  const listed = trouble.slice(0, Math.max(2, tokenBudget / 200));
  const [prompts, example] = [promptsFor(run, WRITER), evidence[0]?.id ?? ""];
  const brief = prompts.render("report#brief", {
    goal: clip(run.goal, tokenBudget / 4),
    date: run.started.slice(0, 10),
    notes,
    trouble: clipEach(listed, tokenBudget / 8).join("\n"),
    untold: trouble.length - listed.length,
    task,
    example,
    citing: prompts.render("report#citing", { example }),
    language: run.settings.language ?? "",
  });
  return paragraphs(showMessages(run, messages), brief);
}

/**
 * One round of repair. The first draft is kept if the second is worse, or too short to be the whole text. A claim that
 * stands as it did in the earlier report keeps its words, and its mark.
 */
async function repair(run: Run, job: WritingJob, draft: WrittenText, evidence: Evidence[]): Promise<WrittenText> {
  if (!profileFor(run, WRITER).repairs) return draft;
  const unjudged: number[] = [];
  const problemsIn = async (text: string): Promise<Warning[]> => {
    const { markdown } = await sanitizeMarkdown(tidied(text), run.workspace);
    const { faults, claims, unchecked } = await checkDraft(run, markdown, evidence, job.before);
    unjudged.push(unchecked.length);
    const isKept = ({ start, end }: Span): boolean => job.earlier?.includes(markdown.slice(start, end).trim()) ?? false;
    return warningsOf(faults.filter(({ at }) => !spansWithin(claims, { start: at - 1, end: at }).some(isKept)));
  };
  const problems = await problemsIn(draft.text);
  if (problems.length === 0) return draft;
  const lines = problems.map(({ message }) => `- ${message}`);
  const faults = takeWhole(lines, writerBudget(run) / 4).join("\n");
  const second = await revise(run, job, {
    draft: draft.text,
    request: run.prompts.render("report#repair", { faults }),
  });
  if (!second || (second.cut && !draft.cut) || second.text.length < draft.text.length / 3 - 100) return draft;
  const left = await problemsIn(second.text);
  // New words that nobody judged must not take a doubted claim's mark away.
  const [before = 0, after = 0] = unjudged;
  const hidesDoubt = after > before && problems.some(({ code }) => code === "unsupported-claim");
  return left.length <= problems.length && !hidesDoubt
    ? { ...second, cut: second.cut || (draft.cut && second.text.endsWith(draft.text.slice(-20))) }
    : draft;
}
