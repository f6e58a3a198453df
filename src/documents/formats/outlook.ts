import { innerSection } from "../compose.js";
import { decodeText } from "../encoding.js";
import { type Mail, mailContent } from "../mail.js";
import { streamsOf } from "../office/compound.js";
import type { Content, Reader, Reading } from "../reader.js";

type Streams = Map<string, Buffer>;

/** Property ids, from [MS-OXPROPS]. */
const ID = {
  subject: "0037",
  senderName: "0C1A",
  senderAddress: "0C1F",
  senderSmtp: "5D01",
  to: "0E04",
  cc: "0E03",
  body: "1000",
  html: "1013",
  name: "3001",
  address: "3003",
  smtp: "39FE",
  data: "3701",
  shortName: "3704",
  longName: "3707",
};

/** The fixed-size entry for the time of sending: its type and id, little-endian. */
const SENT = Buffer.from("40003900", "hex");
const MS_FROM_1601_TO_1970 = 11_644_473_600_000;

/** Outlook's .msg. */
export const read: Reader = async ({ bytes }, reading) => message(streamsOf(bytes), reading);

async function message(streams: Streams, reading: Reading): Promise<Content> {
  const get = (id: string) => property(streams, id);
  const recipients = folders(streams, "__recip_version1.0_");
  const withAddresses = (names = "") =>
    names.replace(/[^;\s][^;]*/g, (name) => {
      const recipient = recipients.find((fields) => property(fields, ID.name) === name);
      return mailbox(name, recipient && (property(recipient, ID.smtp) ?? property(recipient, ID.address)));
    });
  const content = await mailContent({
    headers: {
      From: mailbox(get(ID.senderName), get(ID.senderSmtp) ?? get(ID.senderAddress)),
      To: withAddresses(get(ID.to)),
      Cc: withAddresses(get(ID.cc)),
      Date: sentAt(streams),
      Subject: get(ID.subject),
    },
    text: get(ID.body),
    html: get(ID.html),
    attachments: folders(streams, "__attach_version1.0_").map((fields) => attachment(fields, reading)),
  });
  const hasOnlyRichText = !get(ID.body) && !get(ID.html) && streams.has("__substg1.0_10090102");
  if (hasOnlyRichText) content.notes.push("Its body is stored only as compressed RTF, and was not read.");
  return content;
}

function attachment(fields: Streams, reading: Reading): Mail["attachments"][number] {
  const name =
    property(fields, ID.longName) ?? property(fields, ID.shortName) ?? property(fields, ID.name) ?? "unnamed";
  const [forwarded] = folders(fields, `__substg1.0_${ID.data}000D`);
  if (forwarded) return { name, read: async (label) => ({ label, ...(await message(forwarded, reading)) }) };
  const bytes = fields.get(`__substg1.0_${ID.data}0102`) ?? Buffer.alloc(0);
  return { name, read: (label) => innerSection(label, { name, bytes }, reading) };
}

/** A text property, which is stored as UTF-16, in a code page or as bytes. */
function property(streams: Streams, id: string): string | undefined {
  const stream = (type: string) => streams.get(`__substg1.0_${id}${type}`);
  const narrow = stream("001E") ?? stream("0102");
  const unterminated = narrow?.subarray(0, narrow.at(-1) === 0 ? -1 : undefined);
  const text = stream("001F")?.toString("utf16le") ?? (unterminated && decodeText(unterminated)?.text);
  return text?.replaceAll("\0", "").trim() || undefined;
}

function folders(streams: Streams, prefix: string): Streams[] {
  const found = new Map<string, Streams>();
  for (const [path, bytes] of streams) {
    const [folder = "", ...rest] = path.split("/");
    if (!folder.startsWith(prefix) || rest.length === 0) continue;
    found.set(folder, (found.get(folder) ?? new Map()).set(rest.join("/"), bytes));
  }
  return [...found.values()];
}

function mailbox(name?: string, address?: string): string {
  if (!address?.includes("@") || name === address) return name ?? "";
  return name ? `${name} <${address}>` : address;
}

function sentAt(streams: Streams): string | undefined {
  const table = streams.get("__properties_version1.0") ?? Buffer.alloc(0);
  for (let at = table.indexOf(SENT); at >= 0 && at + 16 <= table.length; at = table.indexOf(SENT, at + 1)) {
    if (at % 8 === 0)
      return new Date(Number(table.readBigUInt64LE(at + 8) / 10_000n) - MS_FROM_1601_TO_1970).toISOString();
  }
  return undefined;
}
