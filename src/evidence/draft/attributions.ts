import { isEnglish, type Span, spanOf, spansWithin } from "../language.js";
import { Quote } from "../quotes/find.js";
import { SourceText } from "../quotes/text.js";
import type { Citation } from "./citations.js";
import type { CheckContext } from "./figure-checker.js";
import type { Prose } from "./prose.js";

/** With fewer words, quotation marks are as likely to hold a term or a title. */
const QUOTATION_WORDS = 5;
/** A source counts as the quotation's language if it has this share of the quotation's words. */
const SAME_LANGUAGE = 0.6;
const QUOTATION = /“[^“”]{1,1000}”|„[^„“”]{1,1000}[“”]|«[^«»]{1,1000}»|(?<![\p{L}\d])"[^"]{1,1000}"/gu;
/** Every word of four letters or more has a capital, as in the title of a book or a case. */
const TITLE = /^(?!.*(?<![\p{L}'’-])\p{Ll}{4})(?=.*\p{Lu}\p{Ll})/su;
const CHANGED_CASE = /\[(\p{L})\](?=\p{Ll})/gu;
const OMISSION = /\[[^\]]*\]|\.\s?\.\s?\.|…/;
/** What may stand between a quotation and its citation: the rest of the sentence, and its full stop. */
const SAME_SENTENCE = /^[^.!?\n]{0,80}[.!?]?\s*$/;
const AUTHOR_YEAR =
  /[([](\p{Lu}[\p{L}-]+)(?:(?: (?:and|&) \p{Lu}[\p{L}-]+)?,| et al\.?,?|(?<=\[\p{L}+)(?= \d{4}\](?!\s\s))) [12]\d{3}[a-z]?[)\]]/gu;

/** Cited words in quotation marks that no source says. A translation cannot be checked, and is left alone. */
export function inventedQuotations({ text, blocks }: Prose, citations: Citation[], context: CheckContext): Span[] {
  const all = textsOf(context);
  return blocks.flatMap((block) =>
    [...text.slice(block.start, block.end).matchAll(QUOTATION)].flatMap((match) => {
      const [start, words] = [block.start + match.index, match[0]];
      const span = { start, end: start + words.length };
      const citation = spansWithin(citations, block).find((one) => one.start > start && one.evidence.length);
      if (!citation || wordsOf(words).length < QUOTATION_WORDS || isTitle(words)) return [];
      if (!SAME_SENTENCE.test(text.slice(span.end, citation.start))) return [];
      const said = citation.evidence.filter(({ kind }) => kind !== "computed");
      if (!said.some(({ stored }) => sharesLanguage(words, text, context.sourceLog.textOf(stored).plain))) return [];
      const texts = [...said.map(({ stored }) => context.sourceLog.textOf(stored)), ...all];
      // The source's "not" may stand just outside the quotation marks.
      const wordBefore = /\S*\s*$/.exec(text.slice(Math.max(0, start - 20), start))?.[0] ?? "";
      return isInSources(words, texts) || isInSources(wordBefore + words, texts) ? [] : [span];
    }),
  );
}

/** Citations such as "(Smith et al., 2020)" of an author whom no source names. */
export function inventedAuthors({ text }: Prose, context: CheckContext): Span[] {
  const isUnknown = ([whole, name = ""]: RegExpExecArray): boolean => {
    const texts = textsOf(context).map(({ plain }) => plain);
    // "(Munich, 2020)" looks like an author, and a source in another language would spell the place differently.
    const isAuthor = whole.includes(" et al") || (isEnglish(text) && texts.slice(1).every(isEnglish));
    return isAuthor && !texts.some((one) => one.toLowerCase().includes(name.toLowerCase()));
  };
  return [...text.matchAll(AUTHOR_YEAR)].filter(isUnknown).map(spanOf);
}

function isTitle(words: string): boolean {
  return TITLE.test(words) && (words.match(/\p{Lu}/gu)?.length ?? 0) >= wordsOf(words).length / 2;
}

function isInSources(quotation: string, texts: SourceText[]): boolean {
  const parts = quotation
    .replace(CHANGED_CASE, "$1")
    .split(OMISSION)
    .map((part) => new Quote(part));
  return parts.every((part) => part.isTrivial || texts.some((one) => part.findIn(one)));
}

/** First the goal with the sources' titles and origins, then each source behind the evidence. */
function textsOf({ sourceLog, evidence, goal }: CheckContext): SourceText[] {
  const originals = sourceLog.sources.filter(({ kind }) => kind !== "computed");
  const names = originals.flatMap(({ title = "", origin }) => [title, origin]);
  const files = new Set(evidence.map(({ stored }) => stored));
  return [new SourceText([goal, ...names].join("\n")), ...[...files].map((stored) => sourceLog.textOf(stored))];
}

function sharesLanguage(quotation: string, report: string, source: string): boolean {
  if (isEnglish(report) && isEnglish(source)) return true;
  const [words, known] = [wordsOf(quotation), new Set(wordsOf(source))];
  return words.filter((word) => known.has(word)).length >= SAME_LANGUAGE * words.length;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? [];
}
