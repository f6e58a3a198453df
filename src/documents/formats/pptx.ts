import { listUnder } from "../compose.js";
import { OfficePackage } from "../office/package.js";
import { relationsOf } from "../office/relations.js";
import { bySlide, slideMark } from "../office/slides.js";
import { attribute, elements, wordsOf } from "../office/xml.js";
import type { Reader } from "../reader.js";

const PRESENTATION = "ppt/presentation.xml";
/** A chart of a newer kind has a picture as its fallback, and the converter reads only that. */
const FRAME_END = /<\/p:graphicFrame>(?:\s*<\/mc:Choice>.*?<\/mc:AlternateContent>)?/;

export const read: Reader = async (input, context) => {
  const file = await OfficePackage.open(input, context);
  const targets = relationsOf(file.parts, PRESENTATION);
  const paths = elements(file.parts.get(PRESENTATION) ?? "", "p:sldId").map(
    (slide) => targets.get(attribute(slide, "r:id"))?.path ?? "",
  );
  const slides = paths.map((path, at) => {
    const xml = file.parts.get(path) ?? "";
    // The converter leaves out footers, where sources and units often stand.
    const whole = xml.replace(/<p:ph\s[^>]*type="ftr"[^>]*\/>/g, "");
    if (xml) file.parts.set(path, whole.replace(/<p:spTree\b[^>]*>/, `$&${shape(slideMark(at + 1))}`));
    const comments = [...relationsOf(file.parts, path).values()]
      .filter(({ type }) => type === "comments")
      .flatMap((target) => wordsOf(file.parts.get(target.path) ?? "", "p:text|p188:txBody"));
    return { hidden: /<p:sld\s[^>]*show="(0|false)"/.test(xml), extra: listUnder("Comments:", comments) };
  });
  await file.embedded.mark(paths, FRAME_END, shape);
  return file.complete(bySlide(file.embedded.placed(await file.markdown("pptx")), slides));
};

function shape(text: string): string {
  return `<p:sp><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
}
