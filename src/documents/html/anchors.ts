import { isElement } from "./dom.js";
import { toMarkdown } from "./markdown.js";

/** Unicode keeps these two characters for a program's own use. */
const MARK = /\ufdd0(\d+)\ufdd1/g;

/** Markdown, with the offset of the line on which each named element begins. It leaves marks in `body`. */
export function withAnchors(body: Element): { markdown: string; anchors: [string, number][] } {
  const names = markAnchors(body);
  const anchors: [string, number][] = [];
  let offset = 0;
  const lines = toMarkdown(body.innerHTML)
    .split("\n")
    .map((marked) => {
      const line = marked.replace(MARK, (_, at: string) => {
        for (const name of names[Number(at)] ?? []) anchors.push([name, offset]);
        return "";
      });
      offset += line.length + 1;
      return line;
    });
  return { markdown: lines.join("\n"), anchors };
}

/** A mark goes into the first text at or after its element, where it changes nothing about how that is written. */
function markAnchors(body: Element): string[][] {
  const marked: string[][] = [];
  const waiting: string[] = [];
  const visit = (node: Node, isRewritten: boolean): void => {
    if (isElement(node)) {
      const names = [node.getAttribute("id"), node.localName === "a" && node.getAttribute("name")];
      waiting.push(...names.flatMap((name) => name || []));
      for (const child of node.childNodes) visit(child, isRewritten || /^su[bp]$/.test(node.localName));
    } else if (waiting.length > 0 && !isRewritten && node.nodeType === node.TEXT_NODE) {
      const mark = (): string => `\ufdd0${marked.push(waiting.splice(0)) - 1}\ufdd1`;
      node.textContent = `${node.textContent}`.replace(/(?=\S)/, mark);
    }
  };
  visit(body, false);
  return marked;
}
