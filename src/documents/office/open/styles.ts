import type { Font, TextRun } from "../fonts.js";
import { attribute, elements, escaped, unescaped } from "../xml.js";

/** Gives the XML of a style, followed by that of its parents. So the first attribute found holds. */
export type Styles = (name?: string) => string;

const TEXT_PIECE = /<(\/?)text:(span|p|h)(?=[\s/>])[^>]*>|(?<=>)[^<]+/g;

export function readStyles(xml: string): Styles {
  const styles = new Map(elements(xml, "style:style").map((style) => [attribute(style, "style:name"), style]));
  const chain = (name?: string, depth = 0): string => {
    const own = name && depth < 20 ? styles.get(name) : undefined;
    return own ? own.tag + own.inner + chain(attribute(own, "style:parent-style-name"), depth + 1) : "";
  };
  return chain;
}

function fontOf(style: string): Font {
  const shift = attribute(style, "style:text-position") ?? "";
  return {
    struck: (attribute(style, "style:text-line-through-(?:style|type)") ?? "none") !== "none",
    position: /^(super|[1-9])/.test(shift) ? "superscript" : /^(sub|-)/.test(shift) ? "subscript" : undefined,
  };
}

/** Changes each piece of text, given the font of the spans around it. `base` is the style of text outside any span. */
export function replaceRuns(xml: string, styles: Styles, change: (run: TextRun) => string, base = ""): string {
  const open: string[] = [];
  return xml.replace(TEXT_PIECE, (piece, closing?: string, name?: string) => {
    const around = open.at(-1) ?? base;
    if (!name) return escaped(change({ text: unescaped(piece), ...fontOf(around) }));
    if (closing) open.pop();
    else if (!piece.endsWith("/>"))
      open.push(name === "span" ? styles(attribute(piece, "text:style-name")) + around : base);
    return piece;
  });
}
