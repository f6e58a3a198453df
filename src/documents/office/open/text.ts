import { positioned } from "../fonts.js";
import { withNumbers } from "../numbering.js";
import type { OfficePackage } from "../package.js";
import { withoutElements } from "../xml.js";
import { withFormValues } from "./forms.js";
import { withListNumbers } from "./lists.js";
import { readStyles, replaceRuns } from "./styles.js";

export const CONTENT = /^content\.xml$/;
export const STYLES = /^styles\.xml$/;
const NOT_BODY = "office(?:ooo)?:annotation|text:tracked-changes|text:ruby-text|text:number";

/** An OpenDocument text or presentation as Markdown. `wrap` makes a mark into XML that may follow a frame. */
export async function openMarkdown(
  file: OfficePackage,
  format: "odt" | "odp",
  wrap: (mark: string) => string,
): Promise<string> {
  const allStyles = file.xml(STYLES) + file.xml(CONTENT);
  const styles = readStyles(allStyles);
  file.edit(CONTENT, (xml) => {
    const body = withFormValues(withoutElements(xml, NOT_BODY));
    const plain = replaceRuns(body, styles, ({ text, position }) => positioned(text, position));
    return withListNumbers(plain, allStyles, styles);
  });
  file.edit(/^(content|styles)\.xml$/, (xml) => {
    const withoutOutline = withoutElements(xml, "text:outline-style");
    return withoutOutline.replaceAll("text:list-level-style-number", "text:list-level-style-bullet");
  });
  await file.embedded.mark(["content.xml"], /<\/draw:frame>/, wrap);
  return file.embedded.placed(withNumbers(await file.markdown(format)));
}
