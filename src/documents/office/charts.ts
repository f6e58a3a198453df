import { markdownTable, paragraphs } from "../compose.js";
import { cellText } from "./cells.js";
import { attribute, elements, isOn, property, unescaped, within, withoutElements, wordsIn, wordsOf } from "./xml.js";

/** Texts by the number of their point. A point without a value has no entry. */
type Points = Map<number, string>;

interface Series {
  /** One for each level, the outermost first. */
  categories: Points[];
  columns: { heading: string; points: Points }[];
}

/** What a series may hold for each point, and what that adds to the heading of its column. */
const VALUES = { val: "", numDim: "", xVal: "x", yVal: "y", bubbleSize: "size", "c15:datalabelsRange": "label" };

/** A chart of Office or OpenDocument, as its titles and a table of its data. */
export function chartText(xml: string): string {
  if (xml.includes("<office:chart")) return openChartText(xml);
  const chart = xml.replace(/<(\/?)cx?:/g, "<$1");
  const titles = (part: string) => elements(part, "title").flatMap(({ inner }) => wordsOf(inner, "a:p|v"));
  const [top = "", plot = ""] = chart.split(/<plotArea\b/);
  const labels = elements(plot, "dLbl").flatMap(({ inner }) => wordsOf(withoutElements(inner, "a:fld"), "a:p"));
  return paragraphs(
    heading(titles(top), titles(plot)),
    ...tables(seriesOf(chart)),
    labels.length ? `Labels: ${labels.join("; ")}` : "",
  );
}

function heading(title: string[], axes: string[]): string {
  return `Chart${title.length ? `: ${[...new Set(title)].join(" ")}` : ""}${axes.length ? `\nAxes: ${axes.join("; ")}` : ""}`;
}

function seriesOf(chart: string): Series[] {
  const traits = { from1904: isOn(property(chart, "date1904")), units: false };
  const levelsOf = (xml: string): Points[] => {
    const levels = elements(xml, "lvl").reverse();
    // A chart that was saved without its data names the cells that hold it.
    if (!/<pt\s/.test(xml)) return wordsOf(xml, "f").map((cells) => new Map([[0, cells]]));
    return (levels.length ? levels : [{ tag: "", inner: xml }]).map((level) => {
      const format = attribute(level, "formatCode") ?? unescaped(within(xml, "formatCode"));
      const points = elements(level.inner, "pt").map((point): [number, string] => {
        const [text, z] = [wordsIn(point.inner), attribute(point, "formatCode") ?? format];
        const isNumber = z && /^-?[\d.]+(e[-+]?\d+)?$/i.test(text) && Number.isFinite(Number(text));
        return [Number(attribute(point, "idx")), isNumber ? cellText({ t: "n", v: Number(text), z }, traits) : text];
      });
      return new Map(points);
    });
  };
  // Newer kinds, such as waterfalls, keep their data apart from their series.
  const data = new Map(elements(chart, "data").map((block) => [attribute(block, "id"), block.inner]));
  return elements(chart, "ser|series").map(({ inner }) => {
    const own = withoutElements(inner, "dLbls|trendline|errBars") + (data.get(property(inner, "dataId")) ?? "");
    const name = wordsOf(within(own, "tx"), "v").join(" ") || wordsIn(within(own, "tx"));
    const columns = Object.entries(VALUES).flatMap(([tag, role]) =>
      elements(own, tag).flatMap((values) =>
        levelsOf(values.inner).map((points) => ({ heading: `${name} ${role}`, points })),
      ),
    );
    return { categories: levelsOf(within(own, "cat|strDim")), columns };
  });
}

/** A table for each set of categories. A series with none of its own is drawn over the first set. */
function tables(all: Series[]): string[] {
  const groups = new Map<string, Series>();
  const first = all.find(({ categories }) => categories.length)?.categories ?? [];
  for (const series of all) {
    const categories = series.categories.length ? series.categories : first;
    const key = JSON.stringify(categories.map((level) => [...level]));
    groups.set(key, { categories, columns: [...(groups.get(key)?.columns ?? []), ...series.columns] });
  }
  return [...groups.values()].map(({ categories, columns }) => {
    const lists = [...categories, ...columns.map(({ points }) => points)];
    const numbers = [...new Set(lists.flatMap((points) => [...points.keys()]))].sort((a, b) => a - b);
    let labels: string[] = [];
    const rows = numbers.map((number) => {
      // An outer category is stored once, at the first point that it covers.
      labels = categories.map((level, at) => level.get(number) ?? ((at < categories.length - 1 && labels[at]) || ""));
      const label = labels.join(" ") || (categories.length ? "" : `${number + 1}`);
      return [label, ...columns.map(({ points }) => points.get(number) ?? "")];
    });
    return rows.length ? markdownTable([["", ...columns.map(({ heading }) => heading)], ...rows]) : "";
  });
}

function openChartText(xml: string): string {
  const titles = (part: string) => wordsOf(part, "chart:title|chart:subtitle|chart:footer");
  const [top = "", plot = ""] = xml.split(/<chart:plot-area\b/);
  const categoryFormat = /axis-type="date"/.test(plot) ? "yyyy-mm-dd" : "General";
  const rows = elements(xml, "table:table-row").map((row) =>
    elements(row.inner, "table:table-cell").map((cell, at) => {
      const v = Number(attribute(cell, "office:value"));
      if (Number.isNaN(v)) return wordsOf(cell.inner, "text:p")[0]?.replace(/^(NaN|1\.#NAN)$/, "") ?? "";
      return cellText({ t: "n", v, z: at ? "General" : categoryFormat }, { from1904: false, units: false });
    }),
  );
  return paragraphs(heading(titles(top), titles(plot)), markdownTable(rows));
}
