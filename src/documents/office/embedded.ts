import { posix } from "node:path";
import { innerSection, joinSections, paragraphs, type Section } from "../compose.js";
import type { Content, Input } from "../reader.js";
import { writeZip } from "../zip.js";
import type { OfficePackage } from "./package.js";
import { type Relation, relationsOf } from "./relations.js";
import { attribute, elements, wordsOf } from "./xml.js";

const TYPES = /^(chart|chartEx|aFChunk|package|oleObject)$/;
const MARK = /⟦part(\d+)⟧/g;

/**
 * The charts and files within an Office or OpenDocument file. A chart, or a part that Word merges into its text, is
 * shown where it stands. Any other file is named there and follows the text, since it may hold more than the page shows.
 */
export class EmbeddedParts {
  private readonly texts = new Map<string, string>();
  private readonly files: Section[] = [];
  private readonly notes = new Set<string>();

  constructor(private readonly file: OfficePackage) {}

  /** Reads what a part embeds. */
  async read(part: string): Promise<void> {
    const xml = this.file.parts.get(part) ?? "";
    const inOrder = [...this.targetsOf(part)].sort(([a], [b]) => xml.indexOf(`"${a}"`) - xml.indexOf(`"${b}"`));
    for (const [, { type, path }] of inOrder) {
      if (this.texts.has(path)) continue;
      const text = type.startsWith("chart")
        ? await this.readChart(path)
        : await this.readFile(path, type === "aFChunk");
      this.texts.set(path, text);
    }
  }

  /** Reads what these parts embed. The converter gets a mark for each, wrapped in XML, after the next `end`. */
  async mark(paths: string[], end: RegExp, wrap: (mark: string) => string): Promise<void> {
    for (const path of paths) {
      const targets = this.targetsOf(path);
      if (targets.size === 0) continue;
      await this.read(path);
      const numbers = new Map([...this.texts.keys()].map((path, at) => [path, at]));
      const waiting = new Set<string>();
      const pattern = new RegExp(String.raw`\s(?:r:id|xlink:href)="([^"]*)"|${end.source}`, "gs");
      const marked = (this.file.parts.get(path) ?? "").replace(pattern, (whole, id?: string) => {
        const target = id && targets.get(id);
        if (target) waiting.add(wrap(`⟦part${numbers.get(target.path)}⟧`));
        if (id !== undefined) return whole;
        const marks = [...waiting].join("");
        waiting.clear();
        return whole + marks;
      });
      this.file.parts.set(path, marked);
    }
    for (const path of this.texts.keys()) this.file.parts.delete(path);
  }

  /** Markdown with each mark's text after the block that holds the mark, which may be a table. None is left out. */
  placed(markdown: string): string {
    const texts = [...this.texts.values()];
    if (texts.length === 0) return markdown;
    const blocks = markdown.split("\n\n").flatMap((block) => {
      const held = Array.from(block.matchAll(MARK), ([, number]) => texts[Number(number)]);
      const rest = block.replace(MARK, "");
      return held.length ? paragraphs(/[^\s*]/.test(rest) ? rest : "", ...held) || [] : block;
    });
    return paragraphs(blocks.join("\n\n"), ...texts.filter((_, at) => !markdown.includes(`⟦part${at}⟧`)));
  }

  /** The content, followed by the embedded files. */
  withFiles(content: Content): Content {
    const files = joinSections(this.files);
    const before = files.text ? `${content.text}\n\n` : content.text;
    const places = files.places.map((place) => ({ ...place, start: place.start + before.length }));
    const notes = [...content.notes, ...files.notes, ...this.notes];
    return { ...files, ...content, text: before + files.text, places: [...content.places, ...places], notes };
  }

  private targetsOf(path: string): Map<string | undefined, Relation> {
    const { parts } = this.file;
    const content = path === "content.xml" ? (parts.get(path) ?? "") : "";
    const objects = elements(content, "draw:object|draw:object-ole").flatMap((object) => {
      const href = attribute(object, "xlink:href") ?? "";
      const folder = posix.join(href, ".").replace(/\/$/, "");
      const xml = parts.get(`${folder}/content.xml`) ?? "";
      const isChart = xml.includes("<office:chart");
      const relation = isChart ? { type: "chart", path: `${folder}/content.xml` } : { type: "package", path: folder };
      // The converter reads formulas.
      return !href || /<(\w+:)?math\b/.test(xml) ? [] : [[href, relation] as const];
    });
    return new Map([...relationsOf(parts, path), ...objects].filter(([, { type }]) => TYPES.test(type)));
  }

  private async readChart(path: string): Promise<string> {
    const { chartText } = await import("./charts.js");
    const xml = this.file.parts.get(path) ?? "";
    if (!/<\/[\w:]*(chartSpace|document-content)>\s*$/.test(xml)) return this.leaveOut("A chart");
    const relations = [...relationsOf(this.file.parts, path).values()];
    const shapes = relations.flatMap((relation) =>
      relation.type === "chartUserShapes" ? wordsOf(this.file.parts.get(relation.path) ?? "", "a:p") : [],
    );
    const workbook = /<(\w+:)?pt\s/.test(xml) ? undefined : relations.find(({ type }) => type === "package");
    return paragraphs(chartText(xml), shapes.join("\n"), workbook && (await this.readFile(workbook.path, false)));
  }

  private async readFile(path: string, isMerged: boolean): Promise<string> {
    const label = `embedded file ${this.files.length + 1}`;
    const input = await this.unpack(path).catch(() => undefined);
    if (!input) return this.leaveOut("An embedded part");
    const section = await innerSection(label, input, this.file.context);
    if (section.text && !isMerged) {
      this.files.push(section);
      return `[See ${label}]`;
    }
    for (const note of section.notes ?? []) this.notes.add(note.replace(label, "An embedded part"));
    return section.text.replace(/^.*/, "");
  }

  private leaveOut(what: string): string {
    this.notes.add(`${what} is damaged or lies in another file, and was left out.`);
    return "";
  }

  private async unpack(name: string): Promise<Input | undefined> {
    const { entries, parts } = this.file;
    const bytes = await entries.find(({ path }) => path === name)?.unpack();
    if (bytes?.toString("hex", 0, 4) === "d0cf11e0")
      return (await import("./compound.js")).wrappedFile({ name, bytes });
    if (bytes) return { name, bytes };
    // OpenDocument keeps an embedded document as a folder.
    const kind = /<office:body>\s*<office:(\w+)/.exec(parts.get(`${name}/content.xml`) ?? "")?.[1];
    if (!kind) return undefined;
    const own = [...parts].flatMap(([path, xml]) =>
      path.startsWith(`${name}/`) ? [[path.slice(name.length + 1), xml] as const] : [],
    );
    const mimetype = `application/vnd.oasis.opendocument.${kind}`;
    return { name, bytes: await writeZip(new Map([["mimetype", mimetype], ["META-INF/manifest.xml", ""], ...own])) };
  }
}
