import { type Command, Option } from "commander";
import { flagOf, fromText, SETTINGS, type SettingInfo } from "../../src/run/config.js";
import { documentSettings } from "../../src/settings/documents.js";
import { localSettings } from "../../src/settings/local-model.js";
import { modelSettings } from "../../src/settings/model.js";
import { planSettings } from "../../src/settings/plan.js";
import { reportSettings } from "../../src/settings/report.js";
import { sandboxSettings } from "../../src/settings/sandbox.js";
import { tableSettings } from "../../src/settings/tables.js";
import { webSettings } from "../../src/settings/web.js";

/** The headings that settings are listed under. The others go under "General". */
const TOPICS: Record<string, object> = {
  "Plans and steps": planSettings,
  "Models and budgets": { ...modelSettings, ...localSettings },
  "Commands and Python": sandboxSettings,
  Documents: { ...documentSettings, ...tableSettings },
  "The web": webSettings,
  "The report": reportSettings,
};

/** Gives a command a flag for each setting, or for those named. */
export function withSettings(command: Command, only?: string[]): Command {
  for (const info of SETTINGS.filter(({ name }) => only?.includes(name) ?? true)) {
    const value = argumentOf(info);
    const notes = [(info.enum ?? info.items?.enum)?.join("|"), defaultOf(info) && `default ${defaultOf(info)}`];
    const note = notes.filter(Boolean).join("; ");
    const option = new Option(flagOf(info.name) + (value && ` <${value}>`), info.description + (note && ` (${note})`));
    command.addOption(only ? option : option.helpGroup(`${topicOf(info)}:`));
    if (!value) command.addOption(new Option(flagOf(info.name).replace("--", "--no-")).hideHelp());
    else {
      option.argParser((text, earlier: unknown) =>
        Array.isArray(earlier) ? earlier.concat(fromText(info, text)) : fromText(info, text),
      );
    }
  }
  return command;
}

export function topicOf({ name }: SettingInfo): string {
  return Object.entries(TOPICS).find(([, settings]) => name in settings)?.[0] ?? "General";
}

/** What a setting's flag takes; nothing, for a switch. */
export function argumentOf({ type }: SettingInfo): string {
  return { boolean: "", number: "n", integer: "n", array: "list" }[type] ?? "text";
}

export function defaultOf(info: SettingInfo): string {
  return info.default === undefined || info.default === false ? "" : String(info.default);
}
