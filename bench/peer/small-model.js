/**
 * Gives the peer the help that our own steps give a small model, so that the agents are compared and not their parsers.
 * Without it, a model that prints its call in the wrong tags never reaches a tool, and its guess ends the task.
 */
import { randomUUID } from "node:crypto";
import { AIMessage } from "@langchain/core/messages";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { createMiddleware } from "langchain";
import { printedCalls } from "../../dist/src/model/reply/printed.js";
import { isRecord } from "../../dist/src/run/record.js";

/** A reply ends with its first call. The model would otherwise repeat that up to the length limit. */
export const ONE_CALL = { parallel_tool_calls: false, stop: ["</tool_call>", "</tools>"] };

export const readPrintedCall = createMiddleware({
  name: "ReadPrintedCall",
  async wrapModelCall(request, handler) {
    const reply = await handler(request);
    if (reply.tool_calls?.length) return reply;
    const tools = request.tools.map((tool) => convertToOpenAITool(tool).function);
    const [call] = printedCalls(reply.text, tools, false)?.calls ?? [];
    if (!isRecord(call?.args)) return reply;
    return new AIMessage({ content: "", tool_calls: [{ id: randomUUID(), name: call.name, args: call.args }] });
  },
});
