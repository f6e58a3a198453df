import { join } from "node:path";
import { ignoringErrors, messageOf, UsageError } from "./errors.js";
import { checkOverrides, formerValues, Handlebars, partsOf } from "./overrides.js";
import { packageFile } from "./package.js";

type Template = (variables: object) => string;

/**
 * The wording sent to models: Handlebars templates in `prompts/`. A file's text up to the first
 * `<!-- part: name -->` line is `file`; each part after it is `file#name`. A user's folder overrides part by part.
 */
export class Prompts {
  readonly #templates = new Map<string, Template>();
  readonly #variants = new Map<string, Prompts>();

  constructor(
    private readonly overrides?: string,
    private readonly subfolder?: string,
  ) {
    if (overrides && !subfolder) checkOverrides(overrides);
  }

  /** The same prompts, with the parts in this subfolder of each folder before that folder's own. */
  variant(subfolder: string | undefined): Prompts {
    if (!subfolder) return this;
    const variant = this.#variants.get(subfolder) ?? new Prompts(this.overrides, subfolder);
    this.#variants.set(subfolder, variant);
    return variant;
  }

  /** Values are inserted as they are, and a variable that was not given throws. */
  render(name: string, variables: object = {}): string {
    try {
      return this.#template(name)({ ...formerValues(this.subfolder), ...variables }).trim();
    } catch (error) {
      throw new UsageError(`The prompt ${name} cannot be rendered: ${messageOf(error)}`);
    }
  }

  /** Whether the user's folder has this prompt file. */
  isOverridden(file: string): boolean {
    return this.overrides !== undefined && [...partsOf(this.overrides, file).values()].some(Boolean);
  }

  /** Compiles these templates now, so that their first use does not wait for it. */
  prepare(...names: string[]): void {
    // Handlebars compiles at a template's first call, which then misses its variables.
    for (const name of names) ignoringErrors(() => this.#template(name)({}));
  }

  #template(name: string): Template {
    const known = this.#templates.get(name);
    if (known) return known;
    const [file = "", part = ""] = name.split("#");
    const source = [this.overrides ?? [], packageFile("prompts")]
      .flat()
      .flatMap((folder) => (this.subfolder ? [join(folder, this.subfolder), folder] : folder))
      .map((folder) => partsOf(folder, file).get(part))
      .find(Boolean);
    if (!source) throw new Error("there is no such file or part");
    const template = source.includes("{{")
      ? Handlebars.compile(source, { strict: true, noEscape: true })
      : () => source;
    this.#templates.set(name, template);
    return template;
  }
}
