import { offlineReason } from "../../src/web/offline.js";
import type { Toolkit } from "../tool.js";
import { browserAct } from "./act.js";
import { browserOpen } from "./open.js";

export const browserToolkit: Toolkit = {
  name: "browser",
  tools: [browserOpen, browserAct],
  unavailable: offlineReason,
};
