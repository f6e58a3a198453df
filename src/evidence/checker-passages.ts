import { type Evidence, OWN_WORK } from "../run/result.js";
import type { Run } from "../run/run.js";
import { surroundingsOf } from "./context.js";
import { type LocatedQuote, locateQuote } from "./locate.js";
import { openSourceLog } from "./source-log.js";

const CODE_SHOWN = 3000;
/** A grid's value is about one row, whereas a sentence may compare it with the rest of its table. */
const ROWS_BY_A_CELL = 2;
/** Quotes with so few characters between them would be shown with the same text, up to this length in all. */
const [NEIGHBOURING, SHARED_LENGTH] = [1000, 3000];

/** Quotes that are shown as one passage, and the text from the first to the last. */
interface Group {
  entries: [Evidence, ...Evidence[]];
  located?: LocatedQuote;
}

/** What the checker is shown for each of these quotes: where it stands, and the text around it. `room` is in characters. */
export function passagesFor(run: Run, evidence: Evidence[], room: number): Map<Evidence, string> {
  const sourceLog = run.use(openSourceLog);
  const alone = [...new Set(evidence)]
    .map((entry): Group => ({ entries: [entry], located: locateQuote(sourceLog, entry) }))
    .sort((a, b) => (a.located?.span.start ?? 0) - (b.located?.span.start ?? 0));
  const groups: Group[] = [];
  const latest = new Map<string, Group>();
  for (const group of alone) {
    const [{ origin, stored, context = "" }] = group.entries;
    const key = JSON.stringify([origin, stored, context.split("columns: ").at(-1)]);
    const earlier = latest.get(key);
    if (earlier && absorb(earlier, group, Math.min(room, SHARED_LENGTH))) continue;
    groups.push(group);
    latest.set(key, group);
  }
  return new Map(
    groups.flatMap((group) => {
      const passage = show(run, group);
      return group.entries.map((entry) => [entry, passage]);
    }),
  );
}

function absorb(group: Group, { entries, located }: Group, longest: number): boolean {
  if (!group.located || !located) return false;
  const { start, end } = group.located.span;
  if (located.span.start - end > NEIGHBOURING || located.span.end - start > longest) return false;
  // Each table needs the words above it, which may be all that tells it from its twin.
  const isInTable = entries[0].context?.includes("columns: ");
  if (isInTable && located.text.text.slice(start, located.span.end).includes("\n\n")) return false;
  group.entries.push(...entries);
  group.located = { ...located, span: { start, end: Math.max(end, located.span.end) } };
  return true;
}

function show({ prompts }: Run, { entries, located }: Group): string {
  const [{ kind, origin, quote, column, context = "" }] = entries;
  const text = located ? surroundingsOf(located, column ? ROWS_BY_A_CELL : undefined) : quote;
  const unsaid = context.split("; ").filter((part) => !text.includes(part.replace(/^columns: /, "")));
  const listed = (parts: unknown[]): string => [...new Set(parts)].filter(Boolean).join("; ");
  if (kind === "computed") {
    const about = listed([...entries.map(({ ownWork }) => ownWork && OWN_WORK[ownWork]), ...unsaid]);
    return prompts.render("check#passage", { source: "", code: origin.slice(0, CODE_SHOWN), about, text });
  }
  const places = entries.map(({ place }) => place);
  const source = listed([origin, kind === "web" && located?.source.title, ...places, ...unsaid]);
  return prompts.render("check#passage", { source, code: "", about: "", text });
}
