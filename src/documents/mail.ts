import { joinSections, paragraphs, type Section } from "./compose.js";
import { wholePage } from "./html.js";
import type { Content } from "./reader.js";

/** A mail, whichever format it came in. */
export interface Mail {
  headers: Record<"From" | "To" | "Cc" | "Date" | "Subject", string | undefined>;
  text?: string;
  html?: string;
  attachments: { name: string; read(label: string): Promise<Section> }[];
}

/** A mail's headers, its body and the text of its attachments. */
export async function mailContent({ headers, text, html, attachments }: Mail): Promise<Content> {
  const fields = Object.entries({ ...headers, Attachments: attachments.map(({ name }) => name).join(", ") });
  const head = fields.flatMap(([field, value]) => (value ? `${field}: ${value}` : [])).join("\n");
  // The plain form is often a stub, and loses tables.
  const body = (html && (await wholePage(html)).markdown) || text?.replace(/\r\n?/g, "\n");
  const sections: Section[] = [{ label: "message", text: paragraphs(head, body) }];
  for (const { name, read } of attachments) sections.push(await read(`attachment ${name}`));
  return { ...joinSections(sections), title: headers.Subject };
}
