import type { Run } from "../../run/run.js";
import { memoryOf, usesResponses } from "../memory.js";
import type { Endpoint } from "../targets.js";
import { chatBody, responsesBody } from "./body.js";
import { readCompletion } from "./completions.js";
import { EndpointError } from "./errors.js";
import { post } from "./http.js";
import { readResponse } from "./responses.js";
import { traced } from "./trace.js";
import type { Exchange, RawReply } from "./types.js";

/**
 * One try at an OpenAI-compatible endpoint. LangChain's client is not used: it would take a cut call for a whole one
 * and lose what providers need back.
 */
export function askEndpoint(run: Run, endpoint: Endpoint, exchange: Exchange): Promise<RawReply> {
  return traced(endpoint.name, exchange.request, () => send(run, endpoint, exchange));
}

async function send(run: Run, endpoint: Endpoint, exchange: Exchange): Promise<RawReply> {
  const { request, limit, signal, hear } = exchange;
  const memory = memoryOf(run, endpoint);
  const responses = usesResponses(endpoint, memory);
  const fields = await (responses ? responsesBody : chatBody)(endpoint, memory, exchange);
  const body = JSON.stringify(fields);
  const route = responses ? "responses" : "chat/completions";
  const events = post(run, endpoint, {
    route,
    type: "application/json",
    body,
    phase: request.phase,
    step: request.step,
    signal,
  });
  const untold = (fields.max_tokens ?? fields.max_completion_tokens ?? fields.max_output_tokens) ? undefined : limit;
  try {
    return await (responses ? readResponse : readCompletion)(events, hear, untold);
  } catch (error) {
    if (error instanceof EndpointError) error.sent = body;
    throw error;
  }
}
