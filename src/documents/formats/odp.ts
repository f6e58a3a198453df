import { listUnder } from "../compose.js";
import { CONTENT, openMarkdown } from "../office/open/text.js";
import { OfficePackage } from "../office/package.js";
import { bySlide, slideMark } from "../office/slides.js";
import { attribute, elements, wordsOf } from "../office/xml.js";
import type { Reader } from "../reader.js";

export const read: Reader = async (input, context) => {
  const file = await OfficePackage.open(input, context);
  const hiddenStyles = elements(file.xml(CONTENT), "style:style")
    .filter(({ inner }) => inner.includes('presentation:visibility="hidden"'))
    .map((style) => attribute(style, "style:name"));
  const slides = elements(file.xml(CONTENT), "draw:page").map((page) => ({
    hidden: hiddenStyles.includes(attribute(page, "draw:style-name")),
    extra: listUnder(
      "Comments:",
      elements(page.inner, "office(?:ooo)?:annotation").map(({ inner }) => wordsOf(inner, "text:p").join(" ")),
    ),
  }));
  let number = 0;
  // The converter puts titles first, so the mark must be one.
  file.edit(CONTENT, (xml) =>
    xml
      .replace(/(<draw:page\s[^>]*)\/>/g, "$1></draw:page>")
      .replace(/<draw:page(\s[^>]*)?>/g, (tag) => tag + frame(slideMark(++number), "title")),
  );
  return file.complete(bySlide(await openMarkdown(file, "odp", frame), slides));
};

function frame(text: string, role = "text"): string {
  return `<draw:frame presentation:class="${role}"><draw:text-box><text:p>${text}</text:p></draw:text-box></draw:frame>`;
}
