export interface XmlElement {
  /** The opening tag. */
  tag: string;
  inner: string;
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** The elements with one of these names (`w:ins|w:del`), which must not nest. A DOM of a long document costs seconds. */
export function elements(xml: string, names: string): XmlElement[] {
  return Array.from(xml.matchAll(elementPattern(names)), ([, tag = "", , inner = ""]) => ({ tag, inner }));
}

export function replaceElements(xml: string, names: string, change: (element: XmlElement) => string): string {
  return xml.replace(elementPattern(names), (_, tag: string, __, inner = "") => change({ tag, inner }));
}

export function withoutElements(xml: string, names: string): string {
  return xml.replace(elementPattern(names), "");
}

function elementPattern(names: string): RegExp {
  return new RegExp(`(<(${names})(?:[\\s/][^>]*)?>)(?:(?<=/>)|(.*?)</\\2>)`, "gs");
}

/** What the first element of this name holds. */
export function within(xml: string, name: string): string {
  return elementPattern(name).exec(xml)?.[3] ?? "";
}

/** The first attribute of this name in a tag, or in a piece of XML. */
export function attribute(source: XmlElement | string, name: string): string | undefined {
  const xml = typeof source === "string" ? source : source.tag;
  const value = new RegExp(`\\s${name}=(["'])(.*?)\\1`, "s").exec(xml)?.[2];
  return value && unescaped(value);
}

/** The value of a property as Office writes one: `<w:start w:val="3"/>`. With none, as in `<strike/>`, it is "1". */
export function property(xml: string, name: string): string | undefined {
  const tag = new RegExp(`<${name}[\\s/>][^<]*`).exec(xml)?.[0];
  return tag && (attribute(tag, "(?:\\w+:)?val") ?? "1");
}

export function isOn(value?: string): boolean {
  return value === "1" || value === "true" || value === "on";
}

/** The words in a piece of XML, on one line. */
export function wordsIn(xml: string): string {
  const text = xml
    .replace(/<(mc:Fallback|w:instrText|wp:posOffset|wp:align)\b[^>]*(?<!\/)>.*?<\/\1>/gs, "")
    .replace(/<\/\w+:p>|<\w+:(br|tab|s|line-break)\b[^>]*>/g, " ")
    .replace(/<[^>]*>/g, "");
  return unescaped(text).replace(/\s+/g, " ").trim();
}

/** The words in all elements of this name. */
export function wordsOf(xml: string, names: string): string[] {
  return elements(xml, names).flatMap(({ inner }) => wordsIn(inner) || []);
}

export function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

export function unescaped(text: string): string {
  return text.replace(/&(#?)(\w+);/g, (whole, numeric: string, name: string) =>
    numeric ? String.fromCodePoint(Number(`0${name}`)) : (ENTITIES[name] ?? whole),
  );
}
