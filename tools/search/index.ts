import { offlineReason } from "../../src/web/offline.js";
import type { Toolkit } from "../tool.js";
import { searchWeb } from "./web.js";

export const searchToolkit: Toolkit = { name: "search", tools: [searchWeb], unavailable: offlineReason };
