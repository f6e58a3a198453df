import { type Counts, countItem, type Level } from "../numbering.js";
import { attribute, elements, isOn, property, type XmlElement } from "../xml.js";
import type { Styles } from "./styles.js";

interface List {
  /** Lists of one definition count on from each other. */
  definition?: string;
  levels: (Level & { style?: string })[];
  /** By level, a number at which this list starts again when it is first used. */
  restarts: Map<number, number>;
}

/** A fallback repeats a text box, whose items must count once. */
const PROPERTIES = /<mc:Fallback\b[^>]*(?<!\/)>.*?<\/mc:Fallback>|<w:pPr>(.*?)<\/w:pPr>/gs;

/** A part of a Word file, with the number of each heading and list item written before its text. */
export function withListNumbers(xml: string, numbering: string, styles: Styles): string {
  const lists = readLists(numbering, styles);
  const counts = new Map<string | undefined, Counts>();
  return xml.replace(PROPERTIES, (whole, own?: string) => {
    if (!own || /<w:(del|moveFrom)\s/.test(own)) return whole;
    const style = property(own, "w:pStyle");
    const list = lists.get(property(own + styles(style), "w:numId") ?? "");
    if (!list) return whole;
    const linked = style ? list.levels.findIndex((level) => level.style === style) : -1;
    const depth = Number(property(own, "w:ilvl") ?? (linked < 0 ? (property(styles(style), "w:ilvl") ?? 0) : linked));
    const count = counts.get(list.definition) ?? [];
    counts.set(list.definition, count);
    const number = countItem(count, list.levels, depth, list.restarts.get(depth));
    list.restarts.delete(depth);
    return number ? `${whole}<w:r><w:t xml:space="preserve">${number}</w:t></w:r>` : whole;
  });
}

function readLists(numbering: string, styles: Styles): Map<string | undefined, List> {
  const byId = (name: string, id: string) =>
    new Map(elements(numbering, name).map((element) => [attribute(element, id), element.inner]));
  const [definitions, lists] = [byId("w:abstractNum", "w:abstractNumId"), byId("w:num", "w:numId")];
  lists.delete("0");
  const depthOf = (element: XmlElement) => Number(attribute(element, "w:ilvl"));
  const listOf = (xml: string): List => {
    const named = property(xml, "w:abstractNumId");
    const linked = property(styles(property(definitions.get(named) ?? "", "w:numStyleLink")), "w:numId");
    const definition = (linked && property(lists.get(linked) ?? "", "w:abstractNumId")) ?? named;
    const written = new Map<number, string>();
    for (const level of elements(definitions.get(definition) + xml, "w:lvl")) written.set(depthOf(level), level.inner);
    const restarts = new Map<number, number>();
    for (const override of elements(xml, "w:lvlOverride")) {
      const start = property(override.inner, "w:startOverride");
      if (start) restarts.set(depthOf(override), Number(start));
    }
    const levels = Array.from({ length: 9 }, (_, depth) => levelOf(written.get(depth) ?? "", restarts.get(depth)));
    return { definition, levels, restarts };
  };
  return new Map([...lists].map(([id, xml]) => [id, listOf(xml)]));
}

function levelOf(xml: string, restart?: number): List["levels"][number] {
  const [format = "decimal", restartedBy] = [property(xml, "w:numFmt"), property(xml, "w:lvlRestart")];
  return {
    format,
    start: restart ?? Number(property(xml, "w:start") ?? 0),
    pattern: format === "bullet" ? "" : (property(xml, "w:lvlText") ?? ""),
    restartedBy: restartedBy ? Number(restartedBy) : undefined,
    isLegal: isOn(property(xml, "w:isLgl")),
    style: property(xml, "w:pStyle"),
  };
}
