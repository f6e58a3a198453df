import { withNumbers } from "../office/numbering.js";
import { OfficePackage } from "../office/package.js";
import { type Annotation, withReview } from "../office/review.js";
import { withFormValues } from "../office/word/forms.js";
import { withListNumbers } from "../office/word/lists.js";
import { withPlainRuns } from "../office/word/runs.js";
import { readStyles } from "../office/word/styles.js";
import { attribute, elements, within, wordsIn, wordsOf, type XmlElement } from "../office/xml.js";
import type { Reader } from "../reader.js";

const BODY = /^word\/(document\d*|footnotes|endnotes)\.xml$/;
const TEXTS = /^word\/(document|footnotes|endnotes|header|footer|comments)\d*\.xml$/;
const NUMBERING = /^word\/numbering\d*\.xml$/;
const BLOCK_END = /<\/w:(?:p|altChunk)>|\/>(?<=<w:altChunk\s[^>]*>)/;

export const read: Reader = async (input, context) => {
  const file = await OfficePackage.open(input, context);
  const styles = readStyles(file.xml(/^word\/styles\d*\.xml$/));
  const ruby = elements(file.xml(BODY), "w:ruby").map(({ inner }) =>
    ["w:rubyBase", "w:rt"].map((name) => wordsIn(within(inner, name))),
  );
  file.edit(TEXTS, (xml) => withFormValues(withPlainRuns(xml, styles)));
  const body = file.xml(BODY);
  const numbering = file.xml(NUMBERING);
  file.edit(BODY, (xml) => withListNumbers(xml, numbering, styles));
  file.edit(NUMBERING, (xml) => xml.replace(/(?<=<w:numFmt w:val=")(?!none)\w+/g, "bullet"));
  await file.embedded.mark(file.paths(BODY), BLOCK_END, (mark) => `<w:p><w:r><w:t>${mark}</w:t></w:r></w:p>`);
  const content = withReview(file.embedded.placed(withNumbers(await file.markdown("docx"))), {
    ruby,
    headersAndFooters: wordsOf(file.xml(/^word\/(header|footer)\d*\.xml$/), "w:hdr|w:ftr"),
    comments: elements(file.xml(/^word\/comments\.xml$/), "w:comment").map((comment) => ({
      ...annotationIn(comment),
      on: commentedText(body, attribute(comment, "w:id")),
    })),
    changes: elements(body, "w:ins|w:del").map((change) => ({
      ...annotationIn(change),
      inserted: change.tag.startsWith("<w:ins"),
    })),
  });
  if (/<w:control\s/.test(body)) content.notes.push("What its ActiveX form controls hold was not read.");
  return file.complete(content);
};

function annotationIn(element: XmlElement): Annotation {
  return { text: wordsIn(element.inner), author: attribute(element, "w:author"), date: attribute(element, "w:date") };
}

function commentedText(body: string, id?: string): string | undefined {
  const start = body.indexOf(`<w:commentRangeStart w:id="${id}"`);
  const end = body.indexOf(`<w:commentRangeEnd w:id="${id}"`, start);
  return start < 0 || end < 0 ? undefined : wordsIn(body.slice(start, end));
}
