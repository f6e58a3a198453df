import type { Format } from "@firecrawl/anydoc-wasm";
import { innerSection, joinSections } from "../compose.js";
import { decodeText } from "../encoding.js";
import type { Content, Input, ReadContext } from "../reader.js";
import { openZip, writeZip, type ZipEntry } from "../zip.js";
import { EmbeddedParts } from "./embedded.js";
import { positioned } from "./fonts.js";
import { officeMarkdown } from "./markdown.js";

const MARKUP = /(\.xml|\.rels|^mimetype)$/i;
const PICTURE = /^(\w+\/media|Pictures)\/.*\.(png|jpe?g|gif|tiff?|bmp|webp)$/i;
const SHIFTED = /(<a:rPr\s[^>]*baseline="(-?)[1-9][\d.]*%?"(?:(?!<\/a:r>).)*?<a:t>)([^<]*)/gs;

/** A zipped Office or OpenDocument file, whose XML parts can be read and changed before it becomes Markdown. */
export class OfficePackage {
  readonly embedded: EmbeddedParts = new EmbeddedParts(this);

  private constructor(
    private readonly name: string,
    readonly context: ReadContext,
    readonly entries: ZipEntry[],
    readonly parts: Map<string, string>,
  ) {}

  static async open(input: Input, context: ReadContext, wanted = MARKUP): Promise<OfficePackage> {
    const entries = await openZip(input, context);
    const parts = new Map<string, string>();
    for (const entry of entries.filter(({ path }) => wanted.test(path))) {
      const xml = (decodeText(await entry.unpack())?.text ?? "").replace(/^<\?xml[^>]*>/, "");
      parts.set(entry.path, withPlainDrawingText(xml));
    }
    return new OfficePackage(input.name, context, entries, parts);
  }

  paths(pattern: RegExp): string[] {
    return this.entries.map(({ path }) => path).filter((path) => pattern.test(path));
  }

  /** The XML of the parts whose paths match, one after the other. */
  xml(paths: RegExp): string {
    return [...this.parts].flatMap(([path, xml]) => (paths.test(path) ? xml : [])).join("");
  }

  edit(paths: RegExp, change: (xml: string) => string): void {
    for (const [path, xml] of this.parts) if (paths.test(path)) this.parts.set(path, change(xml));
  }

  async markdown(format: Format): Promise<string> {
    return officeMarkdown({ name: this.name, bytes: await writeZip(this.parts) }, format);
  }

  /** The content with what its pictures and its embedded files add. */
  async complete(content: Content): Promise<Content> {
    return this.embedded.withFiles(await this.withPictures(content));
  }

  /** The content with a note on its pictures. Where there is nothing but pictures, it is their text, by OCR. */
  private async withPictures(content: Content): Promise<Content> {
    const pictures = this.entries.filter(({ path }) => PICTURE.test(path));
    const count = pictures.length;
    if (count === 0) return content;
    if (content.text.trim()) {
      const note = `It holds ${count === 1 ? "a picture" : `${count} pictures`}; text within pictures was not read.`;
      return { ...content, notes: [...content.notes, note] };
    }
    const sections = [];
    const inOrder = pictures.toSorted((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));
    for (const [at, { path, unpack }] of inOrder.entries()) {
      sections.push(await innerSection(`picture ${at + 1}`, { name: path, bytes: await unpack() }, this.context));
    }
    const read = joinSections(sections);
    return { ...read, notes: [...content.notes, ...read.notes] };
  }
}

/** A slide, chart, text box or SmartArt in which no figure joins a raised digit or the next line. */
function withPlainDrawingText(xml: string): string {
  const lined = xml.includes("<dgm:dataModel") ? xml.replace(/<\/a:p>|<a:br\b/g, "<a:t> </a:t>$&") : xml;
  return lined.replace(
    SHIFTED,
    (_, before: string, down: string, text: string) => before + positioned(text, down ? "subscript" : "superscript"),
  );
}
