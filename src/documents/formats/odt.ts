import { CONTENT, openMarkdown, STYLES } from "../office/open/text.js";
import { OfficePackage } from "../office/package.js";
import { type Annotation, withReview } from "../office/review.js";
import { elements, within, wordsIn, wordsOf } from "../office/xml.js";
import type { Reader } from "../reader.js";

const SHAPE =
  /<(\/?)draw:(?:custom-shape|rect|ellipse|circle|polygon|path|line|connector|caption)(?:\s[^>]*)?(?<!\/)>/g;

export const read: Reader = async (input, context) => {
  const file = await OfficePackage.open(input, context);
  const body = file.xml(CONTENT);
  file.edit(CONTENT, withKnownBlocks);
  const markdown = await openMarkdown(file, "odt", (mark) => mark);
  const content = withReview(markdown, {
    ruby: elements(body, "text:ruby").map(({ inner }) =>
      ["text:ruby-base", "text:ruby-text"].map((name) => wordsIn(within(inner, name))),
    ),
    headersAndFooters: wordsOf(file.xml(STYLES), "(?:style|loext):(?:header|footer)(?:-left|-first)?"),
    comments: elements(body, "office:annotation").map(({ inner }) => annotationIn(inner)),
    changes: elements(body, "text:changed-region").map(({ tag, inner }) => {
      const inserted = inner.includes("<text:insertion");
      return { ...annotationIn(inner), inserted, ...(inserted && { text: insertedText(body, tag) }) };
    }),
  });
  return file.complete(content);
};

/** The converter joins the lines in a shape, and drops some indexes and any drawing that is outside a paragraph. */
function withKnownBlocks(xml: string): string {
  return xml
    .replace(SHAPE, (_, closing: string) => (closing ? "</draw:text-box></draw:frame>" : "<draw:frame><draw:text-box>"))
    .replace(/<draw:(frame|g|a)(\s[^>]*)?(?<!\/)>/g, "<text:p>$&")
    .replace(/<\/draw:(frame|g|a)>/g, "$&</text:p>")
    .replace(/(?<=<\/?text:)(table-index|object-index|user-index|numbered-paragraph)(?=[\s>])/g, "section");
}

function annotationIn(xml: string): Annotation {
  const [author, date] = ["dc:creator", "dc:date"].map((name) => wordsOf(xml, name)[0]);
  return { author, date, text: wordsOf(xml, "text:p|text:h").join(" ") };
}

function insertedText(body: string, region: string): string {
  const id = /:id="([^"]*)"/.exec(region)?.[1];
  const start = body.indexOf(`<text:change-start text:change-id="${id}"`);
  const end = body.indexOf(`<text:change-end text:change-id="${id}"`, start);
  return start < 0 || end < 0 ? "" : wordsIn(body.slice(start, end));
}
