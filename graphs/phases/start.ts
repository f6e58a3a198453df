import type { BaseMessage } from "@langchain/core/messages";
import { z } from "zod";
import { UsageError } from "../../src/run/errors.js";
import type { RunResult } from "../../src/run/result.js";
import type { RunRequest } from "../../src/run/start.js";
import { hasEnded } from "../../src/run/status.js";
import { findRun, readResult } from "../../src/run/store.js";
import { headOf, Invocation } from "../invocation.js";
import type { NodeConfig, State, Update } from "../state.js";

/** Opens the run that the input asks for. Each goal is a run of its own, also on a thread that has had one. */
export function start(state: Partial<State>, config: NodeConfig): Promise<Update> {
  return Invocation.node(config, async (invocation) => {
    const spent: Update = { launch: null, inputs: [], stop: null, directAnswer: null };
    const finished = invocation.session ? undefined : invocation.finished(state.launch ?? {});
    if (finished) return { ...spent, ...finished };
    const { run, plan } = await (invocation.session ?? invocation.launch(requestOf(state, invocation.runsDir)));
    const head = headOf(run.folder);
    // The thread's own state is the truth, unless the run has since gone on without this thread.
    const current = state.id === run.id && (state.tick ?? -1) >= head;
    return {
      ...spent,
      id: run.id,
      dir: run.folder.dir,
      goal: run.goal,
      status: "running",
      report: "",
      data: undefined,
      plan: (current ? state.plan : plan) ?? null,
      tick: head + 1,
    };
  });
}

function requestOf({ goal, inputs, launch, messages = [], id }: Partial<State>, runsDir: string): RunRequest {
  if (launch?.resume !== undefined || launch?.rerun !== undefined) return { ...launch, inputs };
  const earlier = resultOf(runsDir, id ?? runIn(messages));
  const last = messages.at(-1);
  // On a thread, `goal` still holds the earlier run's when only a message was sent.
  const typed = last?.type === "human" && (!goal?.trim() || goal === earlier?.goal);
  const ended = earlier && hasEnded(earlier.status);
  const follow = ended && (typed || goal !== earlier.goal) ? earlier.id : undefined;
  return { follow, ...launch, goal: typed ? last.text : goal, inputs };
}

/** The run that wrote the latest report among a host's messages. */
function runIn(messages: BaseMessage[]): string | undefined {
  const marked = z.object({ superplanner_run: z.string() });
  return messages.flatMap((message) => marked.safeParse(message.response_metadata).data?.superplanner_run ?? []).at(-1);
}

function resultOf(runsDir: string, id: string | undefined): RunResult | undefined {
  try {
    return id === undefined ? undefined : readResult(findRun(runsDir, id));
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}
