import { z } from "zod";
import { UsageError } from "../run/errors.js";
import type { Run } from "../run/run.js";
import type { Step } from "../run/step.js";
import { noPrice } from "./prices.js";
import { logged } from "./replay/exchanges.js";
import { openReplay } from "./replay/replay.js";
import { reserve } from "./reserve.js";
import { withRetries } from "./retry.js";
import { openSpending } from "./spending.js";
import { type Endpoint, labelOf, openTargets } from "./targets.js";
import { type ModelRequest, Refused, type Reply } from "./types.js";
import { watched } from "./watch.js";
import { EndpointError } from "./wire/errors.js";
import { post } from "./wire/http.js";
import { traced } from "./wire/trace.js";
import type { Exchange, RawReply } from "./wire/types.js";
import { billedSchema } from "./wire/usage.js";

const OPENAI_MODEL = "gpt-transcribe";
/** Audio as dense as speech codecs make it. */
const BYTES_A_TOKEN = 300;

const transcriptSchema = z.object({ text: z.string(), usage: billedSchema });

/** The words of a recording. Throws `Refused` where the endpoint cannot transcribe it. */
export async function transcribeAtEndpoint(step: Step, audio: Uint8Array, filename: string): Promise<string> {
  const { run, id } = step;
  const request: ModelRequest = {
    role: "speech",
    phase: "tool",
    step: id,
    messages: [{ role: "user", content: filename }],
  };
  const live = async (): Promise<Reply> => ({
    role: "assistant",
    content: await askEndpoint(run, request, new File([new Uint8Array(audio)], filename)),
    calls: [],
  });
  return (await logged(run, request, () => run.use(openReplay)?.reply(request) ?? live())).content;
}

async function askEndpoint(run: Run, request: ModelRequest, audio: File): Promise<string> {
  const endpoint = speechEndpoint(run);
  if (!endpoint) throw new Refused("No endpoint for speech is set. Name one with --role-model speech=NAME.");
  if (run.settings.maxCost !== undefined && !run.use(openSpending).hasPrice(endpoint))
    throw new Refused(noPrice(endpoint).message);
  const caller = { phase: request.phase, step: request.step, patience: run.settings.retryFor };
  return withRetries(run, endpoint, caller, () => transcribe(run, endpoint, request, audio)).catch((error: unknown) => {
    // An endpoint that serves chat need not serve speech, so its refusal stops no run.
    if (!(error instanceof EndpointError || error instanceof UsageError)) throw error;
    throw new Refused(`${labelOf(endpoint)} cannot transcribe it; set --role-model speech=NAME. ${error.message}`);
  });
}

async function transcribe(run: Run, endpoint: Endpoint, request: ModelRequest, audio: File): Promise<string> {
  const form = new FormData();
  form.set("model", endpoint.name);
  form.set("file", audio);
  const encoded = new Response(form);
  const payload = {
    route: "audio/transcriptions",
    type: encoded.headers.get("content-type") ?? "",
    body: new Uint8Array(await encoded.arrayBuffer()),
  };
  const caller = { phase: request.phase, step: request.step };
  const input = Math.ceil(audio.size / BYTES_A_TOKEN);
  const reservation = await reserve(run, { ...caller, model: endpoint, input, output: input, isText: false });
  const send = async (exchange: Exchange): Promise<RawReply> => {
    let answer: unknown;
    for await (const event of post(run, endpoint, exchange, payload)) answer = event;
    const { data } = transcriptSchema.safeParse(answer);
    if (!data) throw new EndpointError("The reply holds no transcript.", { status: 400 });
    return { content: data.text, calls: [], cut: false, billed: data.usage };
  };
  const transcript = await watched(run, "tool", run.settings.modelTimeout, ({ signal }) => {
    return traced("openai", endpoint.name, { request: { ...request, oneCall: false }, signal, hear: () => true }, send);
  }).catch((error: unknown) => {
    if (error instanceof EndpointError && error.free) reservation.release();
    else reservation.lose(0);
    throw error instanceof EndpointError && error.status === 501 ? new UsageError(error.message) : error;
  });
  if (transcript.billed) reservation.bill(transcript.billed);
  else reservation.lose(0);
  return transcript.content;
}

function speechEndpoint(run: Run): Endpoint | undefined {
  const { main, roles } = run.use(openTargets);
  const target = roles.get("speech") ?? main;
  if (target.via !== "endpoint" || target.api === "anthropic") return undefined;
  return target === main && target.vendor === "openai" ? { ...target, name: OPENAI_MODEL } : target;
}
