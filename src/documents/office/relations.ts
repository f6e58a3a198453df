import { posix } from "node:path";
import { attribute, elements } from "./xml.js";

export interface Relation {
  /** Such as "chart" or "comments". */
  type: string;
  path: string;
}

/** The parts of an Office file that a part refers to, by id. */
export function relationsOf(parts: Pick<Map<string, string>, "get">, path: string): Map<string | undefined, Relation> {
  const { dir, base } = posix.parse(path);
  const listed = elements(parts.get(posix.join(dir, "_rels", `${base}.rels`)) ?? "", "Relationship");
  const relations = new Map<string | undefined, Relation>();
  for (const relation of listed) {
    if (attribute(relation, "TargetMode") === "External") continue;
    const type = posix.basename(attribute(relation, "Type") ?? "");
    const target = posix.resolve("/", dir, attribute(relation, "Target") ?? "");
    relations.set(attribute(relation, "Id"), { type, path: target.slice(1) });
  }
  return relations;
}
