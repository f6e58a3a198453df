import type { Evidence } from "../run/result.js";
import { codeUsedFor } from "./lineage.js";
import { figuresAt, type LocatedQuote } from "./locate.js";
import type { SourceLog } from "./source-log.js";

/** How far before and after a quote its output is read. */
const NEARBY_CHARS = 20_000;
const HUNK = /^(?:@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@|\d+(?:,\d+)?[acd]\d+(?:,\d+)?$)/;
const DIFF_LINE = /^(?:[-+ <>\\]|$|@@ |diff |index )/;
/** It tests something with a name, unlike `assert True`. */
const ASSERTION = /(?:^|["'])\s*(?:[\w.]+\.)?assert(?:[\w.]*!?\(| ).*?\b(?!true\b|not\b)[a-z_]/i;
const SHELL_ASSERTION = /(?:^|&&)\s*(?:test|\[\[?|cmp|diff|grep -q\w*|(?:\S+ -m )?(?:pytest|unittest)) [^|]*&&\s*$/;
const PRINT = /\b(?:print(?:f|ln)?!?|echo|puts|console\.log)[ (]/;
/** Code in which a failed assertion does not stop the program. */
const GOES_ON =
  /\bexcept(?: \(?(?:AssertionError|(?:Base)?Exception)\b.*)?:|\bfinally\b|\bconsole\.assert|python\S* -O/;

/**
 * Whether a quote is from a diff that a program made, or is a line that a program printed once its assertions had
 * passed. Either is a result, although a model typed its words.
 */
export function ownWorkAt(sourceLog: SourceLog, located: LocatedQuote): Evidence["ownWork"] {
  const { source, text, span } = located;
  if (source.kind !== "computed" || source.toolkit) return undefined;
  const before = text.text.slice(Math.max(0, span.start - NEARBY_CHARS), span.end).split("\n");
  const hunk = before.findLast((line) => HUNK.test(line) || !DIFF_LINE.test(line))?.match(HUNK)?.[0];
  const code = codeUsedFor(sourceLog, source).join("\n");
  if (hunk) return code.includes(hunk) ? undefined : "diff";
  const isShownCode = PRINT.test(before.at(-1) ?? "");
  const hasFailed = /Traceback|AssertionError|assertion.* failed/i.test(text.text.slice(-NEARBY_CHARS / 10));
  return !isShownCode && followsAssertions(code, located) && !hasFailed ? "assertions" : undefined;
}

/** Each figure of the line must be one that was asserted, or the number of assertions. */
function followsAssertions(code: string, { text, span }: LocatedQuote): boolean {
  const words = text.plain.slice(span.start, span.end).match(/\p{L}+/gu) ?? [];
  const statements = code.split(/[\n;]/);
  const at = statements.findIndex((one) => PRINT.test(one) && words.every((word) => one.includes(word)));
  if (!words.length || at < 0 || GOES_ON.test(code)) return false;
  const [lead = ""] = statements[at]?.split(PRINT) ?? [];
  const assertions = statements.slice(0, at).filter((one) => ASSERTION.test(one));
  if (SHELL_ASSERTION.test(lead)) assertions.push(lead);
  if (!assertions.length) return false;
  const asserted = new Set([`${assertions.length}`, ...(assertions.join().match(/\d+(?:\.\d+)?/g) ?? [])]);
  return figuresAt(text, span, true).every(({ digits }) => !digits || asserted.has(digits.replaceAll(",", "")));
}
