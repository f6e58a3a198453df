import type { Run } from "../../run/run.js";
import { apiOf, memoryOf } from "../memory.js";
import type { Endpoint } from "../targets.js";
import { chatBody, responsesBody } from "./body.js";
import { readCompletion } from "./completions.js";
import { EndpointError } from "./errors.js";
import { post } from "./http.js";
import { readResponse } from "./responses.js";
import type { Exchange, RawReply } from "./types.js";

/**
 * One try at an OpenAI-compatible endpoint. LangChain's client is not used: it would take a cut call for a whole one
 * and lose what providers need back.
 */
export async function askEndpoint(run: Run, endpoint: Endpoint, exchange: Exchange): Promise<RawReply> {
  const memory = memoryOf(run, endpoint);
  const responses = apiOf(endpoint, memory) === "responses";
  const body = JSON.stringify(await (responses ? responsesBody : chatBody)(endpoint, memory, exchange));
  const route = responses ? "responses" : "chat/completions";
  const events = post(run, endpoint, exchange, { route, type: "application/json", body });
  try {
    return await (responses ? readResponse : readCompletion)(events, exchange.hear);
  } catch (error) {
    if (error instanceof EndpointError) error.sent = body;
    throw error;
  }
}
