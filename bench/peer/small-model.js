/**
 * Lends the peer's main agent our reading of a small model's calls, so that agents are compared and not their parsers.
 * Without it, a model that prints its call in the wrong tags never reaches a tool, and its guess ends the task.
 */
import { randomUUID } from "node:crypto";
import { AIMessage } from "@langchain/core/messages";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { createMiddleware } from "langchain";
import { decodeArguments } from "../../dist/src/model/reply/arguments.js";
import { printedCalls } from "../../dist/src/model/reply/printed.js";
import { withoutReasoning } from "../../dist/src/model/reply/reasoning.js";

/** A reply ends with its first call. The model would otherwise repeat that up to the length limit. */
export const ONE_CALL = { parallel_tool_calls: false, stop: ["</tool_call>", "</tools>"] };

export const readPrintedCall = createMiddleware({
  name: "ReadPrintedCall",
  async wrapModelCall(request, handler) {
    const reply = await handler(request);
    if (reply.tool_calls?.length) return reply;
    const tools = request.tools.map((tool) => convertToOpenAITool(tool).function);
    const [call] = printedCalls(withoutReasoning(reply.text), tools, false)?.calls ?? [];
    if (!call) return reply;
    // Broken arguments become none, so that the tool says what it wants.
    const decoded = decodeArguments(call.args);
    const args = typeof decoded === "string" ? {} : decoded;
    return new AIMessage({ content: "", tool_calls: [{ id: randomUUID(), name: call.name, args }] });
  },
});
