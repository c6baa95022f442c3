export { MOST_WORKSPACE_BYTES } from "./sandbox.ts";
