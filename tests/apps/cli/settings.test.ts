import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { program } from "../../../apps/cli/program.js";
import { argumentOf, defaultOf, topicOf } from "../../../apps/cli/settings.js";
import { flagOf, SETTINGS } from "../../../src/run/config.js";
import { packageFile } from "../../../src/run/package.js";
import { command } from "../../support/command.js";
import { say, scriptedEndpoint } from "../../support/endpoint.js";

const PAGES = {
  "Plans and steps": "[Plans](plans.md)",
  "Models and budgets": "[Models](models.md), [Budgets](budgets.md) and [The embedded model](embedded-model.md)",
  "Commands and Python": "[The sandbox](sandbox.md)",
  Documents: "[Documents](documents.md) and [Tables](tables.md)",
  "The web": "[The web](web.md)",
  "The report": "[Reports](reports.md)",
};
const VALUES = { "": "a switch", n: "a number", text: "text", list: "a list" };

function row(info) {
  const choices = (info.enum ?? info.items?.enum)?.map((choice) => `\`${choice}\``).join(", ");
  const takes = info.enum ? choices : VALUES[argumentOf(info)] + (choices ? ` of ${choices}` : "");
  return `| \`${flagOf(info.name)}\` | ${takes} | ${defaultOf(info)} | ${info.description.replace(/[|<]/g, "\\$&")} |\n`;
}

test("docs/settings.md lists every setting as the schema has it", async () => {
  const page = packageFile("docs/settings.md");
  const settings = SETTINGS;
  const sections = [...new Set(settings.map(topicOf))].map((topic) => {
    const rows = settings.filter((info) => topicOf(info) === topic).map(row);
    const more = PAGES[topic] ? `See ${PAGES[topic]}.\n\n` : "";
    return `\n## ${topic}\n\n${more}| Flag | Takes | Default | Means |\n|---|---|---|---|\n${rows.join("")}`;
  });
  const [written] = /^[\s\S]*?-->\n/.exec(readFileSync(page, "utf8"));
  await expect(written + sections.join("")).toMatchFileSnapshot(page);
});

test("a flag wins over a variable, and that over the config file", async () => {
  const { env } = await scriptedEndpoint({ plan: say("Hi.") });
  const config = { attempts: 1, maxTurns: 1, concurrency: 1, shellNetwork: true, review: ["plan"] };
  const cli = command(
    { ...env, SUPERPLANNER_MAX_TURNS: "2", SUPERPLANNER_CONCURRENCY: "2" },
    { "superplanner.config.json": JSON.stringify(config) },
  );
  const flags = ["--concurrency", 3, "--no-shell-network", "--review", "", "--price", "a=1/2,b=1/2", "--price", "1/1"];
  await cli.start("run", "Go.", "--id", "r", ...flags);
  expect(JSON.parse(cli.read("runs/r/start.json")).settings).toMatchObject({
    attempts: 1,
    maxTurns: 2,
    concurrency: 3,
    shellNetwork: false,
    review: [],
    price: ["a=1/2", "b=1/2", "1/1"],
  });
});

test.each([
  ["{", "superplanner.config.json cannot be read"],
  ['{ "maxToken": 1 }', "no setting called maxToken"],
])("the config file %s is refused", async (text, cause) => {
  const refusal = await command({}, { "superplanner.config.json": text }).json("list");
  expect(refusal).toMatchObject({ exitCode: 2, error: expect.stringContaining(cause) });
});

test("every command that the help lists has its own help, with its flags", async () => {
  const names = (await program([])).commands.map((listed) => listed.name());
  for (const name of names) {
    const help = (await program(["help", name])).commands[names.indexOf(name)].helpInformation();
    expect(help).toContain(`Usage: superplanner ${name} [options]`);
    expect(/--runs-dir|--ocr-language/.test(help), name).toBe(name !== "setup");
  }
});
