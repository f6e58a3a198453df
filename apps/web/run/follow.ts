import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useReducer, useState } from "react";
import type { RunResult } from "../../../src/run/result.js";
import { eventsOf } from "../api/client.js";
import { useVisible } from "../ui/hooks.js";
import { Progress } from "./progress.js";

const REDRAW_MS = 80;
const RECONNECT_MS = 1000;

/**
 * Follows a run's events, and goes on from the last one after a lost connection. A hidden tab closes its stream,
 * since a browser holds only six connections to a server.
 */
export function useProgress(result: RunResult, fetched: number): Progress {
  const [progress] = useState(() => new Progress());
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const queries = useQueryClient();
  const visible = useVisible();
  const { id } = result;
  // A run that has stopped is read again only with its result, since a paused one may have been told something.
  const stopped = result.status === "running" ? undefined : fetched;

  useEffect(() => {
    if (!visible) return;
    const cleanup = new AbortController();
    let drawing: number | undefined;
    const draw = (): void => {
      drawing = undefined;
      redraw();
    };
    const refresh = (): void => {
      if (stopped) return;
      void queries.invalidateQueries({ queryKey: ["run", id], exact: true });
      void queries.invalidateQueries({ queryKey: ["runs"] });
    };
    async function follow(): Promise<void> {
      if (cleanup.signal.aborted) return;
      try {
        for await (const event of eventsOf(id, progress.seq, cleanup.signal)) {
          progress.handle(event);
          if (event.type === "run-start") refresh();
          if (!drawing) drawing = window.setTimeout(draw, REDRAW_MS);
        }
        if (stopped) return;
        refresh();
      } catch {
        // The query for the result fails too, and the page shows that error.
      }
      setTimeout(follow, RECONNECT_MS);
    }
    void follow();
    return () => cleanup.abort();
  }, [id, stopped, visible, progress, queries]);
  return progress;
}
