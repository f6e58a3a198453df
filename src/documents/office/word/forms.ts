import { attribute, elements, escaped, isOn, property, within, withoutElements, wordsIn, wordsOf } from "../xml.js";

const FIELD = /<w:fldChar\s[^>]*(?<!\/)>\s*<w:ffData>(.*?)<\/w:ffData>(.*?)w:fldCharType="end"/gs;
/** A content control that holds no other. */
const CONTROL = /(?<=<w:sdt>)((?:(?!<w:sdt>).)*?)(<w:sdtContent>(?:(?!<w:sdt>).)*?)(?=<\/w:sdt>)/gs;
const TEXT = /<w:t(?:\s[^>]*)?>[^<]*<\/w:t>/g;

/** A part of a Word file, with what its form fields and content controls show as plain text. */
export function withFormValues(xml: string): string {
  const withValue = (whole: string, data: string, result: string): string =>
    (wordsOf(result, "w:t").length ? "" : text(fieldValue(data))) + whole;
  const filled = xml
    .replace(FIELD, withValue)
    .replace(CONTROL, (_, settings: string, content: string) => settings + controlContent(settings, content));
  // The converter drops the rows of a table that lie within a control.
  const bare = withoutElements(filled, "w:sdtPr|w:sdtEndPr|w:customXmlPr");
  return bare.replace(/<\/?w:(sdt|sdtContent|customXml)\b[^>]*>/g, "");
}

function fieldValue(data: string): string {
  if (data.includes("<w:checkBox")) return isOn(property(data, "w:checked") ?? property(data, "w:default")) ? "☒" : "☐";
  const list = within(data, "w:ddList");
  const chosen = elements(list, "w:listEntry")[Number(property(list, "w:result") ?? property(list, "w:default") ?? 0)];
  return (chosen && attribute(chosen, "w:val")) ?? "";
}

function controlContent(settings: string, content: string): string {
  const replaced = (value: string) => {
    let seen = 0;
    return content.replace(TEXT, () => (seen++ ? "" : text(value)));
  };
  // A box may be drawn with any letter of a symbol font.
  if (settings.includes("<w14:checkbox")) return replaced(isOn(property(settings, "w14:checked")) ? "☒" : "☐");
  const prompt = isOn(property(settings, "w:showingPlcHdr")) && content.split("</w:p>").length < 3 && wordsIn(content);
  return prompt ? replaced(`(not filled in: ${prompt})`) : content;
}

function text(value: string): string {
  return value && `<w:t xml:space="preserve">${escaped(value)}</w:t>`;
}
