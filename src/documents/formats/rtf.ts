import { positioned } from "../office/fonts.js";
import { officeMarkdown } from "../office/markdown.js";
import { oldFormatNotes } from "../office/review.js";
import type { Reader } from "../reader.js";

const DELETED = /(?<!\\)\\deleted(?![a-z])/g;
const SUPERSCRIPT = /(\\super(?:\s*\\[a-z]+-?\d*)*\s+)([\d+,.-]+)(?=[}\\])/g;

/** The converter would show deleted text and superscripts as normal text, so both are marked first. */
export const read: Reader = async ({ name, bytes }) => {
  const source = bytes.toString("latin1", bytes.indexOf("{\\rtf"));
  const struck = source.replace(DELETED, "\\strike");
  const escaped = (text: string) => `{\\uc1${text.replace(/./g, (sign) => `\\u${sign.charCodeAt(0)}?`)}}`;
  const raised = (_: string, before: string, digits: string) => before + escaped(positioned(digits, "superscript"));
  const marked = struck.replace(SUPERSCRIPT, raised);
  const text = officeMarkdown({ name, bytes: Buffer.from(marked, "latin1") }, "rtf");
  const notes = oldFormatNotes(struck !== source);
  if (!/\}[\s\0]*$/.test(source.slice(-4096))) notes.push("It was cut short, and its end is missing.");
  return { text, places: [], notes };
};
