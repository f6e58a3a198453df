import { shorten } from "../run/output.js";
import { counted } from "../run/text.js";
import type { DocumentText } from "./types.js";

/** What a file is, as far as its start tells. Kinds, and dates in words, are known in English only. */
export interface Card {
  title?: string;
  kind?: string;
  /** The period that it covers, or else the first date that it gives. */
  date?: string;
  length: string;
}

const OPENING = 4_000;
const LONGEST_TITLE = 120;

const KIND =
  /\b(form (\d{1,2}|[a-z])-[a-z\d]{1,2}(\/a)?|(annual|quarterly|interim|half-year) report|(press|news|earnings) release|proxy statement|prospectus|transcript|invoice|receipt|purchase order|agreement|contract|minutes|memorandum|manual)\b/i;
const MONTH = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`;
const DAY = String.raw`\b(?:${MONTH} \d\d?(?:st|nd|rd|th)?,? ?\d{4}|(?:\d\d?(?:st|nd|rd|th)? )?${MONTH},? \d{4}|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d{4}年\d\d?月(?:\d\d?日)?)`;
const PERIOD = new RegExp(String.raw`\b(?:[a-z]+ )?(?:year|quarter|period|months|weeks) end(?:ed|ing):? ${DAY}`, "i");
const DATE = new RegExp(DAY, "i");
/** A company's name, by its legal form or by the caption that a filing's cover has below it. */
const COMPANY =
  /(?:(?:\d?\p{Lu}[\p{L}\d&'’.-]*,?|&) ){1,5}?(?:(?:Inc|INC|Corp|CORP|Ltd|LTD)\b\.?|(?:Corporation|CORPORATION|Company|COMPANY|Limited|LIMITED|plc|PLC|LLC|GmbH|AG)\b|(?=\((?:Exact name|EXACT NAME)))/u;
const NO_TITLE = /^(#+ )?((table of )?contents|for immediate release|confidential|draft)$/i;

export function cardOf(document: Pick<DocumentText, "text" | "title" | "places">, pages?: number): Card {
  const lines = document.text
    .slice(0, OPENING)
    .split("\n")
    .map((line) => line.replace(/!\[.*?\]\(.*?\)|[*_|\\\s]+/g, " ").trim())
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
  const opening = lines.join(" ").replace(/#+ /g, "");
  // Further down, such a word is only mentioned.
  const kind = KIND.exec(opening.slice(0, 500))?.[0];
  const cover = lines.join(" \n").slice(0, 1_500);
  const company = COMPANY.exec(cover.replace(/\n(?=\(exact)/gi, ""))?.[0];
  // The heading of an official form is the same for all who fill it in.
  const isForm = /^form /i.test(kind ?? "");
  const title = document.title || (isForm ? company : (titleIn(lines) ?? company));
  return {
    title: title && shorten(title.replace(/^#+ /, ""), LONGEST_TITLE),
    kind,
    date: (PERIOD.exec(opening.slice(0, 1_000)) ?? DATE.exec(opening))?.[0],
    length: pages ? counted(pages, "page") : lengthOf(document),
  };
}

/** A card on one line of at most so many characters. The title gives way first. */
export function showCard({ title, kind, date, length }: Card, limit: number): string {
  const facts = [kind, date, length].filter(Boolean).join(", ");
  return title ? `"${shorten(title, Math.max(30, limit - facts.length))}", ${facts}` : facts;
}

/** An early heading, or else an early line that is no date and no sentence. */
function titleIn(lines: string[]): string | undefined {
  const early = lines.slice(0, 6).filter((line) => /\p{L}{3}/u.test(line.replace(DATE, "")) && !NO_TITLE.test(line));
  const isTitle = (line: string): boolean => line.length <= LONGEST_TITLE && !/^- |[.,;:!?。{}]$/.test(line);
  return early.find((line) => /^#+ /.test(line)) ?? (lines.length > 1 ? early.slice(0, 2).find(isTitle) : undefined);
}

function lengthOf({ text, places }: Pick<DocumentText, "text" | "places">): string {
  const [, unit, count] = /^(page|slide|message) (\d+)/.exec(places.at(-1)?.label ?? "") ?? [];
  return unit ? counted(Number(count), unit) : counted(text.length, "character");
}
