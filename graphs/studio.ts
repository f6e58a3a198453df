import { configLayer } from "../src/session/flags.js";
import { compile } from "./compile.js";
import { setupOf } from "./setup.js";

/** In waves, steps light up in order and leave checkpoints to fork from. */
export const graph = compile(setupOf({}, { schedule: "waves", ...configLayer() }));
